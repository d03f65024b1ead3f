"""The machines in a match: its rival, the person's adviser, and the finder of habits."""

import time
from contextlib import AbstractContextManager
from typing import NamedTuple, cast

from outread import catalog
from outread.core.explanation import Explanation
from outread.core.game import Json, Watcher
from outread.core.player import GivesReasons, HasPolicy, Player, Predicts, close, closing
from outread.core.seeds import derive_seed
from outread.hosting import limits
from outread.hosting.followers import Follower, Followers
from outread.hosting.matches import clock
from outread.hosting.matches.match import HostedMatch, Move
from outread.hosting.matches.seals import fresh_salt
from outread.hosting.matches.seating import Setup
from outread.hosting.shelf import Shelf
from outread.hosting.storage.store import Store


class Reasons(NamedTuple):
    """Why the machine made the last of its first `moves` moves."""

    moves: int
    reasons: Json


class Minds:
    def __init__(self, store: Store) -> None:
        # By whether the game is simultaneous.
        sizes = {True: limits.PLAYERS_IN_MEMORY, False: limits.ENGINES_IN_MEMORY}
        self._rivals = {kind: Followers(store, _rival, size) for kind, size in sizes.items()}
        self._advisers = {kind: Followers(store, _adviser, size) for kind, size in sizes.items()}
        self._watchers = Followers(store, _watcher, limits.PLAYERS_IN_MEMORY)
        self._reasons: Shelf[Reasons] = Shelf(limits.PLAYERS_IN_MEMORY)

    def rival(self, match: HostedMatch) -> AbstractContextManager[Follower[Player]]:
        return self._rivals[match.setup.game.simultaneous].lend(match)

    def is_at_hand(self, match_id: str) -> bool:
        """Whether a sealed match's rival is in memory, so that a move will be quick."""
        return self._rivals[True].shelf.get(match_id) is not None

    def advice(self, match: HostedMatch) -> str:
        with self._advisers[match.setup.game.simultaneous].lend(match) as adviser:
            return match.state.read_move(match.setup.seat, adviser.learner.choose(match.state))

    def habits(self, match: HostedMatch) -> Explanation | None:
        """The person's habits over the matches that the machine recalls, if the game has any."""
        if match.setup.game.watch(match.setup.seat) is None:
            return None
        with self._watchers.lend(match) as watcher:
            return watcher.learner.explain()

    def keep_reasons(self, match: HostedMatch, reasons: Json | None) -> None:
        if reasons:
            self._reasons.put(match.setup.id, Reasons(len(match.rival_moves), reasons))

    def reasons(self, match: HostedMatch) -> Json | None:
        """Why the machine made its last open move, while that is still in memory."""
        kept = self._reasons.get(match.setup.id)
        return kept.reasons if kept and kept.moves == len(match.rival_moves) else None

    def sweep(self, idle_seconds: float) -> None:
        self._reasons.sweep(idle_seconds)
        self._watchers.shelf.sweep(idle_seconds)
        for followers in (*self._rivals.values(), *self._advisers.values()):
            followers.shelf.sweep(idle_seconds)


def choose(player: Player, match: HostedMatch) -> Move:
    """The rival's next move, with a seal and its odds in a simultaneous game."""
    state, seat = match.state, match.rival_seat
    move = state.read_move(seat, player.choose(state))
    made_at = clock.reply_time(match, time.time())
    if not match.setup.game.simultaneous:
        return Move(match.round - 1, seat, move, made_at)
    policy = player.policy(state) if isinstance(player, HasPolicy) else None
    forecast = player.predict(state) if isinstance(player, Predicts) else None
    return Move(match.round, seat, move, made_at, fresh_salt(), policy, forecast)


def reasons_of(player: Player, match: HostedMatch) -> Json | None:
    return player.reasons(match.state) if isinstance(player, GivesReasons) else None


def suggest(match: HostedMatch) -> str:
    """What the game's default player would do in the person's place."""
    setup = match.setup
    spec = catalog.resolve_player(None, setup.game, hosted=True)
    seed = derive_seed(setup.seed, "hint", match.round)
    with closing(catalog.make_player(spec, setup.game, setup.seat, seed)) as player:
        return player.choose(match.state)


def try_advisers(setup: Setup) -> None:
    """Make each one once, since it may refuse the game."""
    for seat, side in enumerate(setup.sides):
        if side.is_person and side.machine:
            close(_machine_in(setup, seat))


def _machine_in(setup: Setup, seat: int) -> Player:
    machine = setup.sides[seat].machine
    assert machine is not None
    return catalog.make_player(machine.player, setup.game, seat, machine.seed)


def _rival(setup: Setup) -> Player:
    return _machine_in(setup, 1 - setup.seat)


def _adviser(setup: Setup) -> Player:
    return _machine_in(setup, setup.seat)


def _watcher(setup: Setup) -> Watcher:
    return cast("Watcher", setup.game.watch(setup.seat))
