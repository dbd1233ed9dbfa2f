"""Building blocks that the networks share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from askearth.models.card import Normalisation

_IMAGENET = Normalisation(mean=[0.485, 0.456, 0.406], std=[0.229, 0.224, 0.225])


def normalisation(bands: int, dates: int = 1) -> Normalisation:
    """ImageNet's statistics for three bands, and their average for any other number."""
    if bands == 3:
        return Normalisation(mean=_IMAGENET.mean * dates, std=_IMAGENET.std * dates)
    return Normalisation(mean=[0.449] * bands * dates, std=[0.226] * bands * dates)


class Normalise(nn.Module):
    """Turns 8-bit pixels into network input, so that an exported graph needs no preparation."""

    gain: Tensor
    bias: Tensor

    def __init__(self, statistics: Normalisation) -> None:
        super().__init__()
        self.statistics = statistics
        mean, std = (torch.tensor(v).view(1, -1, 1, 1) for v in (statistics.mean, statistics.std))
        self.register_buffer("gain", 1 / (255 * std), persistent=False)
        self.register_buffer("bias", -mean / std, persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return pixels.float() * self.gain + self.bias


def convolution(
    inputs: int, outputs: int, kernel: int = 3, *, stride: int = 1, separable: bool = False
) -> nn.Sequential:
    """Convolution, batch normalisation and ReLU; depthwise then pointwise if `separable`."""
    layers: list[nn.Module] = []
    if separable:
        layers.append(nn.Conv2d(inputs, inputs, kernel, stride, kernel // 2, 1, inputs, False))
        kernel = stride = 1
    layers.append(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False))
    return nn.Sequential(*layers, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def repeat_edges(module: nn.Module) -> None:
    """Make depthwise convolutions pad by repeating the edge, not with zeros.

    In a small crop every deep feature feels the zeros and the network comes to rely on them,
    so it fails in the middle of a large window, where there are none.
    """
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.padding_mode = "replicate"


def resize_like(features: Tensor, other: Tensor) -> Tensor:
    """Bilinear resampling to the height and width of `other`."""
    if not torch.compiler.is_exporting() and features.shape[-2:] == other.shape[-2:]:
        return features
    return functional.interpolate(features, other.shape[-2:], mode="bilinear")


def enlarge(features: Tensor, factor: int = 2) -> Tensor:
    """Bilinear enlargement by a whole factor."""
    return functional.interpolate(features, scale_factor=factor, mode="bilinear")
