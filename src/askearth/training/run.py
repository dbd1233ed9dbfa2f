"""One training run, from a config file to a model folder."""

import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate import PartialState

from askearth.documents import validate
from askearth.errors import ConfigError, OutputError
from askearth.evaluation.scores import Scores
from askearth.models.card import CARD_FILE, Card
from askearth.models.folder import Model, load_model
from askearth.staging import staged
from askearth.training.annotation import job as annotation
from askearth.training.annotation.config import AnnotationConfig
from askearth.training.change import job as change
from askearth.training.change.config import ChangeConfig
from askearth.training.config import Config, read_config
from askearth.training.export import export, write_card
from askearth.training.job import Job
from askearth.training.landcover import job as landcover
from askearth.training.landcover.config import LandcoverConfig
from askearth.training.loop import fit

log = logging.getLogger(__name__)


class _Task(NamedTuple):
    config: type[Config]
    job: Callable[[Any, Path], Job]
    score: Callable[[Model, Any], Scores | None]


_TASKS = {
    "landcover": _Task(LandcoverConfig, landcover.LandcoverJob, landcover.score_config),
    "annotation": _Task(AnnotationConfig, annotation.AnnotationJob, annotation.score_config),
    "change": _Task(ChangeConfig, change.ChangeJob, change.score_config),
}
_WORKSPACE = ".training"
_CHECKPOINT = "checkpoint.pt"


def load_config(path: Path, overrides: Sequence[str] = ()) -> Config:
    content = read_config(path, overrides)
    if str(content.get("task")) not in _TASKS:
        raise ConfigError(f"{path} must set task to one of {', '.join(_TASKS)}.")
    return validate(_TASKS[content["task"]].config, content, path)


def score_on_config(model: Model, path: Path, overrides: Sequence[str] = ()) -> Scores | None:
    """A model on the held-out data of a config, if it has any."""
    config = load_config(path, overrides)
    return _TASKS[config.task].score(load_model(model, config.task), config)  # type: ignore[arg-type]


def _claim_workspace(config: Config, out: Path) -> Path:
    """The folder for checkpoints. One left by a run with other settings is not touched."""
    workspace = out / _WORKSPACE
    record = workspace / "config.json"
    # A run may be resumed with another budget, or on other hardware.
    settings = config.model_dump_json(exclude={"schedule", "description", "terms", "limits"})
    try:
        if (workspace / _CHECKPOINT).exists() and record.read_text("utf-8") != settings:
            raise ConfigError(
                f"{out} holds an unfinished run with other settings. Resume it with its own "
                f"config, choose another output, or delete {workspace}."
            )
        if (out / CARD_FILE).exists():
            raise OutputError(f"{out} already holds a model. Choose another output, or delete it.")
        if workspace.exists() and not (workspace / _CHECKPOINT).exists():
            shutil.rmtree(workspace)
        workspace.mkdir(parents=True, exist_ok=True)
        record.write_text(settings, "utf-8")
    except OSError as cause:
        raise OutputError(f"Cannot write to {out}: {cause.strerror}.") from cause
    return workspace


def run(path: Path, out: Path, overrides: Sequence[str] = ()) -> Model:
    config = load_config(path, overrides)
    logging.getLogger("timm").setLevel(logging.ERROR)  # It warns of the unused classifier.
    processes, workspace, existed = PartialState(), out / _WORKSPACE, out.exists()
    if processes.is_main_process:
        _claim_workspace(config, out)
    try:
        torch.manual_seed(config.seed)
        with processes.main_process_first():
            job = _TASKS[config.task].job(config, workspace)
        checkpoint = workspace / _CHECKPOINT
        progress = fit(job.network, job.draw, job.loss, config.schedule, config.seed, checkpoint)
    except BaseException:
        if processes.is_main_process and not (workspace / _CHECKPOINT).exists():
            shutil.rmtree(workspace if existed else out)
        raise
    if PartialState().is_main_process:
        training = {"seed": config.seed, "steps": progress.steps}
        training |= {"batch_size": config.schedule.batch_size, "seconds": round(progress.seconds)}
        _save(job, config, training, out)
        shutil.rmtree(workspace)
    PartialState().wait_for_everyone()
    return Model(out)


def _save(job: Job, config: Config, training: dict[str, Any], out: Path) -> None:
    log.info("Exporting to ONNX.")
    rng = np.random.default_rng(config.seed)
    example = torch.from_numpy(np.stack([job.draw(rng)["pixels"] for _ in range(2)]))
    shared = config.model_dump(include={"name", "task", "description", "terms", "limits"})
    with staged(out) as stage:
        card = Card(**shared, **job.describe(stage), training=training)
        model = export(job.network, card, example.contiguous(), stage)
        if scores := _TASKS[config.task].score(model, config):
            write_card(model.card.model_copy(update={"scores": scores.to_dict()}), stage)
