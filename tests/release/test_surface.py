"""Whatever a release offered to programs is still there. Additions are welcome."""

import copy

import pytest

import outread
from tests.release import surface
from tests.release.surface import losses
from tests.release.using import RELEASES, read_json
from tests.web.serving import Server

GONE = object()
MATCHES, MOVES = "routes|POST /api/matches", "routes|POST /api/matches/*/moves"
TDNN = "specs|games|rps|players|tdnn"


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("surface")) as server:
        return {
            "names": surface.names(RELEASES[0] / "people.csv"),
            "commands": surface.commands(),
            "specs": surface.specs(),
            "hosted ranges": surface.hosted_ranges(server.http),
            "routes": surface.routes(server.http),
        }


@pytest.mark.parametrize("part", ["names", "commands", "specs", "hosted ranges", "routes"])
def test_nothing_that_a_release_offered_is_lost(release, offered, part):
    assert losses(read_json(release / "surface.json")[part], offered[part], part) == []


def losses_after(path, value):
    """What the first release's surface would lose if one place in it were changed."""
    old = read_json(RELEASES[0] / "surface.json")
    place = new = copy.deepcopy(old)
    *parents, last = path.split("|")
    for key in parents:
        place = place[key]
    if value is GONE:
        del place[last]
    else:
        place[last] = value
    assert new != old
    return losses(old, new)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("names|analyze", GONE),
        ("names|Opponent|members|save", GONE),
        ("names|Opponent|parameters|player|position", 2),
        ("names|Opponent|parameters|seat|default", 1),
        ("names|Opponent|parameters|level", {"required": True}),
        ("names|IllegalMove|bases", ["Exception"]),
        ("names|Game|abstract", ["spec", "start", "title"]),
        ("names|Turn|length", 4),
        ("commands|outread train td", GONE),
        ("commands|outread match|--games", GONE),
        ("commands|outread serve|--db|required", True),
        ("commands|outread serve|--game|repeatable", GONE),
        ("commands|outread serve|--workers|most", 8),
        ("commands|outread verify|argument 2", {"required": True}),
        ("specs|outside|kaggle", GONE),
        ("specs|games|go|options|komi|default", 6.5),
        (f"{TDNN}|delays|least", 2),
        (f"{TDNN}|rate|takes", ["integer"]),
        ("specs|games|rps|players|recurrent|kind|takes", ["elman"]),
        ("hosted ranges|rps rps:rounds|most", 10),
        ("routes|GET /api/games", GONE),
        (f"{MATCHES}|inputs|body|fields|game|takes", ["null", "string"]),
        (f"{MATCHES}|answers|201|fields|round|gives", ["integer", "null"]),
        (f"{MATCHES}|answers|201|fields|advice|always", GONE),
        (f"{MOVES}|inputs|body|fields|round|most", 100),
        (f"{MOVES}|inputs|body|fields|token", {"required": True}),
    ],
)
def test_a_removal_or_an_incompatible_change_is_found(path, value):
    (loss,) = losses_after(path, value)
    assert loss.startswith(f"/{path.replace('|', '/')} ")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("names|serve", {"parameters": {"port": {"required": True}}}),
        ("names|Opponent|parameters|level", {"required": False}),
        ("names|Game|abstract", ["start"]),
        ("commands|outread export|--out|required", False),
        ("commands|outread serve|--workers|most", None),
        (f"{TDNN}|delays|takes", ["number"]),
        ("specs|games|rps|players|recurrent|kind|takes", ["elman", "gru", "jordan"]),
        (f"{MATCHES}|answers|201|fields|rating", {"gives": ["number"], "always": True}),
    ],
)
def test_an_addition_is_allowed(path, value):
    assert losses_after(path, value) == []


def test_a_change_to_the_running_code_is_found(release, monkeypatch):
    def make_game(name):
        """As before, but for the name of its argument."""
        return original(name)

    original = outread.make_game
    monkeypatch.setattr(outread, "make_game", make_game)
    monkeypatch.delattr(outread.Opponent, "load")
    then = read_json(release / "surface.json")["names"]
    assert sorted(losses(then, surface.names(release / "people.csv"))) == [
        "/Opponent/members/load is gone",
        "/make_game/parameters/name is new, and required",
        "/make_game/parameters/spec is gone",
    ]
