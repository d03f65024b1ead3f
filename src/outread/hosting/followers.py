"""Players and habit watchers in memory: a cache, rebuilt from the store through `observe`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from outread.core.game import State, Turn
from outread.core.player import Closes
from outread.hosting.matches.match import HostedMatch, replay
from outread.hosting.matches.seating import Setup
from outread.hosting.shelf import Shelf
from outread.hosting.storage.store import Store


class Observer(Protocol):
    def observe(self, turn: Turn, /) -> None: ...


Learner = TypeVar("Learner", bound=Observer)


@dataclass
class Follower(Generic[Learner]):
    """A learner that has observed the first `seen` turns of a match, and so has reached `state`."""

    learner: Learner
    state: State
    seen: int = 0

    def catch_up(self, match: HostedMatch) -> Learner:
        for turn in replay(self.state, match.steps[self.seen :]):
            self.learner.observe(turn)
            self.state = turn.after
            self.seen += 1
        return self.learner

    def close(self) -> None:
        if isinstance(self.learner, Closes):
            self.learner.close()


class Followers(Generic[Learner]):
    """Lends each match's learner to one caller at a time. A second caller gets a rebuilt one."""

    def __init__(self, store: Store, make: Callable[[Setup], Learner], size: int) -> None:
        self._store = store
        self._make = make
        self.shelf: Shelf[Follower[Learner]] = Shelf(size, Follower.close)

    @contextmanager
    def lend(self, match: HostedMatch) -> Iterator[Follower[Learner]]:
        """It is kept only if the block ends well: it may have seen a turn that was never stored."""
        follower = self.shelf.take(match.setup.id)
        if follower and follower.seen > len(match.steps):
            follower.close()
            follower = None
        follower = follower or self._rebuild(match.setup)
        try:
            follower.catch_up(match)
            yield follower
        except BaseException:
            follower.close()
            raise
        self.shelf.put(match.setup.id, follower)

    def _rebuild(self, setup: Setup) -> Follower[Learner]:
        learner = self._make(setup)
        if places := range(setup.recalls_from, setup.place):
            for earlier in self._store.series(setup.series, setup.seat, places):
                for turn in earlier.turns():
                    learner.observe(turn)
        return Follower(learner, setup.game.start(setup.seed))
