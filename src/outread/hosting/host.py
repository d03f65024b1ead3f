"""The service behind every page and route: start a match, take a move, answer it.

Any number of threads and processes may host the same store. Each works on its own copy of a match,
and the store takes the first move that it is offered for a round.
"""

import re
import secrets
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple, cast

from outread import catalog
from outread.core.errors import OutreadError, quoted
from outread.core.explanation import Explanation, Watcher
from outread.core.game import Json, check_seat
from outread.core.player import GivesReasons, HasPolicy, Player, Predicts, close, closing
from outread.core.seeds import derive_seed, resolve_seed
from outread.hosting import limits
from outread.hosting.errors import Conflict, NotFound, StoreAway
from outread.hosting.followers import Followers
from outread.hosting.match import HostedMatch, Move, Rival, Setup
from outread.hosting.menu import DEFAULT_GAME, Menu
from outread.hosting.seals import fresh_salt
from outread.hosting.shelf import Shelf
from outread.hosting.store import Store
from outread.hosting.thinkers import Thinkers

ID_BYTES = 16
LONGEST_RESPONSE_MS = 2**31 - 1
_ID = re.compile(r"[0-9a-f]{32}")


class Overtaken(Exception):
    """Another request stored this step first."""


class Reasons(NamedTuple):
    """Why the machine made the last of its first `moves` moves."""

    moves: int
    reasons: Json


class Host:
    def __init__(self, store: Store, menu: Menu) -> None:
        self.store = store
        self.menu = menu
        self._matches: Shelf[HostedMatch] = Shelf(limits.MATCHES_IN_MEMORY)
        self._reasons: Shelf[Reasons] = Shelf(limits.PLAYERS_IN_MEMORY)
        self._players = Followers(store, _machine, limits.PLAYERS_IN_MEMORY)
        self._engines = Followers(store, _machine, limits.ENGINES_IN_MEMORY)
        self._watchers = Followers(store, _watcher, limits.PLAYERS_IN_MEMORY)
        self._thinkers = Thinkers()

    def start(
        self, game_spec: str | Mapping[str, Any], opponent: str | None, seat: int | None = None
    ) -> HostedMatch:
        game, listing = self.menu.game(game_spec)
        setup = Setup(
            id=secrets.token_hex(ID_BYTES),
            seat=int(game.simultaneous) if seat is None else check_seat(seat),
            game=game,
            listing=listing,
            seed=resolve_seed(),
            rival=Rival(catalog.resolve_player(opponent, game, hosted=True), resolve_seed()),
            series=resolve_seed(),
            place=0,
            created_at=time.time(),
        )
        return self._open(setup)

    def rematch(self, match_id: str) -> HostedMatch:
        """The one match that follows a finished one, against the player as it has been trained."""
        earlier = self.find(match_id)
        if not earlier.ending:
            raise Conflict("the match is not over; only a finished match has a rematch")
        setup = earlier.setup._replace(
            id=secrets.token_hex(ID_BYTES),
            seed=resolve_seed(),
            rival=self._carried_over(earlier.setup),
            place=earlier.setup.place + 1,
            created_at=time.time(),
        )
        return self._at_place(setup) or self._open(setup)

    def find(self, match_id: str) -> HostedMatch:
        """The match as the store has it now."""
        if known := self._matches.get(match_id):
            return self._keep(self.store.refreshed(known))
        if _ID.fullmatch(match_id) and (stored := self.store.find(match_id)):
            return self._keep(stored)
        raise NotFound("there is no match with this id")

    def play(
        self,
        match_id: str,
        round_number: int,
        text: str,
        *,
        response_ms: int | None = None,
        explain: bool = False,
    ) -> HostedMatch:
        """Store the person's move, with the machine's next seal. Sending it again does no harm.

        The response time is measured here unless the client gives it. If `explain`, the machine's
        reasons for this round are kept for `reasons`.
        """
        match = self._matches.get(match_id)
        if match is None or match.round != round_number or match.waiting:
            match = self.find(match_id)
        if match.round == round_number and not match.waiting and not match.ending:
            now, seat = time.time(), match.setup.seat
            if response_ms is None:
                response_ms = min(max(0, int(1000 * (now - match.updated_at))), LONGEST_RESPONSE_MS)
            legal = match.state.read_move(seat, text)
            move = Move(round_number, seat, legal, now, response_ms=response_ms)
            try:
                if match.setup.game.simultaneous:
                    return self._open_seal(match, move, explain)
                return self._commit(match.after([move]), [move])
            except Overtaken:
                match = self.find(match_id)
        _check_repeat(match, round_number, text)
        return match

    def is_at_hand(self, match_id: str) -> bool:
        """Whether a sealed match's player is in memory, so that a move will be quick."""
        return self._players.shelf.get(match_id) is not None

    def think(self, match: HostedMatch) -> Future[HostedMatch]:
        """Have a match that is `waiting` moved on, in the background."""
        setup = match.setup
        return self._thinkers.submit(setup.game.family, setup.id, lambda: self._answer(setup.id))

    def hint(self, match: HostedMatch) -> Future[str]:
        """What the game's default player would do in the person's place."""
        setup = match.setup
        if setup.game.simultaneous:
            raise Conflict("a game of sealed moves has no hints")
        if match.waiting or match.ending:
            raise Conflict("there is a hint only when it is your move")

        def suggest() -> str:
            spec = catalog.resolve_player(None, setup.game, hosted=True)
            seed = derive_seed(setup.seed, "hint", match.round)
            with closing(catalog.make_player(spec, setup.game, setup.seat, seed)) as adviser:
                return adviser.choose(match.state)

        return self._thinkers.submit(setup.game.family, (setup.id, match.round), suggest)

    def reasons(self, match: HostedMatch) -> Json | None:
        """Why the machine made its last open move, while that is still in memory."""
        kept = self._reasons.get(match.setup.id)
        return kept.reasons if kept and kept.moves == len(match.rival_moves) else None

    def habits(self, match: HostedMatch) -> Explanation | None:
        """The person's habits over the matches that the machine recalls, if the game has any."""
        if match.setup.game.watch(match.setup.seat) is None:
            return None
        with self._watchers.lend(match) as watcher:
            return watcher.learner.explain()

    def warm_up(self) -> None:
        """Load the default game's default player in the background, before anybody asks for it."""
        game = catalog.make_game(DEFAULT_GAME)
        spec = catalog.default_player(game)
        self._thinkers.submit(game.family, spec, lambda: close(catalog.make_player(spec, game)))

    def sweep(self, idle_seconds: float = limits.IDLE_SECONDS) -> None:
        """Let idle matches and their players leave memory."""
        self._matches.sweep(idle_seconds)
        self._reasons.sweep(idle_seconds)
        for followers in (self._players, self._engines, self._watchers):
            followers.shelf.sweep(idle_seconds)

    def close(self) -> None:
        self._thinkers.close()
        self.sweep(0)
        self.store.database.close()

    def _open(self, setup: Setup) -> HostedMatch:
        # The player is made before anything is stored, because it may refuse the game.
        draft = HostedMatch.at_start(0, setup)
        sealing = setup.game.simultaneous
        with (self._players if sealing else self._engines).lend(draft) as machine:
            opening = [_choose(machine.learner, draft)] if sealing else []
            match = self.store.create(setup, opening) or self._at_place(setup)
        assert match is not None
        return self._keep(match)

    def _at_place(self, setup: Setup) -> HostedMatch | None:
        return next(self.store.series(setup.series, range(setup.place, setup.place + 1)), None)

    def _carried_over(self, setup: Setup) -> Rival:
        """The same player, until it recalls too much: then one that knows the later half."""
        stored = self.store.lengths(setup.series, setup.rival.recalls_from)
        lengths = {place: max(rounds, limits.LEAST_RECALLED) for place, rounds in stored.items()}
        recalled = sum(lengths.values())
        if recalled <= limits.RECALLED_ROUNDS:
            return setup.rival
        first = setup.rival.recalls_from
        while recalled > limits.RECALLED_ROUNDS // 2:
            recalled -= lengths.get(first, 0)
            first += 1
        # With fewer turns behind it, the old seed would repeat draws that the person has seen.
        return Rival(setup.rival.player, resolve_seed(), first)

    def _open_seal(self, match: HostedMatch, move: Move, explain: bool) -> HostedMatch:
        with self._players.lend(match) as machine:
            reasons = _reasons(machine.learner, match) if explain else None
            match, new_moves = match.after([move]), [move]
            if match.played_out:
                match = match.counted()
            else:
                new_moves.append(_choose(machine.catch_up(match), match))
                match = match.after(new_moves)
            return self._commit(match, new_moves, reasons)

    def _answer(self, match_id: str) -> HostedMatch:
        match = self.find(match_id)
        try:
            if match.waiting and not match.played_out:
                match = self._reply(match)
            return self._commit(match.counted(), []) if match.waiting else match
        except Overtaken:
            return self.find(match_id)

    def _reply(self, match: HostedMatch) -> HostedMatch:
        try:
            with self._engines.lend(match) as machine:
                move = _choose(machine.learner, match)
                return self._commit(match.after([move]), [move], _reasons(machine.learner, match))
        except StoreAway:
            raise
        except OutreadError as error:
            return self._commit(match.forfeited(str(error)), [])

    def _commit(
        self, match: HostedMatch, new_moves: list[Move], reasons: Json | None = None
    ) -> HostedMatch:
        if not self.store.append(match, new_moves):
            raise Overtaken
        if reasons:
            self._reasons.put(match.setup.id, Reasons(len(match.rival_moves), reasons))
        return self._keep(match)

    def _keep(self, match: HostedMatch) -> HostedMatch:
        self._matches.put(match.setup.id, match)
        return match


