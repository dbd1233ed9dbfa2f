"""What the training run needs to know about a task."""

from pathlib import Path
from typing import Any, Protocol

from torch import Tensor, nn

from askearth.training.loop import Draw


class Job(Protocol):
    @property
    def network(self) -> nn.Module: ...

    @property
    def draw(self) -> Draw:
        """Makes one sample, whose `pixels` are the network's input."""

    def loss(self, network: nn.Module, batch: dict[str, Tensor]) -> Tensor: ...

    def describe(self, folder: Path) -> dict[str, Any]:
        """The task's entries for the card. Files of its own go in `folder`."""
