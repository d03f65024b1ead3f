"""Trains the prior on people's games. Playing with it needs no PyTorch; this does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.extras import needs_extra
from outread.core.progress import Advance, ignore
from outread.core.seeds import derive_seed, generator
from outread.games.matrix.rules import RPS_PAYOFFS
from outread.prediction.engine import current_engine
from outread.prediction.prior import GATES, INPUTS, MOVES, SIGNALS, UNITS, YOUTH, Weights

with needs_extra("train"):
    import torch
    from torch import nn

LONGEST_GAME = 300
BATCH = 16
RATE = 6e-3
WEIGHT_DECAY = 1.0
INPUT_DROPOUT, UNIT_DROPOUT = 0.15, 0.2
IGNORED = -1


class Example(NamedTuple):
    """What the network reads before each round of a game, and how the person then shifted."""

    inputs: Floats
    shifts: Ints


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(INPUTS, UNITS, batch_first=True)
        self.output = nn.Linear(UNITS, MOVES)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        units, _ = self.lstm(nn.functional.dropout(inputs, INPUT_DROPOUT, self.training))
        logits: torch.Tensor = self.output(
            nn.functional.dropout(units, UNIT_DROPOUT, self.training)
        )
        return logits

    def weights(self) -> Weights:
        lstm = [values.numpy() for values in self.lstm.state_dict().values()]
        outputs = [values.numpy() for values in self.output.state_dict().values()]
        gates = np.vstack([values.T for values in lstm])
        return Weights(gates, np.column_stack(outputs))


def example_of(game: Ints) -> Example:
    """The inputs come from the forecaster itself, so that training and play cannot disagree."""
    game = game[:LONGEST_GAME]
    blank = Weights(np.zeros((SIGNALS, GATES)), np.zeros((MOVES, UNITS + 1)))
    forecaster = current_engine().forecaster(np.array(RPS_PAYOFFS, np.float64), blank)
    signals = forecaster.memory()["prior.signals"][:INPUTS]
    inputs = np.empty((len(game), INPUTS), np.float32)
    for row, (move, answer) in zip(inputs, game.tolist(), strict=True):
        row[:] = signals
        forecaster.learn(answer, move)
    return Example(inputs, np.concatenate(([IGNORED], np.diff(game[:, 0]) % MOVES)))


def train(
    examples: Sequence[Example], *, epochs: int, seed: int, advance: Advance = ignore
) -> tuple[Weights, float]:
    """The fitted weights, and the last epoch's mean loss in nats a round."""
    with torch.random.fork_rng():
        torch.manual_seed(derive_seed(seed, "network"))
        network, order = Network(), generator(seed, "order")
        batches = -(-len(examples) // BATCH)
        optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=WEIGHT_DECAY)
        steps = max(epochs * batches, 10)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.15)
        for _ in range(epochs):
            total = 0.0
            for batch in np.array_split(order.permutation(len(examples)), batches):
                optimiser.zero_grad()
                loss = _loss(network, [examples[index] for index in batch])
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimiser.step()
                schedule.step()
                total += loss.item()
            advance(1)
    return network.weights(), total / batches


def _loss(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    pad = nn.utils.rnn.pad_sequence
    inputs = pad([torch.from_numpy(each.inputs) for each in batch], batch_first=True)
    shifts = pad([torch.from_numpy(each.shifts) for each in batch], True, IGNORED)
    losses = nn.functional.cross_entropy(
        network(inputs).transpose(1, 2), shifts, ignore_index=IGNORED, reduction="none"
    )
    # Early rounds count for more: most games that people play are short.
    worth = (1 + 3 * inputs[..., YOUTH]) * (shifts != IGNORED)
    return (losses * worth).sum() / worth.sum()
