"""The optimiser and its learning rate."""

from typing import Any

import torch
from torch import Tensor, nn

from askearth.training.config import Schedule

_MOMENTUM = 0.9
_NARROWEST = 16
"""A matrix with fewer rows or columns is left to AdamW."""


def rate_factor(share: float, schedule: Schedule) -> float:
    """Linear warm-up, then the paper's polynomial decay."""
    rising = min(1.0, 0.05 + share / schedule.warmup) if schedule.warmup else 1.0
    return float(rising * (1 - share) ** schedule.decay_power)


def orthogonalise(matrix: Tensor) -> Tensor:
    """`matrix` with every singular value brought near 1, by five Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / x.norm().clamp(min=1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class _Muon(torch.optim.AdamW):
    """Muon (Jordan et al. 2024) for matrices and kernels, and AdamW for the rest.

    PyTorch's own Muon takes no convolution kernels.
    """

    dtype = torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None and group["matrices"]:
                    self._turn(weights, weights.grad, group["lr"], group["weight_decay"])
                    weights.grad = None
        super().step()

    def _turn(self, weights: Tensor, slope: Tensor, rate: float, decay: float) -> None:
        state = self.state[weights]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(slope))
        ahead = slope.lerp(state["momentum"].lerp_(slope, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
        update = orthogonalise(ahead.to(self.dtype)).reshape(weights.shape)
        # This scale gives an update the size of AdamW's, so one learning rate serves both.
        weights.mul_(1 - rate * decay).sub_(update, alpha=rate * 0.2 * max(ahead.shape) ** 0.5)


def make_optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    """Each group's `peak` is its learning rate before warm-up and decay."""
    found: dict[tuple[float, float, bool], list[Tensor]] = {}
    for name, weights in network.named_parameters():
        if weights.requires_grad:
            pretrained = {"encoder", "map"} & set(name.split("."))
            share = schedule.encoder_rate if pretrained else 1.0
            decay = schedule.weight_decay if weights.ndim > 1 else 0.0
            matrix = min(len(weights), weights[0].numel()) >= _NARROWEST and "embed" not in name
            key = (share * schedule.learning_rate, decay, matrix and schedule.optimiser == "muon")
            found.setdefault(key, []).append(weights)
    groups = [
        {"params": weights, "peak": rate, "weight_decay": decay, "matrices": matrices}
        for (rate, decay, matrices), weights in found.items()
    ]
    if schedule.optimiser == "adamw":
        return torch.optim.AdamW(groups, fused=True)
    muon = _Muon(groups, foreach=True)
    muon.dtype = torch.bfloat16 if schedule.precision == "bf16" else torch.float32
    return muon