def _machine(setup: Setup) -> Player:
    return catalog.make_player(setup.rival.player, setup.game, 1 - setup.seat, setup.rival.seed)


def _watcher(setup: Setup) -> Watcher:
    return cast("Watcher", setup.game.watch(setup.seat))


def _choose(player: Player, match: HostedMatch) -> Move:
    state, seat = match.state, match.rival_seat
    move = state.read_move(seat, player.choose(state))
    if not match.setup.game.simultaneous:
        return Move(match.round - 1, seat, move, time.time())
    policy = player.policy(state) if isinstance(player, HasPolicy) else None
    forecast = player.predict(state) if isinstance(player, Predicts) else None
    return Move(match.round, seat, move, time.time(), fresh_salt(), policy, forecast)


def _reasons(player: Player, match: HostedMatch) -> Json | None:
    return player.reasons(match.state) if isinstance(player, GivesReasons) else None


def _check_repeat(match: HostedMatch, round_number: int, text: str) -> None:
    """Pass a move only if it is the one that its round already has."""
    if 1 <= round_number < match.round:
        stored = match.own_moves[round_number - 1].move
        if stored.casefold() != text.strip().casefold():
            raise Conflict(f"round {round_number} has been played, with {quoted(stored)}")
    elif match.ending:
        raise Conflict("the match is over")
    elif round_number != match.round:
        raise Conflict(f"this is round {match.round}, not round {quoted(round_number)}")
    else:
        raise Conflict("the other side has yet to move")
