"""Depthwise convolutions that repeat the edge, and train quickly on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _Depthwise(torch.autograd.Function):
    """oneDNN has no fast kernel gradient past 3 x 3, so it is taken as a forward convolution."""

    @staticmethod
    def forward(context: Any, values: Tensor, kernel: Tensor, stride: int) -> Tensor:
        context.save_for_backward(values, kernel)
        context.stride = stride
        return functional.conv2d(values, kernel, None, stride, groups=len(kernel))

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, Tensor, None]:
        (values, kernel), stride = context.saved_tensors, context.stride
        batch, channels, height, width = values.shape
        by_values = torch.ops.aten.convolution_backward(
            slope, values, kernel, None, [stride] * 2, [0, 0], [1, 1], False, [0, 0], channels,
            [True, False, False],
        )[0]  # fmt: skip
        planes = values.permute(2, 3, 0, 1).reshape(1, height, width, -1).permute(0, 3, 1, 2)
        filters = slope.reshape(batch * channels, 1, *slope.shape[2:])
        by_kernel = functional.conv2d(planes, filters, dilation=stride, groups=len(filters))
        return by_values, by_kernel.reshape(batch, *kernel.shape).sum(0), None


class _EdgeConvolution(nn.Conv2d):
    def forward(self, values: Tensor) -> Tensor:
        plain = self.bias is None and self.dilation == (1, 1) and self.groups == self.out_channels
        learning = values.requires_grad and not torch.compiler.is_exporting()
        if not (plain and learning and values.is_cpu):
            return super().forward(values)
        pad, stride = int(self.padding[0]), self.stride[0]
        # A last row or column that no window reaches would put oneDNN on its slow path.
        down, across = (
            pad - (n + 2 * pad - self.kernel_size[0]) % stride for n in values.shape[2:]
        )
        with torch.autocast("cpu", enabled=False):
            padded = functional.pad(values, (pad, across, pad, down), "replicate")
            result: Tensor = _Depthwise.apply(padded, self.weight.to(values.dtype), stride)
        return result


def repeat_edges(module: nn.Module) -> None:
    """Make depthwise convolutions pad by repeating the edge, not with zeros.

    In a small crop every deep feature feels the zeros and the network comes to rely on them,
    so it fails in the middle of a large window, where there are none.
    """
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.padding_mode = "replicate"
            if type(layer) is nn.Conv2d and layer.groups == layer.in_channels:
                layer.__class__ = _EdgeConvolution
