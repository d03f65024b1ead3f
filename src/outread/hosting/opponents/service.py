"""The service behind `/api/opponents`. Any number of threads and processes may share its store."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from outread import catalog
from outread.core.errors import IllegalMove, SpecError
from outread.core.explanation import Explanation
from outread.core.game import Json
from outread.games.matrix.rules import MatrixGame
from outread.hosting.caches.expiring import ExpiringCache
from outread.hosting.errors import Conflict, TooMany
from outread.hosting.menu import Menu
from outread.hosting.opponents import limits, saves
from outread.hosting.opponents.live import LiveOpponent, Progress, first_snapshot
from outread.hosting.opponents.store import OpponentStore
from outread.hosting.storage.database import Database
from outread.hosting.storage.store import Overtaken
from outread.opponent import Opponent

ATTEMPTS = 20
LOCKS = 256


class Status(NamedTuple):
    about: saves.Description
    progress: Progress
    difficulty: float | None


class Opponents:
    """A change is stored before it is answered, and one that is refused leaves no trace."""

    def __init__(self, database: Database, menu: Menu) -> None:
        self._store = OpponentStore(database)
        self._menu = menu
        self._cache = ExpiringCache[LiveOpponent](limits.IN_MEMORY)
        # The store settles every race. These only save a worker's threads from racing each other.
        self._locks = [threading.Lock() for _ in range(LOCKS)]

    def make(
        self,
        opponent_id: str,
        game_spec: str | Mapping[str, Any],
        player: str | None = None,
        *,
        seat: int = 0,
        seed: int | None = None,
    ) -> Status:
        """The opponent that a stranger asks for, or the one that has this id already."""
        game, _ = self._menu.game(game_spec)
        if not isinstance(game, MatrixGame):
            raise SpecError(f"an opponent plays tables, and {game.name} is not; use /api/matches")
        spec = catalog.resolve_player(player, game, hosted=True)
        return self._add(opponent_id, Opponent(game, spec, seat=seat, seed=seed, compiled=True))

    def upload(self, opponent_id: str, saved: bytes) -> Status:
        """As `make`, from the bytes of a saved opponent."""
        return self._add(opponent_id, saves.open_upload(saved))

    def status(self, opponent_id: str) -> Status:
        with self._borrow(opponent_id) as live:
            return _status(live)

    def choose(self, opponent_id: str, round_number: int, **keywords: Any) -> Status:
        return self._change(opponent_id, lambda live: live.choose(round_number, keywords))

    def observe(
        self, opponent_id: str, round_number: int, move: str | None, own: str | None = None
    ) -> Status:
        return self._change(opponent_id, lambda live: live.observe(round_number, move, own))

    def set_difficulty(self, opponent_id: str, difficulty: float) -> Status:
        return self._change(opponent_id, lambda live: live.set_difficulty(difficulty))

    def predict(self, opponent_id: str) -> tuple[int, dict[str, float]]:
        """The round, and the odds of the person's move in it."""
        with self._borrow(opponent_id) as live:
            return live.progress.round, live.foe.predict()

    def explain(self, opponent_id: str) -> Explanation:
        with self._borrow(opponent_id) as live:
            return live.foe.explain()

    def download(self, opponent_id: str) -> bytes:
        with self._borrow(opponent_id) as live:
            return live.foe.to_bytes()

    def delete(self, opponent_id: str) -> None:
        self._store.delete(opponent_id)
        self._cache.take(opponent_id)

    def sweep(self) -> None:
        """Let idle opponents leave memory."""
        self._cache.sweep()

    def _add(self, opponent_id: str, foe: Opponent) -> Status:
        self._store.create(opponent_id, first_snapshot(foe))
        return self.status(opponent_id)

    def _change(self, opponent_id: str, call: Callable[[LiveOpponent], Json | None]) -> Status:
        for _ in range(ATTEMPTS):
            with suppress(Overtaken), self._borrow(opponent_id) as live:
                if change := call(live):
                    self._record(live, json.dumps(change, separators=(",", ":")))
                return _status(live)
        raise TooMany("too many requests are changing this opponent at once; try again shortly")

    def _record(self, live: LiveOpponent, change: str) -> None:
        live.revision = live.revision.following
        if live.log(change):
            self._store.append(live.revision, change)
        else:
            self._store.replace(live.revision, live.snapshot())

    @contextmanager
    def _borrow(self, opponent_id: str) -> Iterator[LiveOpponent]:
        """After any failure but a refusal it is dropped: it may hold a change never stored."""
        with self._locks[hash(opponent_id) % LOCKS]:
            live = self._cache.take(opponent_id)
            update = self._store.since(opponent_id, live.revision if live else None)
            if update.snapshot:
                live = LiveOpponent(update.revision, update.snapshot)
            assert live is not None
            for change in update.changes:
                live.replay(change)
            live.revision = update.revision
            try:
                yield live
            except (Conflict, IllegalMove, SpecError):
                self._cache.put(opponent_id, live)
                raise
            self._cache.put(opponent_id, live)


def _status(live: LiveOpponent) -> Status:
    return Status(live.about, live.progress, live.foe.difficulty)
