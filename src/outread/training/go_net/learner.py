"""Gradient steps on samples, and the running average of the weights that goes out to play."""

import copy
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from outread.core.arrays import Array
from outread.games.go.net.features import SYMMETRIES, symmetries
from outread.training.go_net.model import LEAD_UNIT, Model
from outread.training.go_net.samples import Samples

BATCH = 128
WARM_UP_STEPS, SETTLING_STEPS = 50, 2_000
MOMENTUM, WEIGHT_DECAY = 0.9, 0.04
HEAD_RATE = 0.25
"""Adam's rate, for all but the convolutions, as a share of Muon's."""
AVERAGED_STEPS = 200

LOSS_WEIGHTS = {"policy": 1.0, "chance": 1.5, "lead": 0.5, "ownership": 1.5}


def orthogonalised(matrix: Tensor) -> Tensor:
    """A wide matrix with its singular values brought near 1: Muon's Newton-Schulz iteration.

    PyTorch's own Muon works in bfloat16, which most processors only emulate.
    """
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class Learner:
    """Trains convolutions with Muon (Jordan et al., 2024), and the other weights with Adam."""

    def __init__(self, model: Model) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.average = copy.deepcopy(model).to(self.device).eval()
        self.model = model.to(self.device)
        self.steps = 0
        self._kernels = [weights for weights in model.parameters() if weights.ndim == 4]
        self._momenta = [torch.zeros_like(weights) for weights in self._kernels]
        self._adam = torch.optim.AdamW([w for w in model.parameters() if w.ndim != 4], foreach=True)

    def step(self, samples: Samples, rate: float, rng: np.random.Generator) -> dict[str, float]:
        """Learn from one batch, and return its losses."""
        self.steps += 1
        rate *= min(self.steps / WARM_UP_STEPS, 1) * (1 + self.steps / SETTLING_STEPS) ** -0.5
        losses = self._losses(samples, rng)
        self.model.zero_grad()
        torch.autograd.backward([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()])
        self._adam.param_groups[0]["lr"] = HEAD_RATE * rate
        self._adam.step()
        with torch.no_grad():
            self._muon_step(rate)
            self._update_average()
        return {name: loss.item() for name, loss in losses.items()}

    def _losses(self, samples: Samples, rng: np.random.Generator) -> dict[str, Tensor]:
        rows = rng.integers(len(samples.komi), size=BATCH)
        turns = symmetries(samples.size)[rng.integers(SYMMETRIES, size=BATCH)]
        planes, policy, chance, lead, ownership = (
            torch.tensor(array, dtype=torch.float32, device=self.device)
            for array in (
                samples.planes(rows, turns),
                samples.policy[rows[:, None], turns],
                samples.chance[rows],
                samples.lead[rows],
                samples.ownership[rows[:, None], turns[:, :-1]],
            )
        )
        logits, winning, leading, owners = self.model(planes)
        return {
            "policy": functional.cross_entropy(logits, policy),
            "chance": functional.binary_cross_entropy_with_logits(winning, chance),
            "lead": functional.smooth_l1_loss(leading / LEAD_UNIT, lead / LEAD_UNIT, beta=0.5),
            # tanh(x) is 2 sigmoid(2x) - 1.
            "ownership": functional.binary_cross_entropy_with_logits(
                2 * owners, (1 + ownership) / 2
            ),
        }

    def _muon_step(self, rate: float) -> None:
        for weights, momentum in zip(self._kernels, self._momenta, strict=True):
            assert weights.grad is not None
            momentum.mul_(MOMENTUM).add_(weights.grad)
            direction = orthogonalised((weights.grad + MOMENTUM * momentum).flatten(1))
            weights.mul_(1 - rate * WEIGHT_DECAY).sub_(direction.view(weights.shape), alpha=rate)

    def _update_average(self) -> None:
        share = 1 / min(1 + self.steps / 10, AVERAGED_STEPS)
        for average, latest in zip(
            self.average.state_dict().values(), self.model.state_dict().values(), strict=True
        ):
            if average.is_floating_point():
                average.lerp_(latest, share)

    def arrays(self) -> dict[str, Array]:
        """Both sets of weights. The optimisers' moments are left out: they soon come back."""
        return self.model.arrays() | {
            f"average.{key}": array for key, array in self.average.arrays().items()
        }

    def fill(self, arrays: Mapping[str, Array], steps: int) -> None:
        self.model.fill(arrays)
        self.average.fill(
            {key: arrays.get(f"average.{key}", array) for key, array in arrays.items()}
        )
        self.steps = steps
