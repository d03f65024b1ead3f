"""A participant's way from the instructions to the completion code.

Every step is decided from the store and is safe to repeat, so a reload, a second tab or a restart
of the server all lead to the same place.
"""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from outread import catalog
from outread.core.errors import SpecError
from outread.core.game import Json
from outread.core.player import close
from outread.hosting.errors import Forbidden, NotFound
from outread.hosting.host import Host
from outread.hosting.matches.match import HostedMatch
from outread.hosting.matches.seating import Machine, Seat, Setup, fresh_secret
from outread.hosting.menu import PERSON
from outread.hosting.storage.people import typed
from outread.hosting.studies.design import Condition, Design
from outread.hosting.studies.roster import Participant, Roster, Stage

LONGEST_IDENTIFIER = 200


class Position(NamedTuple):
    """Where a participant is. They have a `match` while they are playing."""

    person: Participant
    condition: Condition
    match: HostedMatch | None


class Study:
    def __init__(self, host: Host, design: Design) -> None:
        self.host = host
        self.design = design
        self.roster = Roster(host.store.database, design)

    def warm_up(self) -> None:
        """Load each machine, so that the first participant's clock does not run meanwhile."""
        for condition in self.design.conditions.values():
            for spec in {condition.opponent, condition.adviser or PERSON} - {PERSON}:
                close(catalog.make_player(spec, condition.rules))

    def identifiers(self, given: Mapping[str, str]) -> dict[str, str]:
        """The recruiter's values in an address. A placeholder that was never filled in is none."""
        values = {key: typed(given.get(key, "")) for key in self.design.recruiter.names}
        found = {key: value for key, value in values.items() if value and "{{" not in value}
        for key, value in found.items():
            if len(value) > LONGEST_IDENTIFIER:
                raise SpecError(f"{key} may have at most {LONGEST_IDENTIFIER} characters")
        return found

    def join(self, browser: str, identifiers: Mapping[str, str]) -> Participant:
        self.check_recruited(identifiers)
        return self.roster.join(browser, identifiers)

    def check_recruited(self, identifiers: Mapping[str, str]) -> None:
        recruiter = self.design.recruiter
        if recruiter.required and recruiter.id not in identifiers:
            raise Forbidden(f"this address has no {recruiter.id}; use the link that you were sent")

    def position(self, token: str) -> Position:
        person = self.roster.by_token(token)
        if person is None:
            raise NotFound("nobody in this study has this address")
        if person.stage == Stage.WAITING:
            person = self.roster.wait(person)
        match = None
        if person.stage == Stage.PLAYING and (match := self._match(person)) is None:
            person = self._stop_playing(person, "partner left")
        return Position(person, self.design.conditions[person.condition], match)

    def begin(self, token: str) -> None:
        """The person has read the instructions."""
        person, condition, _ = self.position(token)
        if person.stage == Stage.INSTRUCTIONS:
            self.roster.move_on(person, Stage.WAITING if condition.is_paired else Stage.PLAYING)

    def go_on(self, token: str, match_id: str) -> None:
        """The person has seen how this match ended."""
        person, condition, match = self.position(token)
        if not (match and match.ending and match.setup.id == match_id):
            return
        outcome, setup = match.ending.outcome, match.setup
        if condition.is_paired and outcome.forfeit and outcome.winner != setup.seat:
            self.roster.move_on(person, Stage.LEFT)
        elif setup.place + 1 >= condition.matches and not (condition.is_paired and outcome.forfeit):
            self._stop_playing(person, None)
        elif condition.is_paired and (outcome.forfeit or not setup.other.id):
            self._stop_playing(person, "partner left")
        else:
            self.host.follow(match)

    def answer(self, token: str, given: Mapping[str, str]) -> dict[str, str]:
        """Finish with these answers, by question. If any will not do, says why for each."""
        person = self.position(token).person
        if person.stage != Stage.QUESTIONS:
            return {}
        answers, faults = {}, {}
        for question in self.design.questions:
            try:
                answers[question.name] = question.read(given.get(question.name, ""))
            except SpecError as error:
                faults[question.name] = str(error)
        if not faults:
            self._finish(person, answers=answers)
        return faults

    def redirect(self, person: Participant) -> str | None:
        """Where a person who has finished goes, with `{code}` and their identifiers filled in."""
        completion, recruiter = self.design.completion, self.design.recruiter
        link = completion.redirect
        values = dict.fromkeys(recruiter.names, "") | person.identifiers
        for key, value in (values | {"code": completion.code or ""}).items():
            link = link and link.replace(f"{{{key}}}", quote(value, safe=""))
        return link

    def _match(self, person: Participant) -> HostedMatch | None:
        """The person's latest, or a first one. None if their partner was erased before that."""
        if match_id := self.host.store.latest_id(person.key):
            return self.host.find(match_id)
        condition = self.design.conditions[person.condition]
        if not condition.is_paired:
            other = Seat(False, Machine.fresh(condition.opponent))
        elif partner := self.roster.partner_of(person):
            other = self._seat(partner)
        else:
            return None
        seat, own = person.seat or 0, self._seat(person)
        return self.host.start(Setup.first(condition.rules, None, seat, own, other, person.series))

    def _seat(self, person: Participant) -> Seat:
        condition = self.design.conditions[person.condition]
        adviser = Machine.fresh(condition.adviser)
        seat = Seat(True, adviser, fresh_secret(), participant=person.key)
        return seat._replace(terms=condition.terms, timing=condition.timing)

    def _stop_playing(self, person: Participant, cut_short: str | None) -> Participant:
        if self.design.questions:
            return self.roster.move_on(person, Stage.QUESTIONS, cut_short=cut_short)
        return self._finish(person, cut_short=cut_short)

    def _finish(self, person: Participant, **columns: Json | str | None) -> Participant:
        scheme, results = self.design.bonus, self.roster.results(person)
        if self.design.conditions[person.condition].rules.general_sum:
            # Nobody wins these, not even when a partner leaves.
            results = [(seat, replace(outcome, winner=None)) for seat, outcome in results]
        bonus = scheme.earned(results) if scheme else None
        finished = {"bonus": bonus, "finished_at": time.time()}
        return self.roster.move_on(person, Stage.FINISHED, **finished, **columns)
