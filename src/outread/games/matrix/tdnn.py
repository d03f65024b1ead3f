"""Tapped-delay network (Niklasson, Engström and Johansson, 2001).

One linear layer from the last five rounds to the rival's next move, trained by the delta rule. The
paper's rates diverge as printed, so they are divided by the number of active inputs.
"""

from typing import Annotated

import numpy as np

from outread.core.arrays import Floats
from outread.core.options import Option
from outread.core.seeds import generator
from outread.games.matrix.layers import OneLayer, TwoLayers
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


class TappedDelay(NetworkPlayer):
    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        delays: Annotated[int, Option("past rounds that it sees", 1, 200, hosted=20)] = 5,
        hidden: Annotated[int, Option("hidden units; the paper has none", 0, 512, hosted=64)] = 0,
        warmup: Warmup = 0,
        win_rate: WinRate = PAPER.won,
        draw_rate: DrawRate = PAPER.drawn,
        loss_rate: LossRate = PAPER.lost,
        rate: OneRate = None,
    ) -> None:
        super().__init__(game, seat, seed)
        rng = generator(seed, "weights")
        taps, outputs = delays * self.round_width, len(self.rival_moves)
        self.network = (
            TwoLayers(taps, hidden, outputs, rng) if hidden else OneLayer(taps, outputs, rng)
        )
        self.inputs = np.zeros(taps)
        self.rates = Rates(win_rate, draw_rate, loss_rate).unless(rate)
        self.warm_up(warmup, rng)

    def remember(self, this_round: Floats) -> None:
        width = self.round_width
        self.inputs[width:] = self.inputs[:-width]
        self.inputs[:width] = this_round

    def rounds_shown(self) -> int:
        return len(self.inputs) // self.round_width
