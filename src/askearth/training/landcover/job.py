"""One land-cover training run."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from askearth.classes import assign_codes
from askearth.datasets.landcover import held_out_examples
from askearth.evaluation.landcover import score_landcover
from askearth.evaluation.scores import Scores
from askearth.models.folder import Model
from askearth.raster.bands import RGB
from askearth.training.landcover.config import LandcoverConfig
from askearth.training.landcover.crops import Crops
from askearth.training.landcover.sources import amend, training_examples
from askearth.training.landcover.teacher import teach
from askearth.training.networks.pyramid import PyramidNetwork
from askearth.training.pixel_loss import partial_label_loss


def score_config(model: Model, config: LandcoverConfig) -> Scores | None:
    held_out = {
        name: [replace(example, legend=amend(example.legend, source)) for example in examples]
        for source in config.sources
        for name, examples in held_out_examples([config.data / source.path]).items()
    }
    return score_landcover(model, held_out) if held_out else None


class LandcoverJob:
    def __init__(self, config: LandcoverConfig, workspace: Path) -> None:
        self.config = config
        sources = [training_examples(s, config.data, config.classes) for s in config.sources]
        self.draw = Crops(config, sources)
        self.network = PyramidNetwork(config.network, len(config.classes))
        if config.teacher:
            self.draw.hints = teach(self.draw, config.teacher, workspace / "hints.safetensors")

    def loss(self, network: nn.Module, batch: dict[str, Tensor]) -> Tensor:
        config = self.config
        return partial_label_loss(
            network(batch["pixels"]),
            batch["allowed"],
            config.dice,
            batch.get("hints"),
            config.teacher.weight if config.teacher else 0.0,
        )

    def describe(self, folder: Path) -> dict[str, Any]:
        config = self.config
        return {
            "classes": assign_codes(config.classes),
            "scored_classes": config.scored_classes,
            "bands": list(RGB),
            "normalisation": self.network.normalise.statistics,
            "gsd_m": config.gsd_m,
            "gsd_range_m": config.gsd_range_m or (config.gsd_m / 100, config.gsd_m * 5),
            "network": config.network.model_dump(),
            "data": [source.credit(source.path) for source in config.sources],
        }
