"""How the networks of Niklasson, Engström and Johansson (2001) play, whatever their shape.

The outputs stand for the rival's moves. The largest is taken as its next move, and answered with
the best reply. The network learns fastest from the rounds that it loses.
"""

from abc import abstractmethod
from typing import Annotated, NamedTuple

import numpy as np

from outread.core.arrays import Array, Floats
from outread.core.equilibria import best_reply
from outread.core.game import Json, State
from outread.core.options import Option
from outread.core.reasons import expectation
from outread.games.matrix.layers import OneLayer, TwoLayers
from outread.games.matrix.player import MatrixPlayer

LEAST_OUTPUT = 0.05
"""Added to each output when they are read as odds, so that no move is thought impossible."""

WinRate = Annotated[float, Option("learning rate after a round that it won", 0, 1)]
DrawRate = Annotated[float, Option("learning rate after a draw", 0, 1)]
LossRate = Annotated[float, Option("learning rate after a round that it lost", 0, 1)]
OneRate = Annotated[float | None, Option("one rate for every round, in place of the three", 0, 1)]
Warmup = Annotated[int, Option("rounds against a random player first", 0, 100_000, hosted=1_000)]


class Rates(NamedTuple):
    won: float = 0.01
    drawn: float = 0.2
    lost: float = 0.5

    def unless(self, rate: float | None) -> "Rates":
        return self if rate is None else Rates(rate, rate, rate)

    def after(self, payoff: float) -> float:
        return self.won if payoff > 0 else self.lost if payoff < 0 else self.drawn


PAPER = Rates()


class NetworkPlayer(MatrixPlayer):
    """A subclass sets these three, and says how a round enters `inputs`."""

    answers_forecast = True

    network: OneLayer | TwoLayers
    inputs: Floats
    rates: Rates

    @abstractmethod
    def remember(self, this_round: Floats) -> None:
        """Put a round into `inputs`. It comes as one unit a move: the rival's, then its own."""

    @abstractmethod
    def rounds_shown(self) -> int:
        """How many past rounds stand at the start of `inputs`, the latest first."""

    @property
    def round_width(self) -> int:
        return len(self.rival_moves) + len(self.moves)

    def odds(self) -> Floats:
        outputs = self.network.outputs(self.inputs)
        return best_reply(self.payoffs, 1.0 * (outputs == outputs.max()))

    def forecast(self) -> Floats:
        outputs = self.network.outputs(self.inputs)
        positive: Floats = outputs - min(outputs.min(), 0) + LEAST_OUTPUT
        return positive / float(positive.sum())

    def learn(self, own: int, rival: int) -> None:
        this_round = np.zeros(self.round_width)
        this_round[rival] = this_round[len(self.rival_moves) + own] = 1
        target = this_round[: len(self.rival_moves)]
        self.network.train(self.inputs, target, self.rates.after(self.payoffs[own, rival]))
        self.remember(this_round)

    def warm_up(self, rounds: int, rng: np.random.Generator) -> None:
        """The paper's extended approach: some rounds against a random player."""
        for rival in rng.integers(len(self.rival_moves), size=rounds):
            self.learn(int(rng.choice(np.flatnonzero(self.odds()))), int(rival))

    def memory(self) -> dict[str, Array]:
        return {"inputs": self.inputs} | self.network.arrays()

    def reasons(self, state: State) -> Json:
        columns = [
            {"group": f"{who}, {ago} ago", "label": move}
            for ago in range(1, self.rounds_shown() + 1)
            for who, moves in (("you", self.rival_moves), ("it", self.moves))
            for move in moves
        ]
        weights = self.network.influence(self.inputs)[:, : len(columns)]
        inputs = self.inputs[: len(columns)]
        return {
            "kind": "weights",
            "summary": expectation(self.predict(state), self._ground(weights * inputs, columns)),
            "rows": list(self.rival_moves),
            "columns": columns,
            "weights": weights.round(4).tolist(),
            "inputs": inputs.tolist(),
        }

    def _ground(self, pulls: Floats, columns: list[dict[str, str]]) -> str:
        if not self.inputs.any():
            return "with nothing to go on yet"
        expected = int(self.network.outputs(self.inputs).argmax())
        active = np.flatnonzero(self.inputs[: len(columns)])
        strongest = int(active[pulls[expected, active].argmax()])
        ago, unit = divmod(strongest, self.round_width)
        who = "your" if unit < len(self.rival_moves) else "its own"
        when = f"{ago + 1} rounds before" if ago else "in the round before"
        return f"mostly because of {who} {columns[strongest]['label']} {when}"
