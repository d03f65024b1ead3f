"""The network as PyTorch trains it: a small residual tower, for a board of any size."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from outread.core.arrays import Array
from outread.games.go.net.features import KOMI, LARGEST_KOMI, PLANES

JUDGE_UNITS = 64
LEAD_UNIT = 16.0
"""Leads go in and out of the last layers in this many points, to keep them near 1."""


class Shape(NamedTuple):
    blocks: int
    channels: int


class Convolution(nn.Module):
    """A 3×3 convolution and its batch normalisation, which the export folds into one."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, planes: Tensor) -> Tensor:
        normalised: Tensor = self.norm(self.conv(planes))
        return normalised


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = Convolution(channels, channels)
        self.second = Convolution(channels, channels)
        nn.init.constant_(self.second.norm.weight, 0.3)

    def forward(self, trunk: Tensor) -> Tensor:
        return torch.relu_(self.second(torch.relu_(self.first(trunk))) + trunk)


class Model(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.stem = Convolution(PLANES, shape.channels)
        self.blocks = nn.Sequential(*(Block(shape.channels) for _ in range(shape.blocks)))
        self.points = nn.Linear(shape.channels, 2)
        self.summary = nn.Linear(shape.channels, shape.channels)
        self.judge = nn.Linear(shape.channels + 1, JUDGE_UNITS)
        self.verdict = nn.Linear(JUDGE_UNITS, 3)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From planes (positions, size, size, PLANES) to move logits, the logit of winning, the
        lead, and ownership before its `tanh`."""
        trunk = self.blocks(torch.relu_(self.stem(planes.permute(0, 3, 1, 2))))
        trunk = trunk.permute(0, 2, 3, 1).flatten(1, 2)
        moves, owners = self.points(trunk).unbind(2)
        # Counting the territory that it sees spares so small a network from learning to add.
        count = owners.tanh().sum(1) + LARGEST_KOMI * planes[:, 0, 0, KOMI]
        summary = torch.cat(
            [torch.relu_(self.summary(trunk)).mean(1), count[:, None] / LEAD_UNIT], 1
        )
        passing, winning, lead = self.verdict(torch.relu_(self.judge(summary))).unbind(1)
        return torch.cat([moves, passing[:, None]], 1), winning, lead * LEAD_UNIT, owners

    def arrays(self) -> dict[str, Array]:
        return {
            key: value.cpu().contiguous().numpy().copy() for key, value in self.state_dict().items()
        }

    def fill(self, arrays: Mapping[str, Array]) -> None:
        self.load_state_dict({key: torch.tensor(arrays[key]) for key in self.state_dict()})
