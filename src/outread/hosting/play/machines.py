"""The machines in a match: its rival, the person's adviser, and the finder of habits."""

import time
from typing import cast

from outread import catalog
from outread.core.explanation import Explanation
from outread.core.game import Json, Watcher
from outread.core.player import GivesReasons, Player, close, closing
from outread.core.seeds import derive_seed
from outread.core.specs import parse_spec
from outread.hosting.caches.players import PlayerCache
from outread.hosting.matches import clock
from outread.hosting.matches.match import HostedMatch, Move, Odds
from outread.hosting.matches.seating import Setup
from outread.hosting.storage.store import Store


class Machines:
    def __init__(self, store: Store) -> None:
        self.rivals = PlayerCache(store, lambda setup: _make(setup, 1 - setup.seat))
        self._advisers = PlayerCache(store, lambda setup: _make(setup, setup.seat))
        self._watchers = PlayerCache(store, _make_watcher)

    def has_quick_rival(self, match_id: str) -> bool:
        """Whether the match's rival is quick and in memory, so that a move will take no time."""
        return self.rivals.quick.get(match_id) is not None

    def try_advisers(self, setup: Setup) -> None:
        """Make each one once, since it may refuse the game."""
        for number, seat in enumerate(setup.seats):
            if seat.is_person and seat.machine:
                close(_make(setup, number)[0])

    def advice(self, match: HostedMatch) -> str:
        with self._advisers.lend(match) as adviser:
            move = adviser.player.choose(match.state.public())
            return match.state.read_move(match.setup.seat, move)

    def habits(self, match: HostedMatch) -> Explanation | None:
        """The person's habits over the matches that the machine recalls, if the game has any."""
        if match.setup.game.watch(match.setup.seat) is None:
            return None
        with self._watchers.lend(match) as watcher:
            return watcher.player.explain()

    def sweep(self, idle_seconds: float) -> None:
        for players in (self.rivals, self._advisers, self._watchers):
            players.quick.sweep(idle_seconds)
            players.slow.sweep(idle_seconds)


def choose(player: Player, match: HostedMatch, round_number: int) -> Move:
    move = match.state.read_move(match.rival_seat, player.choose(match.state.public()))
    return Move(round_number, match.rival_seat, move, clock.reply_time(match, time.time()))


def reasons_of(player: Player, match: HostedMatch) -> Json | None:
    return player.reasons(match.state.public()) if isinstance(player, GivesReasons) else None


def guesses(match: HostedMatch) -> list[Odds | None]:
    """What the rival expected in each open round, if it is a machine that goes by a guess."""
    setup = match.setup
    entry = setup.rival and catalog.PLAYERS[setup.game.family][parse_spec(setup.rival.player).name]
    does_guess = entry and getattr(entry.load(), "guesses", True)
    return [move.forecast if does_guess else None for move in match.rival_moves]


def suggest(match: HostedMatch) -> str:
    """What the game's default player would do in the person's place."""
    setup = match.setup
    spec = catalog.resolve_player(None, setup.game, hosted=True)
    seed = derive_seed(setup.seed, "hint", match.round)
    with closing(catalog.make_player(spec, setup.game, setup.seat, seed)) as player:
        return player.choose(match.state.public())


def _make(setup: Setup, seat: int) -> tuple[Player, bool]:
    machine = setup.seats[seat].machine
    assert machine is not None
    return catalog.make_player(machine.player, setup.game, seat, machine.seed), setup.is_quick(seat)


def _make_watcher(setup: Setup) -> tuple[Watcher, bool]:
    return cast("Watcher", setup.game.watch(setup.seat)), True
