"""Playing a plan: first what its folder already holds, and then the rest."""

from collections.abc import Generator
from itertools import chain

from outread.arena.executors import open_executor
from outread.arena.ledger import Ledger
from outread.arena.logs import GameLog
from outread.arena.plan import Plan, Slot
from outread.arena.series import GameResult, play_ranges


def play_plan(
    plan: Plan,
    ledger: Ledger | None = None,
    log: GameLog | None = None,
    workers: int = 1,
    cluster: str | None = None,
) -> Generator[tuple[Slot, GameResult], None, None]:
    """Every game in order, the same wherever it is played. Close it to stop early."""
    done = 0
    for stored in ledger.stored() if ledger else ():
        done += 1
        yield stored
    if done == plan.total:
        return
    ranges = plan.ranges(done, transcribe=log is not None)
    with open_executor(workers, cluster, players=plan.entrants) as executor:
        results = chain.from_iterable(play_ranges(ranges, executor, workers))
        for index, result in enumerate(results, done):
            slot = plan.slot(index)
            if log:
                prefix = f"{slot.a + 1}-v-{slot.b + 1}-" if len(plan.pairs) > 1 else ""
                log.add(plan.pairing(slot.a, slot.b), result, prefix)
            if ledger:
                ledger.add(slot, result)
            yield slot, result
