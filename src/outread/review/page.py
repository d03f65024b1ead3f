"""A review as one HTML page. This works out where things go, and the template draws them."""

from typing import NamedTuple

from outread.games.go.points import COLUMNS, handicap_points, most_handicap
from outread.reports.pages import render_page
from outread.review.findings import Mistake, Review

TICK_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
MOST_TICKS = 8


class Stone(NamedTuple):
    """`x` and `y` count lines from the top left corner, starting at 1."""

    x: int
    y: int
    seat: int


class Diagram(NamedTuple):
    mistake: Mistake
    stones: list[Stone]
    previous: Stone | None
    played: Stone | None
    better: Stone | None


def review_page(review: Review) -> str:
    size, count = review.record.size, len(review.moves)
    chances = [review.start.black_wins, *(move.standing.black_wins for move in review.moves)]
    step = next(step for step in TICK_STEPS if count <= step * MOST_TICKS)
    stars = handicap_points(size, most_handicap(size) if size > 13 else min(5, most_handicap(size)))
    return render_page(
        "review.html",
        title=review.title,
        review=review,
        curve=[(100 * n / max(count, 1), 100 * (1 - chance)) for n, chance in enumerate(chances)],
        ticks=range(0, count + 1, step),
        size=size,
        columns=COLUMNS[:size],
        stars=[_stone(vertex, 0, size) for vertex in stars],
        diagrams=[_diagram(mistake, size) for mistake in review.mistakes],
    )


def _diagram(mistake: Mistake, size: int) -> Diagram:
    position, seat = mistake.position, mistake.played.seat
    stones = [
        Stone(x, y, colour - 1)
        for y, row in enumerate(position.stones[::-1].tolist(), 1)
        for x, colour in enumerate(row, 1)
        if colour
    ]
    last_seat, last_move = position.moves[-1] if position.moves else (0, "pass")
    return Diagram(
        mistake,
        stones,
        previous=_stone(last_move, last_seat, size),
        played=_stone(mistake.played.move, seat, size),
        better=_stone(mistake.better, seat, size),
    )


def _stone(vertex: str, seat: int, size: int) -> Stone | None:
    if vertex == "pass":
        return None
    return Stone(COLUMNS.index(vertex[0]) + 1, size + 1 - int(vertex[1:]), seat)
