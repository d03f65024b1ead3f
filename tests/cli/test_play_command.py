import re
from hashlib import sha256

from tests.support import run


def play(*arguments, typed):
    result = run("play", *arguments, input="".join(f"{line}\n" for line in typed))
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_a_match_and_a_rematch_with_seals_that_open():
    typed = ["rok", " PAPER ", "p", "yes", "s", "s", "n"]
    screen = play("rps:first_to=2", "biased:rock=1", typed=typed)
    assert 'did you mean "rock"' in screen
    assert re.findall(r"You (win|lose)", screen) == ["win", "lose"]
    opened = [sha256(text.encode()).hexdigest() for text in re.findall(r"SHA-256 of (\S+)", screen)]
    assert re.findall(r"Sealed: (\w+)", screen) == opened
    assert len(set(opened)) == 4


def test_the_move_is_sealed_first_from_either_seat():
    screen = play("rps", "tdnn", "--seat", 0, typed=["rock", "quit"])
    assert screen.index("Sealed:") < screen.index("Your move") < screen.index("It played")


def test_a_board_game_draws_its_board_and_ends_with_the_input():
    screen = play("tictactoe", "minimax", typed=["1", "1"])
    assert "It played 5" in screen  # The only answer to a corner that does not lose.
    assert "Sealed" not in screen


def test_a_dilemma_shows_both_payoffs_and_nobody_wins():
    shown = run("play", "dilemma:rounds=2", "tit-for-tat", input="d\nc\nn\n").stdout
    assert "You earned 5 and it 0. In all you have 5 and it 0: together 5 of a possible 6." in shown
    assert (
        "You earned 0 and it 5. In all you have 5 and it 5: together 10 of a possible 12." in shown
    )
    assert not re.search("You win|You lose|draw", shown)


def test_with_noise_a_seal_opens_to_the_move_that_was_chosen():
    shown = run("play", "dilemma:rounds=1,noise=1", "always", input="c\nn\n").stdout
    seal, text = re.search(r"Sealed: (\w+).*SHA-256 of (\S+)", shown, re.DOTALL).groups()
    assert (sha256(text.encode()).hexdigest(), "|cooperate|" in text) == (seal, True)
    assert "Noise turned its cooperate into defect." in shown
    assert "You earned 1 and it 1." in shown


def test_a_large_total_keeps_all_its_digits(tmp_path):
    table = tmp_path / "cents.toml"
    table.write_text(
        'moves = ["a", "b"]\nrounds = 1\npayoffs = [[[1234567, 0.5], [0, 0]], [[0, 0], [0, 0]]]'
    )
    shown = play(table, "always:move=a", "--seat", 0, typed=["a", "n"])
    assert "You earned 1234567, and it 0.5" in shown
