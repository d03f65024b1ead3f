from xml.etree import ElementTree


def visit(server, path, status=200):
    """A deck's text and its links, once it has passed for WML 1.1."""
    response = server.http.get(path)
    assert response.status_code == status
    assert response.headers["Content-Type"].startswith("text/vnd.wap.wml")
    assert "-//WAPFORUM//DTD WML 1.1//EN" in response.text
    assert len(response.content) < 1500
    (card,) = ElementTree.fromstring(response.content)
    return "".join(card.itertext()), {link.text: link.get("href") for link in card.iter("a")}


def test_a_phone_plays_a_match_and_a_rematch_by_links(server):
    _, links = visit(server, "/wap")
    assert list(links)[:4] == ["Lets you win", "Even", "Sharp", "Ruthless"]
    while "mimic" not in links:
        _, links = visit(server, links["More"])
    text, links = visit(server, links["mimic"])
    while "Rematch" not in links:
        pressed = links["rock"]
        text, links = visit(server, pressed)
    assert "It scores 1." in text
    assert "The machine wins" in text
    assert visit(server, pressed)[0] == text
    assert "Round 1," in visit(server, links["Rematch"])[0]


def test_the_largest_table_is_split_into_small_decks(server):
    moves = [f"<{number}> & $cost {'é' * 40}" for number in range(32)]
    match = server.new_match(game={"moves": moves, "payoffs": [[0] * 32] * 32}, opponent="random")
    server.play(match, moves[0])
    offered, links = {}, {"More": f"/wap/{match['id']}"}
    for _ in moves:
        _, links = visit(server, links["More"])
        offered |= links
    assert set(offered) == {move.replace("$", "$$") for move in moves} | {"More"}


def test_a_refusal_is_a_deck_too(server):
    assert "tdnn" in visit(server, "/wap/new?opponent=tdn", 422)[0]
