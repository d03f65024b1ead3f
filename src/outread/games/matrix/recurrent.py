"""The recurrent networks that Niklasson, Engström and Johansson (2001) propose as their next step.

Each sees only the last round, and context units that carry the rest: a copy of the hidden layer in
Elman's (1990) network, and a fading trace of the outputs in Jordan's (1986). As in those papers, no
error is passed back through time.
"""

from typing import Annotated, Literal

import numpy as np

from outread.core.arrays import Floats
from outread.core.options import Option
from outread.core.seeds import generator
from outread.games.matrix.layers import TwoLayers
from outread.games.matrix.network_player import (
    PAPER,
    DrawRate,
    LossRate,
    NetworkPlayer,
    OneRate,
    Rates,
    Warmup,
    WinRate,
)
from outread.games.matrix.rules import MatrixGame

JORDAN_DECAY = 0.5


class Recurrent(NetworkPlayer):
    network: TwoLayers

    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        kind: Annotated[Literal["elman", "jordan"], Option("what is fed back")] = "elman",
        hidden: Annotated[int, Option("hidden units", 1, 512, hosted=64)] = 32,
        warmup: Warmup = 0,
        win_rate: WinRate = PAPER.won,
        draw_rate: DrawRate = PAPER.drawn,
        loss_rate: LossRate = PAPER.lost,
        rate: OneRate = None,
    ) -> None:
        super().__init__(game, seat, seed)
        rng = generator(seed, "weights")
        outputs = len(self.rival_moves)
        self.kind = kind
        self.inputs = np.zeros(self.round_width + (hidden if kind == "elman" else outputs))
        self.network = TwoLayers(len(self.inputs), hidden, outputs, rng)
        self.rates = Rates(win_rate, draw_rate, loss_rate).unless(rate)
        self.warm_up(warmup, rng)

    def remember(self, this_round: Floats) -> None:
        context = self.inputs[self.round_width :]
        if self.kind == "elman":
            context[:] = self.network.hidden(self.inputs)
        else:
            context[:] = JORDAN_DECAY * context + (1 - JORDAN_DECAY) * self.forecast()
        self.inputs[: self.round_width] = this_round

    def rounds_shown(self) -> int:
        return 1
