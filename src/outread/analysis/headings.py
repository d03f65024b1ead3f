"""The headings that people give their columns, and the role that each stands for."""

import re
from collections.abc import Iterable
from itertools import product

from outread.analysis.cells import tidy

ROLES = (
    "player",
    "move",
    "opponent_move",
    "round",
    "game",
    "seat",
    "pair",
    "opponent",
    "player1",
    "player2",
    "move1",
    "move2",
)

_PEOPLE = ("player", "participant", "subject", "subj", "person", "student", "user", "human")
_MACHINES = ("computer", "cpu", "bot", "machine", "ai")
_RIVALS = ("opponent", "opp", "rival", "other", "partner", *_MACHINES)
_SHOWN = ("throw", "hand", "gesture", "sign", "shape")
_MOVES = ("move", "choice", "action", "play", "decision", "response", "pick", *_SHOWN)
_NUMBERS = ("", "id", "number", "num", "no", "nr", "index", "code")
_OWNERS = ("", "s", "my", "own", "your", "self")


def key_of(heading: str) -> str:
    """`Player ID`, `player_id` and `playerId` are one heading. So are `Round #` and `round`."""
    return re.sub(r"[\W_]", "", tidy(heading).casefold())


def _joined(*parts: Iterable[str]) -> frozenset[str]:
    return frozenset(map("".join, product(*parts)))


def _moves_of(owners: Iterable[str]) -> frozenset[str]:
    return _joined(owners, ("", "s"), _MOVES) | _joined(_MOVES, owners)


def _side(number: str, letter: str, word: str) -> tuple[frozenset[str], frozenset[str]]:
    """The headings for the name and for the move of one side, in a row that has both."""
    people = _joined(_PEOPLE, (number, letter, word)) | {f"p{number}"}
    names = _joined(people, ("", "id", "name")) | _joined(("name", "id"), (number, letter))
    return names, _moves_of([*people, number, letter])


_NAME1, _MOVE1 = _side("1", "a", "one")
_NAME2, _MOVE2 = _side("2", "b", "two")

HEADINGS: dict[str, tuple[frozenset[str], ...]] = {
    "player": (
        frozenset({"participantcode"}),  # oTree has several, and this one is never empty.
        _joined(_PEOPLE, _NUMBERS) | {"pid", "prolificpid", "workerid"},
        _joined(("", *_PEOPLE), ("name",)),
        frozenset({"id"}),
    ),
    "move": (_moves_of(_PEOPLE + _OWNERS),),
    "opponent_move": (_moves_of((*_RIVALS, "their", "otherplayer")),),
    "round": (_joined(("round", "subsessionround", "trial", "period", "turn"), _NUMBERS),),
    "seat": (frozenset({"seat"}),),
    "pair": (frozenset({"groupidinsubsession"}) | _joined(("pair", "dyad"), _NUMBERS),),
    "opponent": (_joined(_RIVALS, _NUMBERS), _joined(_RIVALS, ("name",))),
    "player1": (_NAME1,),
    "player2": (_NAME2,),
    "move1": (_MOVE1,),
    "move2": (_MOVE2,),
}
"""For each role, its headings from the surest kind down. Two of one kind are ambiguous."""

GAMES = _joined(("game", "match", "session", "block"), _NUMBERS)
"""History runs within the rows that agree on every one of these."""

EXPORTED = frozenset({"match", "game", "participant", "opponent", "seat"})
"""Together, the mark of `outread export`, where `game` is the name of the game."""

ASIDES = _joined(
    ("", *_PEOPLE, *_RIVALS),
    ("result", "outcome", "winner", "score", "points", "payoff", "total", "rt"),
) | {"", "time", "timestamp", "date", "note", "notes", "comment", "comments"}
"""Headings that are surely neither the person nor the round."""

KNOWN = GAMES.union(*(kind for kinds in HEADINGS.values() for kind in kinds))
