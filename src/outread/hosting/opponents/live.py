"""A hosted opponent in memory. It numbers its rounds, so that a repeated request counts once."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from outread.core.errors import quoted
from outread.core.game import Json, find_move
from outread.hosting.errors import Conflict
from outread.hosting.opponents import limits, saves
from outread.hosting.opponents.store import Revision, Snapshot
from outread.opponent import Opponent


class Played(NamedTuple):
    """The person's `move` and the opponent's `own`, which is None if nobody asked for it."""

    move: str | None
    own: str | None


@dataclass(frozen=True)
class Progress:
    """`chosen` is the move shown in this round, and `asked` a digest of the keywords for it."""

    round: int
    chosen: str | None = None
    asked: str | None = None
    played: Played | None = None


class LiveOpponent:
    """Each of `choose`, `observe` and `set_difficulty` returns the change to store, or None for a
    repeat. Changes are JSON that every later release must be able to `replay`.
    """

    def __init__(self, revision: Revision, snapshot: Snapshot) -> None:
        self.revision = revision
        self.about = saves.describe(snapshot.saved)
        self.foe = Opponent.from_bytes(snapshot.saved, compiled=True)
        progress = Progress(**snapshot.progress)
        self.progress = replace(progress, played=progress.played and Played(*progress.played))
        self._logged_changes = self._logged_bytes = 0

    def choose(self, round_number: int, keywords: Json) -> Json | None:
        self._check_round(round_number)
        if _digest(keywords) == self.progress.asked:
            return None
        move = self.foe.choose(**keywords)
        self._note_choice(keywords, move)
        return {"call": "choose", "keywords": keywords, "move": move}

    def observe(self, round_number: int, move: str | None, own: str | None) -> Json | None:
        move, own = _spelled(move, self.about.person_moves), _spelled(own, self.about.moves)
        last = self.progress.played
        if last and round_number == self.progress.round - 1:
            if move == last.move and own in (None, last.own):
                return None
            shown = "no move" if last.move is None else quoted(last.move)
            against = f" against {quoted(last.own)}" if last.own else ""
            raise Conflict(f"round {round_number} has been played, with {shown}{against}")
        self._check_round(round_number)
        return self._make({"call": "observe", "move": move, "own": own or self.progress.chosen})

    def set_difficulty(self, difficulty: float) -> Json:
        return self._make({"call": "difficulty", "difficulty": difficulty})

    def replay(self, change: str) -> None:
        self._make(json.loads(change))
        self.log(change)

    def log(self, change: str) -> bool:
        """Count a change against the log's limits, and say whether it fits."""
        self._logged_changes += 1
        self._logged_bytes += len(change)
        return self._logged_changes <= limits.LOG_CHANGES and self._logged_bytes <= limits.LOG_BYTES

    def snapshot(self) -> Snapshot:
        """All of it, from which its log starts afresh."""
        self._logged_changes = self._logged_bytes = 0
        return Snapshot(asdict(self.progress), self.foe.to_bytes())

    def _make(self, change: Json) -> Json:
        match change:
            case {"call": "choose", "keywords": keywords, "move": move}:
                self.foe.choose(**keywords)
                # A later release may choose otherwise, but the game was given this move.
                self._note_choice(keywords, move)
            case {"call": "observe", "move": move, "own": own}:
                self.foe.observe(move, own=own)
                self.progress = Progress(self.progress.round + 1, played=Played(move, own))
            case {"call": "difficulty", "difficulty": difficulty}:
                self.foe.difficulty = difficulty
        return change

    def _note_choice(self, keywords: Json, move: str) -> None:
        self.progress = replace(self.progress, chosen=move, asked=_digest(keywords))

    def _check_round(self, round_number: int) -> None:
        if round_number != self.progress.round:
            raise Conflict(f"this is round {self.progress.round}, not round {quoted(round_number)}")


def first_snapshot(foe: Opponent) -> Snapshot:
    saved = foe.to_bytes()
    return Snapshot(asdict(Progress(saves.describe(saved).rounds + 1)), saved)


def _spelled(move: str | None, moves: Sequence[str]) -> str | None:
    """A move as its table spells it."""
    return None if move is None else moves[find_move(move, moves)]


def _digest(keywords: Json) -> str:
    return sha256(json.dumps(keywords, sort_keys=True).encode()).hexdigest()
