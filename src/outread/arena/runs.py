"""Playing a plan: first what its folder already holds, and then the rest."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import chain

from outread.arena.executors import open_executor
from outread.arena.ledger import Ledger
from outread.arena.logs import GameLog
from outread.arena.plan import Plan, Slot
from outread.arena.series import GameResult, play_stints


@dataclass(frozen=True)
class Venue:
    """Where games are played and logged, which makes no difference to their results."""

    workers: int = 1
    cluster: str | None = None
    log: GameLog | None = None


def play_plan(
    plan: Plan, venue: Venue, ledger: Ledger | None = None
) -> Generator[tuple[Slot, GameResult], None, None]:
    """Every game in order. Close it to stop early."""
    done = 0
    for stored in ledger.stored() if ledger else ():
        done += 1
        yield stored
    if done == plan.total:
        return
    stints = plan.stints(done, transcribe=venue.log is not None)
    with open_executor(venue.workers, venue.cluster, players=plan.entrants) as executor:
        results = chain.from_iterable(play_stints(stints, executor, venue.workers))
        for index, result in enumerate(results, done):
            slot = plan.slot(index)
            if venue.log:
                prefix = f"{slot.a + 1}-v-{slot.b + 1}-" if len(plan.pairs) > 1 else ""
                venue.log.add(plan.pairing(slot.a, slot.b), result, prefix)
            if ledger:
                ledger.add(slot, result)
            yield slot, result
