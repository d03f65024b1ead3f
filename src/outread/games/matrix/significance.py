"""The significance predictor (McLoone, 2014).

For each length of history, and each of three slices of it, look at what the person did next
whenever that history came up before. Trust the counts that are least likely to be chance.

McLoone searches the whole match each round. Here the counts are kept as it goes, and the length is
capped, so that a round costs the same however long the match is.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from outread.core.arrays import Array, Floats, Ints
from outread.core.equilibria import best_reply, uniform
from outread.core.game import Json, State
from outread.core.options import Option
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame

SLICES = ("person", "machine", "both")
MOST_COUNTS = 1 << 16
"""A length is left out if its counts would not fit in this many cells. Length 1 always does."""


class Context(NamedTuple):
    """The last `length` rounds of one slice, each of which is one of `symbols` things."""

    slice: str
    length: int
    symbols: int


def chi_squared(counts: Ints) -> Floats:
    """Pearson's statistic for each row of counts, against every move being as likely."""
    totals = counts.sum(axis=-1)
    squares = np.square(counts, dtype=np.float64).sum(axis=-1)
    statistic: Floats = counts.shape[-1] * squares / np.maximum(totals, 1) - totals
    return statistic


def p_value(counts: Ints) -> float:
    """The chance that random play gives counts as uneven as these."""
    from scipy.special import chdtrc

    return float(chdtrc(len(counts) - 1, float(chi_squared(counts))))


class Significance(MatrixPlayer):
    answers_forecast = True

    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        slice: Annotated[
            Literal["all", "person", "machine", "both"], Option("whose past moves it matches")
        ] = "all",
        depth: Annotated[int, Option("the longest history that it matches", 1, 16)] = 8,
    ) -> None:
        super().__init__(game, seat, seed)
        theirs, ours = len(self.rival_moves), len(self.moves)
        self.contexts = [
            Context(name, length, symbols)
            for length in range(1, depth + 1)
            for name, symbols in zip(SLICES, (theirs, ours, theirs * ours), strict=True)
            if slice in ("all", name) and symbols**length * theirs <= MOST_COUNTS
        ]
        self.slices = np.array([SLICES.index(context.slice) for context in self.contexts])
        self.lengths = np.array([context.length for context in self.contexts])
        self.symbols = np.array([context.symbols for context in self.contexts])
        # Each context has a block of rows in `counts`. Its history, read as a number, picks one.
        self.sizes = self.symbols**self.lengths
        self.blocks = self.sizes.cumsum() - self.sizes
        self.histories = np.zeros(len(self.contexts), np.int64)
        self.counts = np.zeros((self.sizes.sum(), theirs), np.int32)

    def evidence(self) -> tuple[int, Ints]:
        """The context with the smallest p-value, and what the person did next in it."""
        counts = self.counts[self.blocks + self.histories]
        # All have the same degrees of freedom, and the statistic does not underflow as p does.
        best = int(chi_squared(counts).argmax())
        return best, counts[best]

    def odds(self) -> Floats:
        _, counts = self.evidence()
        if not counts.any():
            return uniform(len(self.moves))
        return best_reply(self.payoffs, 1.0 * (counts == counts.max()))

    def forecast(self) -> Floats:
        _, counts = self.evidence()
        return (counts + uniform(len(counts))) / (int(counts.sum()) + 1)

    def learn(self, own: int, rival: int) -> None:
        full = self.lengths <= self.dice.turn
        self.counts[(self.blocks + self.histories)[full], rival] += 1
        symbols = np.array([rival, own, rival * len(self.moves) + own])
        self.histories[:] = (self.histories * self.symbols + symbols[self.slices]) % self.sizes

    def memory(self) -> dict[str, Array]:
        return {"histories": self.histories, "counts": self.counts}

    def reasons(self, state: State) -> Json:
        best, counts = self.evidence()
        pattern = self._pattern(best) if counts.any() else []
        return {
            "kind": "pattern",
            "summary": self._summary(pattern, counts),
            "slice": self.contexts[best].slice,
            "pattern": pattern,
            "counts": dict(zip(self.rival_moves, counts.tolist(), strict=True)),
            "p_value": p_value(counts),
        }

    def _pattern(self, index: int) -> list[dict[str, str | None]]:
        """The rounds that a context has just seen, oldest first."""
        name, length, symbols = self.contexts[index]
        pattern = []
        for symbol in np.unravel_index(self.histories[index], (symbols,) * length):
            rival, own = divmod(symbol, len(self.moves)) if name == "both" else (symbol, symbol)
            pattern.append(
                {
                    "person": None if name == "machine" else self.rival_moves[rival],
                    "machine": None if name == "person" else self.moves[own],
                }
            )
        return pattern

    def _summary(self, pattern: list[dict[str, str | None]], counts: Ints) -> str:
        if not pattern:
            return "It had seen no pattern yet, so it guessed."
        rounds = ", then ".join(
            " against ".join(
                f"{whose} {move}"
                for whose, move in zip(("your", "its"), moves.values(), strict=True)
                if move
            )
            for moves in pattern
        )
        return (
            f"After {rounds}, you had played {self.rival_moves[counts.argmax()]} "
            f"{counts.max()} of {counts.sum()} times (p = {p_value(counts):.2g})."
        )
