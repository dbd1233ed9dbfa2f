"""`train` and `evaluate`."""

from collections.abc import Sequence
from pathlib import Path

from askearth.api.common import PathInput
from askearth.changes.pair import wants_rgb
from askearth.datasets.files import held_out
from askearth.datasets.landcover import held_out_examples
from askearth.datasets.pairs import folder_pairs
from askearth.errors import ConfigError, needs_extra
from askearth.evaluation.change import score_change
from askearth.evaluation.landcover import score_landcover
from askearth.evaluation.scores import Scores
from askearth.models.folder import Model, ModelInput, load_model
from askearth.raster.tiling import gdal_session


def train(config: PathInput, out: PathInput, overrides: Sequence[str] = ()) -> Model:
    """Train the model that a config file describes, into the folder `out`.

    An interrupted run resumes when it is called again. Each override is `key.subkey=value`.
    """
    with needs_extra("train"), gdal_session():
        from askearth.training.run import run

        return run(Path(config), Path(out), overrides)


def evaluate(model: ModelInput, data: PathInput, overrides: Sequence[str] = ()) -> Scores:
    """Score a model on a labelled folder, or on the held-out data of a training config."""
    loaded, path = load_model(model), Path(data)
    if not path.exists():
        raise ConfigError(f"{path} does not exist. Give a labelled folder or a training config.")
    with gdal_session():
        if path.is_file():
            with needs_extra("train"):
                from askearth.training.run import score_on_config
            scores = score_on_config(loaded, path, overrides)
        elif loaded.card.task == "landcover":
            sources = held_out_examples([path]) or held_out_examples(sorted(path.iterdir()))
            scores = score_landcover(loaded, sources) if sources else None
        else:
            folder = held_out(path, "label") if loaded.card.task == "change" else None
            scores = (
                score_change(loaded, folder_pairs(folder, wants_rgb(loaded.card)))
                if folder
                else None
            )
    if scores is None:
        raise ConfigError(
            f"{path} has no held-out data for a {loaded.card.task} model. Land cover needs "
            "legend.json and val/{images,masks}; change needs test/{A,B,label}; an "
            "annotator needs its config."
        )
    return scores
