"""The service behind every page and route: what a person may ask for, and what is refused.

Any number of threads and processes may host the same store. Each works on its own copy of a match,
and the store takes the first move that it is offered for a round. What a public method returns is
the match as its person may know it now.
"""

import time
from concurrent.futures import Future
from contextlib import suppress

from outread import catalog
from outread.core.errors import quoted
from outread.core.player import close
from outread.hosting import limits
from outread.hosting.caches.matches import MatchCache
from outread.hosting.caches.players import recall_start
from outread.hosting.errors import Conflict, Forbidden
from outread.hosting.matches import clock
from outread.hosting.matches.match import HostedMatch, Move
from outread.hosting.matches.seating import Setup
from outread.hosting.menu import DEFAULT_GAME, Menu
from outread.hosting.play.jobs import JobQueue
from outread.hosting.play.machines import Machines, suggest
from outread.hosting.play.referee import Referee
from outread.hosting.storage.store import Overtaken, Store

LONGEST_RESPONSE_MS = 2**31 - 1


class Host:
    def __init__(self, store: Store, menu: Menu) -> None:
        self.store = store
        self.menu = menu
        self.machines = Machines(store)
        self._matches = MatchCache(store)
        self._referee = Referee(store, self._matches, self.machines)
        self._jobs = JobQueue()

    def start(self, setup: Setup) -> HostedMatch:
        """Open a match, or return the one that its series already has at that place."""
        try:
            return self._shown(self._referee.create(setup))
        except Overtaken:
            return self.find(self.store.id_at(setup, setup.place))

    def rematch(self, match_id: str) -> HostedMatch:
        """The one match that follows a finished one, for a person who asks for it."""
        earlier = self.find(match_id)
        if earlier.setup.terms:
            raise Forbidden("a study decides which match comes next")
        return self.follow(earlier)

    def play_again(self, match_id: str) -> HostedMatch:
        """The first of a finished match's rematches that is not itself finished."""
        while (match := self.rematch(match_id)).ending:
            match_id = match.setup.id
        return match

    def follow(self, earlier: HostedMatch) -> HostedMatch:
        """The next match of a series, whose machines carry on as they have been trained."""
        setup = earlier.setup
        if not earlier.ending:
            raise Conflict("the match is not over; only a finished match has a rematch")
        if known := self.store.id_at(setup, setup.place + 1):
            return self.find(known)
        if setup.other.is_person and not setup.other.id:
            raise Conflict("nobody is in the other seat; start a new match")
        return self.start(setup.following(recall_start(self.store, setup)))

    def accept(self, invitation: str, guest: str) -> HostedMatch:
        """Take an invited seat. The same `guest`, a secret of the caller's, gets it again."""
        return self.find(self.store.accept(invitation, guest))

    def find(self, match_id: str) -> HostedMatch:
        return self._shown(self._referee.load(match_id))

    def find_listed(self, match_id: str) -> HostedMatch:
        """`find`, for an id that the store has just listed: a finished match is not read again."""
        known = self._matches.get(match_id)
        return self._matches.keep(known) if known and known.ending else self.find(match_id)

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
        reasons for this round are stored too.
        """
        match, now = self._matches.get(match_id), time.time()
        # Against a machine, a copy that is stale after all is found out by the store.
        is_current = match and match.setup.rival and match.round == round_number and match.may_move
        if not (match and is_current and not self._referee.overdue(match)):
            match = self._referee.advance(self._referee.load(match_id), quick_only=True)
        if match.round == round_number and clock.as_of(match, now).may_move:
            if response_ms is None:
                waited = int(1000 * (now - clock.round_began(match, match.setup.seat)))
                response_ms = min(max(0, waited), LONGEST_RESPONSE_MS)
            legal = match.state.read_move(match.setup.seat, text)
            move = Move(round_number, match.setup.seat, legal, now, response_ms=response_ms)
            try:
                return self._shown(self._referee.take(match, [move], explain))
            except Overtaken:
                match = self._referee.load(match_id)
        match = self._shown(match)
        _check_repeat(match, round_number, text)
        return match

    def leave(self, match_id: str) -> HostedMatch:
        """Give a match up to the person in the other seat."""
        while not (match := self._referee.load(match_id)).ending:
            if match.setup.terms or match.setup.rival:
                raise Forbidden("only a match against an invited person can be left")
            ended = match.counted() if match.played_out else match.left_by([match.setup.seat])
            with suppress(Overtaken):
                self._matches.commit(ended)
        return self._shown(match)

    def seconds_left(self, match: HostedMatch) -> float | None:
        """For the person's move, if a clock is running."""
        time_up = clock.deadline(match, match.setup.seat, self.store.database.steady_since)
        return max(0.0, time_up - time.time()) if time_up and match.may_move else None

    def advance(self, match: HostedMatch) -> Future[HostedMatch]:
        """Take the slow steps of a match that `awaits_host`, in the background."""

        def work() -> HostedMatch:
            advanced = self._referee.advance(self._referee.load(match.setup.id), quick_only=False)
            return clock.as_of(advanced, time.time())

        return self._jobs.submit(match.setup.game.family, match.setup.id, work)

    def hint(self, match: HostedMatch) -> Future[str]:
        """What the game's default player would do in the person's place."""
        setup = match.setup
        if setup.terms or not setup.rival:
            raise Forbidden("there are no hints in a study, or against a person")
        if setup.game.simultaneous:
            raise Conflict("a game of sealed moves has no hints")
        if not match.may_move:
            raise Conflict("there is a hint only when it is your move")
        return self._jobs.submit(setup.game.family, (setup.id, match.round), lambda: suggest(match))

    def warm_up(self) -> None:
        """Load the default game's default player in the background, before anybody asks for it."""
        game = catalog.make_game(DEFAULT_GAME)
        spec = catalog.default_player(game)
        self._jobs.submit(game.family, spec, lambda: close(catalog.make_player(spec, game)))

    def sweep(self, idle_seconds: float = limits.IDLE_SECONDS) -> None:
        """Let idle matches and their players leave memory."""
        self._matches.sweep(idle_seconds)
        self.machines.sweep(idle_seconds)

    def close(self) -> None:
        self._jobs.close()
        self.sweep(0)
        self.store.database.close()

    def _shown(self, match: HostedMatch) -> HostedMatch:
        return clock.as_of(self._referee.advance(match, quick_only=True), time.time())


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
