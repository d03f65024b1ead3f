"""The service behind every page and route: start a match, take a move, answer it.

Any number of threads and processes may host the same store. Each works on its own copy of a match,
and the store takes the first move that it is offered for a round. What a public method returns is
the match as its person may know it now.
"""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from outread import catalog
from outread.core.errors import OutreadError, quoted
from outread.core.player import close
from outread.hosting import limits, minds
from outread.hosting.errors import Conflict, Forbidden, NotFound, StoreAway
from outread.hosting.matches import clock
from outread.hosting.matches.match import HostedMatch, Move
from outread.hosting.matches.seating import SECRET_BYTES, Setup, is_secret
from outread.hosting.menu import DEFAULT_GAME, Menu
from outread.hosting.shelf import Shelf
from outread.hosting.storage.store import Overtaken, Store
from outread.hosting.thinkers import Thinkers

LONGEST_RESPONSE_MS = 2**31 - 1


class Host:
    def __init__(self, store: Store, menu: Menu) -> None:
        self.store = store
        self.menu = menu
        self.minds = minds.Minds(store)
        self._matches: Shelf[HostedMatch] = Shelf(limits.MATCHES_IN_MEMORY)
        self._thinkers = Thinkers()

    def start(self, setup: Setup) -> HostedMatch:
        """Open a match, or return the one that its series already has at that place."""
        draft = HostedMatch.at_start(0, setup)
        # Players are made before anything is stored, because they may refuse the game.
        minds.try_advisers(setup)
        try:
            if setup.rival:
                with self.minds.rival(draft) as machine:
                    sealing = setup.game.simultaneous
                    opening = [minds.choose(machine.learner, draft)] if sealing else []
                    match = self.store.create(setup, opening)
            else:
                match = self.store.create(setup, [])
        except Overtaken:
            return self.find(self._id_at(setup, setup.place))
        return self._shown(self._keep(match))

    def rematch(self, match_id: str) -> HostedMatch:
        """The one match that follows a finished one, for a person who asks for it."""
        earlier = self.find(match_id)
        if earlier.setup.terms:
            raise Forbidden("a study decides which match comes next")
        return self.follow(earlier)

    def follow(self, earlier: HostedMatch) -> HostedMatch:
        """The next match of a series, whose machines carry on as they have been trained."""
        setup = earlier.setup
        if not earlier.ending:
            raise Conflict("the match is not over; only a finished match has a rematch")
        if known := self._id_at(setup, setup.place + 1):
            return self.find(known)
        if setup.other.is_person and not setup.other.id:
            raise Conflict("nobody is in the other seat; start a new match")
        return self.start(setup.following(self._recalls_from(setup)))

    def accept(self, invitation: str, guest: str) -> HostedMatch:
        """Take an invited seat. The same `guest`, a secret of the caller's, gets it again."""
        digest = sha256(f"{invitation}|{guest}".encode(errors="surrogatepass"))
        match_id = digest.hexdigest()[: 2 * SECRET_BYTES]
        accepted = self.store.accept(invitation, match_id) if is_secret(invitation) else None
        if accepted is None:
            raise NotFound("there is no such invitation")
        if not accepted:
            raise Conflict("somebody has already taken this seat; ask for a new invitation")
        return self.find(match_id)

    def find(self, match_id: str) -> HostedMatch:
        """The match as the store has it, after whatever the clock has made overdue."""
        return self._shown(self._load(match_id))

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
        reasons for this round are kept for `minds.reasons`.
        """
        match, now = self._matches.get(match_id), time.time()
        # Against a machine, a copy that is stale after all is found out by the store.
        is_current = match and match.setup.rival and match.round == round_number and match.may_move
        if not (match and is_current and not self._overdue(match)):
            match = self._moved_on(self._load(match_id))
        if match.round == round_number and match.as_of(now).may_move:
            if response_ms is None:
                waited = int(1000 * (now - clock.round_began(match, match.setup.seat)))
                response_ms = min(max(0, waited), LONGEST_RESPONSE_MS)
            legal = match.state.read_move(match.setup.seat, text)
            move = Move(round_number, match.setup.seat, legal, now, response_ms=response_ms)
            try:
                return self._shown(self._take(match, [move], explain))
            except Overtaken:
                match = self._load(match_id)
        match = self._shown(match)
        _check_repeat(match, round_number, text)
        return match

    def leave(self, match_id: str) -> HostedMatch:
        """Give a match up to the person in the other seat."""
        while not (match := self._load(match_id)).ending:
            if match.setup.terms or match.setup.rival:
                raise Forbidden("only a match against an invited person can be left")
            leavers = [match.setup.seat]
            with suppress(Overtaken):
                self._commit(match.counted() if match.played_out else _left(match, leavers))
        return self._shown(match)

    def seconds_left(self, match: HostedMatch) -> float | None:
        """For the person's move, if a clock is running."""
        time_up = clock.deadline(match, match.setup.seat, self.store.database.steady_since)
        return max(0.0, time_up - time.time()) if time_up and match.may_move else None

    def think(self, match: HostedMatch) -> Future[HostedMatch]:
        """Have a match that `wants_thought` moved on, in the background."""
        match_id = match.setup.id

        def work() -> HostedMatch:
            return self._thought_through(self._load(match_id)).as_of(time.time())

        return self._thinkers.submit(match.setup.game.family, match_id, work)

    def hint(self, match: HostedMatch) -> Future[str]:
        """What the game's default player would do in the person's place."""
        setup = match.setup
        if setup.terms or not setup.rival:
            raise Forbidden("there are no hints in a study, or against a person")
        if setup.game.simultaneous:
            raise Conflict("a game of sealed moves has no hints")
        if not match.may_move:
            raise Conflict("there is a hint only when it is your move")
        job = (setup.id, match.round)
        return self._thinkers.submit(setup.game.family, job, lambda: minds.suggest(match))

    def warm_up(self) -> None:
        """Load the default game's default player in the background, before anybody asks for it."""
        game = catalog.make_game(DEFAULT_GAME)
        spec = catalog.default_player(game)
        self._thinkers.submit(game.family, spec, lambda: close(catalog.make_player(spec, game)))

    def sweep(self, idle_seconds: float = limits.IDLE_SECONDS) -> None:
        """Let idle matches and their players leave memory."""
        self._matches.sweep(idle_seconds)
        self.minds.sweep(idle_seconds)

    def close(self) -> None:
        self._thinkers.close()
        self.sweep(0)
        self.store.database.close()

    def _load(self, match_id: str) -> HostedMatch:
        match = self._stored(match_id)
        if match.seated[match.setup.seat] is None:
            self.store.take_seat(match)
            match = self._stored(match_id)
        if late := self._overdue(match):
            try:
                if late.leavers:
                    return self._commit(_left(match, late.leavers))
                return self._take(match, late.moves, match.setup.shows("forecast"))
            except Overtaken:
                return self._stored(match_id)
        return match

    def _stored(self, match_id: str) -> HostedMatch:
        if match := self._matches.get(match_id):
            match = self.store.refreshed(match)
        elif is_secret(match_id):
            match = self.store.find(match_id)
        if match is None:
            raise NotFound("there is no match with this id")
        return self._keep(match)

    def _overdue(self, match: HostedMatch) -> clock.Overdue | None:
        return clock.overdue(match, time.time(), self.store.database.steady_since)

    def _id_at(self, setup: Setup, place: int) -> str:
        found = next(self.store.series(setup.series, setup.seat, range(place, place + 1)), None)
        return found.setup.id if found else ""

    def _recalls_from(self, setup: Setup) -> int:
        """The same place as before, until a machine recalls too much: then the later half."""
        first = setup.recalls_from
        stored = self.store.lengths(setup.series, first)
        lengths = {place: max(rounds, limits.LEAST_RECALLED) for place, rounds in stored.items()}
        if (recalled := sum(lengths.values())) > limits.RECALLED_ROUNDS:
            while recalled > limits.RECALLED_ROUNDS // 2:
                recalled -= lengths.get(first, 0)
                first += 1
        return first

    def _take(self, match: HostedMatch, moves: list[Move], explain: bool) -> HostedMatch:
        """Store people's moves. Those that open a seal are stored with the next one."""
        if not match.setup.rival:
            self._commit(match.after(moves), moves)
            return self._stored(match.setup.id)  # The other person may have moved meanwhile.
        if not match.setup.game.simultaneous:
            return self._commit(match.after(moves), moves)
        with self.minds.rival(match) as machine:
            reasons = minds.reasons_of(machine.learner, match) if explain else None
            match = match.after(moves)
            if match.played_out:
                match = match.counted()
            else:
                moves = [*moves, minds.choose(machine.catch_up(match), match)]
                match = match.after(moves)
            self._commit(match, moves)
        self.minds.keep_reasons(match, reasons)
        return match

    def _shown(self, match: HostedMatch) -> HostedMatch:
        return self._moved_on(match).as_of(time.time())

    def _moved_on(self, match: HostedMatch) -> HostedMatch:
        """Thought takes microseconds in a simultaneous game. A board game's is for `think`."""
        return self._thought_through(match) if match.setup.game.simultaneous else match

    def _thought_through(self, match: HostedMatch) -> HostedMatch:
        while match.wants_thought:
            try:
                if match.wants_count:
                    match = self._commit(match.counted())
                else:
                    match = self._reply(match) if match.wants_reply else self._advise(match)
            except Overtaken:
                match = self._stored(match.setup.id)
        return match

    def _reply(self, match: HostedMatch) -> HostedMatch:
        try:
            with self.minds.rival(match) as machine:
                move = minds.choose(machine.learner, match)
                reasons = minds.reasons_of(machine.learner, match)
                self.minds.keep_reasons(replied := match.after([move]), reasons)
                return self._commit(replied, [move])
        except StoreAway:
            raise
        except OutreadError as error:
            reason = f"the machine forfeits: {error}"
            return self._commit(match.forfeited([match.rival_seat], reason))

    def _advise(self, match: HostedMatch) -> HostedMatch:
        move = self.minds.advice(match)
        self.store.advise(match, move)
        return self._keep(replace(match, advice={**match.advice, match.round: move}))

    def _commit(self, match: HostedMatch, new_moves: Sequence[Move] = ()) -> HostedMatch:
        self.store.append(match, new_moves)
        return self._keep(match)

    def _keep(self, match: HostedMatch) -> HostedMatch:
        self._matches.put(match.setup.id, match)
        return match


def _left(match: HostedMatch, leavers: list[int]) -> HostedMatch:
    reason = "both players left" if len(leavers) > 1 else "a player left the match"
    return match.forfeited(leavers, reason)


def _check_repeat(match: HostedMatch, round_number: int, text: str) -> None:
    """Pass a move only if it is the one that its round already has."""
    if 1 <= round_number < match.round:
        stored = match.own_moves[round_number - 1]
        if stored.timed_out:
            raise Conflict(f"time ran out in round {round_number}, so a random move was played")
        if stored.move.casefold() != text.strip().casefold():
            raise Conflict(f"round {round_number} has been played, with {quoted(stored.move)}")
    elif match.ending:
        raise Conflict("the match is over")
    elif round_number != match.round:
        raise Conflict(f"this is round {match.round}, not round {quoted(round_number)}")
    else:
        raise Conflict("the other side has yet to move")
