"""The loss for labels that allow several classes."""

import torch
from torch import Tensor

from askearth.training.networks.layers import resize_like


def unpack(allowed: Tensor, classes: int) -> Tensor:
    """Bits (batch, height, width) to ones and zeros (batch, classes, height, width)."""
    bits = torch.arange(classes, device=allowed.device, dtype=allowed.dtype).view(1, -1, 1, 1)
    return ((allowed[:, None] >> bits) & 1).float()


def partial_label_loss(
    logits: Tensor,
    allowed: Tensor,
    dice: float = 0.0,
    hints: Tensor | None = None,
    hint_weight: float = 1.0,
    *,
    dice_class: int | None = None,
    cross_entropy: float = 1.0,
    weights: Tensor | None = None,
) -> Tensor:
    """Minus the log of the summed probability of each pixel's allowed classes.

    With one class a pixel this is cross-entropy. The Dice term, for all classes or one, counts a
    class only where the label decides it.
    `hints` are a teacher's probabilities, out of 255: they share a pixel
    among its allowed classes, and never overrule the label.
    """
    may_be = unpack(allowed, logits.shape[1])
    log_p = resize_like(logits.float(), may_be).log_softmax(1)
    p = log_p.exp()
    choices = may_be.sum(1, keepdim=True)
    labelled = (choices > 0).float()
    log_allowed = ((p * may_be).sum(1, keepdim=True) + 1e-8).log()
    per_pixel = -log_allowed
    if hints is not None:
        target = (hints.contiguous().float() + 0.25) * may_be
        target = target / target.sum(1, keepdim=True).clamp(min=1e-6)
        among_allowed = -(target * (log_p - log_allowed)).sum(1, keepdim=True)
        per_pixel = per_pixel + hint_weight * among_allowed * (choices > 1)
    if weights is not None:
        per_pixel = per_pixel * weights[:, None]
    loss = cross_entropy * (per_pixel * labelled).sum() / labelled.sum().clamp(min=1)
    if dice:
        positive = may_be * (choices == 1)
        decided = positive + (1 - may_be) * labelled
        truth = positive.sum((0, 2, 3))
        overlap = 2 * (p * positive).sum((0, 2, 3)) / ((p * decided).sum((0, 2, 3)) + truth + 1)
        present = (truth > 0).float()
        if dice_class is not None:
            present = present * (torch.arange(len(truth), device=truth.device) == dice_class)
        loss = loss + dice * ((1 - overlap) * present).sum() / present.sum().clamp(min=1)
    return loss
