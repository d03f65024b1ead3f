"""What happened in a game, as data that a page can draw without knowing the rules."""

from collections.abc import Sequence
from itertools import pairwise

from outread.arena.seats import Seated
from outread.core.game import Json, Turn
from outread.core.match import Match


def transcript_of(seed: int, names: Sequence[str], players: Sequence[Seated], match: Match) -> Json:
    return {
        "seed": seed,
        "players": names,
        "winner": match.outcome.winner,
        "scores": match.outcome.scores,
        "reason": match.outcome.reason,
        "output": [player.take_output() for player in players],
        "moves": [turn.moves for turn in match.turns],
    } | _course(match.turns)


def _course(turns: Sequence[Turn]) -> Json:
    """The first board and what each turn changed on it; without a board, each turn's scores."""
    if not turns or "board" not in (first := turns[0].before.view()):
        return {"running_scores": [turn.after.scores for turn in turns]}
    boards = [first["board"], *(turn.after.view()["board"] for turn in turns)]
    changes = [
        [
            (row, column, mark)
            for row, (old, new) in enumerate(zip(before, after, strict=True))
            if old != new
            for column, mark in enumerate(new)
            if mark != old[column]
        ]
        for before, after in pairwise(boards)
    ]
    return {"board": boards[0], "changes": changes}
