"""A class's cooperation and earnings, round by round, as the lines that its scoreboard draws."""

from collections.abc import Sequence
from typing import NamedTuple

from outread.core.game import Game
from outread.games.matrix.rules import MatrixGame
from outread.hosting.scoreboard import Period, cooperative_moves

FEWEST_ROUNDS = 10


class Chart(NamedTuple):
    """`lines` are the pupils' and the machines' points, in a box of 100 by 100 from its top left.

    `ticks` label its top and its bottom, and `latest` has the last values in words.
    """

    title: str
    ticks: tuple[str, str]
    rounds: int
    lines: list[list[tuple[float, float]]]
    latest: list[str]


def course_charts(game: Game, seat: int, course: Sequence[Period]) -> list[Chart]:
    if not (course and isinstance(game, MatrixGame)):
        return []
    rounds = max(course[-1].round, min(FEWEST_ROUNDS, game.most_rounds), 2)

    def chart(
        title: str, values: list[tuple[float, float]], low: float, high: float, form: str
    ) -> Chart:
        xs = [round(100 * (period.round - 1) / (rounds - 1), 1) for period in course]
        heights = [
            [round(100 * (high - value) / (high - low or 1), 1) for value in side]
            for side in zip(*values, strict=True)
        ]
        lines = [list(zip(xs, ys, strict=True)) for ys in heights]
        latest = [format(round(value, 2), form) for value in values[-1]]
        return Chart(title, (format(high, form), format(low, form)), rounds, lines, latest)

    cells = [payoff for row in game.points for cell in row for payoff in cell]
    kind = " and ".join(dict.fromkeys(cooperative_moves(game)[:: -1 if seat else 1]))
    title = "Cooperation" if kind == "cooperate" else f"Plays {kind}"
    return [
        chart(title, [period.cooperation for period in course], 0, 1, ".0%"),
        chart("Earnings", [period.payoffs for period in course], min(cells), max(cells), ",.6g"),
    ]
