"""How often `compare --field` cries wolf, and how often it finds a gain of 20 points a match.

Scores are drawn, and put through the same `FieldComparison` as the command's. Those of the first
rows are drawn from real matches of `reader` against 25 RoShamBo bots, and need the openspiel extra.
A's and B's draws are independent, so no credit is taken for their shared seeds.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median, variance

import typer

from outread import make_game
from outread.arena.field_comparison import FieldComparison
from outread.arena.plan import Plan, Slot
from outread.arena.runs import Run
from outread.arena.series import GameResult
from outread.cli.output import show, show_table

RIVALS = 25
GAIN = 20

Draw = Callable[[random.Random, int], float]
"""A score against the rival with this number."""


def field_plan(games: int) -> Plan:
    plan = Plan.of(make_game("rps:rounds=1000"), ("reader", "reader"), games, 0, field="roshambo")
    rivals = random.Random(0).sample(plan.members[2:], RIVALS)
    return replace(plan, members=(*plan.members[:2], *rivals))


def real_scores(matches: int) -> list[list[float]]:
    plan = field_plan(matches)
    scores: list[list[float]] = [[] for _ in range(RIVALS)]
    for slot, result in Run(replace(plan, members=plan.members[1:])).games():
        scores[slot.b - 1].append(result.margin)
    return scores


def normal(spread: float, rng: random.Random, rival: int) -> float:
    return rng.gauss(30 * rival, spread)


def streaky(rng: random.Random, rival: int) -> float:
    """One rival in five is either read or not, for the whole match."""
    return rng.gauss(200 * (rival % 5 == 0 and rng.random() < 0.5), 26)


def row(label: str, plan: Plan, draw: Draw, gains: Sequence[float], runs: int) -> list[object]:
    rng, verdicts, lengths = random.Random(label), [], []
    slots = [Slot(*pair, numbers[0]) for pair, numbers in plan.blocks()]
    for _ in range(runs):
        comparison = FieldComparison(plan)
        for played, slot in enumerate(slots, 1):  # noqa: B007  # `played` is read below
            score = draw(rng, slot.b - 2) + (gains[slot.b - 2] if slot.a == 0 else 0)
            comparison.add(slot, GameResult(slot.number, score > 0, score, None, str(slot.number)))
            if comparison.is_over:
                break
        verdicts.append(comparison.verdict)
        lengths.append(played)
    shares = (f"{verdicts.count(verdict) / runs:.1%}" for verdict in ("better", "worse"))
    return [label, *shares, f"{median(lengths):.0f}"]


def main(runs: int = 1_000, most_games: int = 1_000, matches: int = 8) -> None:
    scores, plan = real_scores(matches), field_plan(1).in_rounds(most_games)
    show(f"The real scores' spread against a rival is {fmean(map(variance, scores)) ** 0.5:.0f}.\n")

    def real(rng: random.Random, rival: int) -> float:
        return rng.choice(scores[rival])

    equal, each, one = [0] * RIVALS, [GAIN] * RIVALS, [GAIN * RIVALS] + [0] * (RIVALS - 1)
    cases: list[tuple[str, Draw, list[int]]] = [
        ("real, equal", real, equal),
        (f"real, +{GAIN} against each", real, each),
        (f"real, +{GAIN * RIVALS} against one", real, one),
        ("streaky, equal", streaky, equal),
        (f"normal with a spread of 70, +{GAIN} against each", partial(normal, 70), each),
    ]
    show_table(
        ["scores, and A's gain", "better", "worse", "median matches"],
        [row(label, plan, draw, gains, runs) for label, draw, gains in cases],
        title=f"{runs:,} runs of at most {most_games:,} matches",
    )


if __name__ == "__main__":
    typer.run(main)
