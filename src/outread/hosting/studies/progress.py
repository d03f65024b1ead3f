"""What a researcher watches: how far people are, who has dropped out, and results by condition."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import func, select

from outread.core.intervals import RunningMean
from outread.core.tally import Tally
from outread.hosting.storage.schema import matches, moves, participants, seats
from outread.hosting.studies.roster import Roster, Stage

QUIET_SECONDS = 300
"""Somebody who has done nothing for so long counts as dropped out, until they come back."""


@dataclass
class Result:
    """The matches at one place that were played to their end, from the participants' side."""

    tally: Tally = field(default_factory=Tally)
    lead: RunningMean = field(default_factory=RunningMean)
    score: RunningMean = field(default_factory=RunningMean)
    rival_score: RunningMean = field(default_factory=RunningMean)


@dataclass
class Progress:
    """One condition. `active` and `dropped` are by stage, and `results` by place."""

    joined: int = 0
    finished: int = 0
    active: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    cut_short: Counter[str] = field(default_factory=Counter)
    bonus: float = 0
    results: defaultdict[int, Result] = field(default_factory=lambda: defaultdict(Result))


def progress(roster: Roster) -> dict[str, Progress]:
    counted = roster.members & ~participants.c.preview
    last_move = (
        select(func.max(moves.c.made_at))
        .join(seats, (seats.c.match_key == moves.c.match_key) & (seats.c.seat == moves.c.seat))
        .where(seats.c.participant_key == participants.c.key, ~moves.c.timed_out)
        .where(participants.c.stage == Stage.PLAYING)
        .scalar_subquery()
    )
    columns = participants.c["condition", "stage", "seen_at", "cut_short", "bonus"]
    everybody = select(*columns, last_move.label("last_move")).where(counted)
    finished = (
        select(participants.c.condition, matches.c.place, seats.c.seat, matches.c.outcome)
        .select_from(participants.join(seats).join(matches))
        .where(counted, matches.c.finished_at.is_not(None))
    )
    found = {name: Progress() for name in roster.design.conditions}
    quiet_since = time.time() - QUIET_SECONDS
    with roster.database.reading() as connection:
        for person in connection.execute(everybody):
            each = found[person.condition]
            each.joined += 1
            each.bonus += person.bonus or 0
            each.cut_short.update([person.cut_short] if person.cut_short else [])
            if person.stage == Stage.FINISHED:
                each.finished += 1
            elif person.stage == Stage.LEFT:
                each.dropped[Stage.PLAYING] += 1
            else:
                is_quiet = max(person.seen_at, person.last_move or 0) < quiet_since
                (each.dropped if is_quiet else each.active)[person.stage] += 1
        for condition, place, seat, outcome in connection.execute(finished):
            if not outcome["forfeit"]:
                result = found[condition].results[place]
                result.tally.add(outcome["winner"], seat)
                own, rival = outcome["scores"][seat], outcome["scores"][1 - seat]
                result.lead.add(own - rival)
                result.score.add(own)
                result.rival_score.add(rival)
    return found
