"""Whole runs on tiny made data."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import shapely
import torch
import yaml
from gensim.models import FastText, fasttext
from made import cleared, forest_with_fields, metres, on_map, polygon_file, write

import askearth
from askearth.corpus.encoder import unit
from askearth.errors import ConfigError, ModelError, OutputError
from askearth.evaluation.retrieval import average_precision
from askearth.training.annotation import words
from askearth.training.change.crops import split_source
from askearth.training.change.job import made_pairs
from askearth.training.change.made_pairs import BIT
from askearth.training.config import Schedule
from askearth.training.loop import fit
from askearth.training.run import load_config

CONFIGS = Path(__file__).parents[2] / "configs"
ENCODER = "mobilenetv4_conv_small_050"
COLOURS = np.array([[30, 110, 40], [30, 60, 200], [200, 60, 200]])


def save_config(folder, **content):
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump({"name": "tiny", **content}), encoding="utf-16")
    return path


@pytest.fixture
def landcover(tmp_path):
    """Two sources that differ in resolution and legend; one does not tell forest from panels."""
    rng = np.random.default_rng(0)
    legends = {
        "fine": {"gsd_m": 0.25, "values": {0: "forest", 1: "water", 2: "solar panel"}},
        "coarse": {
            "gsd_m": 1,
            "values": {5: "water", 9: {"name": "dry", "classes": ["forest", "solar panel"]}},
        },
    }
    for name, legend in legends.items():
        block = round(16 / legend["gsd_m"])
        for split, number in (("train", 0), ("train", 1), ("train", 2), ("val", 0)):
            cover = np.kron(rng.integers(0, 3, (4, 4)), np.ones((block, block), int))
            mask = cover if name == "fine" else np.where(cover == 1, 5, 9)
            write(
                tmp_path / name / split / f"images/{number}.png",
                COLOURS[cover].transpose(2, 0, 1).astype("uint8"),
                crs=None,
            )
            write(tmp_path / name / split / f"masks/{number}.png", mask.astype("uint8"), crs=None)
        (tmp_path / name / "legend.json").write_text(json.dumps(legend))
    return save_config(
        tmp_path,
        task="landcover",
        classes=["forest", "water", "solar panel"],
        gsd_m=0.5,
        crop=64,
        network={"encoder": ENCODER, "pretrained": False, "width": 16},
        schedule={"steps": 100, "batch_size": 8, "learning_rate": 0.01},
        sources=[{"path": name, "terms": "made"} for name in legends],
    )


def test_answers_from_folders_of_labelled_images(landcover, tmp_path):
    for colour, folder in zip(COLOURS, ("wood", "lake", "panels"), strict=True):
        for split, number in itertools.product(("train", "val"), range(3)):
            pixels = np.broadcast_to(colour[:, None, None] + number, (3, 96, 96))
            path = tmp_path / "scenes" / split / folder / f"{number}.png"
            write(path, pixels.astype("uint8"), crs=None)
    answers = {
        "path": "scenes",
        "image_px": 64,
        "network": {"width": 16, "heads": 2, "blocks": 1, "feed_forward": 16, "dropout": 0},
        "schedule": {"steps": 60, "batch_size": 4, "learning_rate": 0.01, "encoder_rate": 0.1},
        "scenes": {"gsd_m": 0.5, "things": [{"names": ["a marina"], "folders": ["lake"]}]},
    }
    settings = ["schedule.steps=40", f"answers={json.dumps(answers)}"]
    model = askearth.train(landcover, tmp_path / "model", settings)
    assert model.card.scores["presence_chips"] == 1
    for folder, there in (("lake", True), ("wood", False)):
        image = tmp_path / "scenes/val" / folder / "0.png"
        (answer,) = askearth.ask(image, "Are there any marinas?", model=model, gsd_m=0.5)
        assert (answer.value, answer.method) == (there, "learned")


def test_land_cover_from_config_to_answers(run, landcover, tmp_path):
    model = tmp_path / "model"
    assert run("train", landcover, "-o", model).code == 0
    assert sorted(path.name for path in model.iterdir()) == [
        "card.json",
        "model.onnx",
        "weights.safetensors",
    ]
    assert b"site-packages" not in (model / "model.onnx").read_bytes()
    scores = json.loads(run("evaluate", model, tmp_path, "--json").out)
    assert scores["miou"] > 0.75
    assert (
        scores
        == askearth.load_model(model).card.scores
        == askearth.evaluate(model, landcover).to_dict()
    )
    image = tmp_path / "fine/val/images/0.png"
    assert (
        askearth.ask(image, "Are there any solar panels?", model=model, gsd_m=0.25)[0].value is True
    )
    with pytest.raises(OutputError, match="already holds a model"):
        askearth.train(landcover, model)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("schedule.stepz=3", "schedule.stepz"),
        ("crop=100", "multiple of 32"),
        ("network.encoder=nonsense", "nonsense"),
        ("sources.0.path=nowhere", "nowhere"),
        ("sources.0.relabel={0: [forrest]}", "forrest"),
        ("task=other", "task"),
        ("seed", "--set"),
    ],
)
def test_a_wrong_config_is_named_and_leaves_nothing(run, landcover, tmp_path, override, message):
    result = run("train", landcover, "-o", tmp_path / "model", "--set", override)
    assert result.code == 2
    assert message in result.err
    assert not (tmp_path / "model").exists()


def test_a_checkpoint_of_other_settings_is_kept(landcover, tmp_path):
    workspace = tmp_path / "model/.training"
    workspace.mkdir(parents=True)
    for name in ("checkpoint.pt", "config.json"):
        (workspace / name).write_text("{}")
    with pytest.raises(ConfigError, match="unfinished run"):
        askearth.train(landcover, tmp_path / "model")
    assert (workspace / "checkpoint.pt").exists()


def fit_line(schedule, checkpoint=None, die_at=None):
    torch.manual_seed(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(3, 8), torch.nn.Dropout(0.3), torch.nn.Linear(8, 1)
    )
    calls = []

    def loss(model, batch):
        calls.append(1)
        if len(calls) == die_at:
            raise KeyboardInterrupt
        return (model(batch["x"])[:, 0] - batch["x"].sum(1)).square().mean()

    progress = fit(
        network, lambda rng: {"x": rng.random(3, np.float32)}, loss, schedule, 1, checkpoint
    )
    return network[0].weight, progress, len(calls)


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    schedule = Schedule(steps=10, accumulate=2, learning_rate=0.1, checkpoint_minutes=0)
    with pytest.raises(KeyboardInterrupt):
        fit_line(schedule, tmp_path / "c.pt", die_at=14)
    resumed, _, calls = fit_line(schedule, tmp_path / "c.pt")
    assert calls == 8
    assert torch.equal(resumed, fit_line(schedule)[0])


def test_a_wall_clock_budget_ends_a_run_in_mixed_precision():
    weights, progress, _ = fit_line(Schedule(steps=10**9, minutes=0.002, precision="bf16"))
    assert progress.seconds >= 0.12
    assert progress.steps < 10**6
    assert weights.dtype == torch.float32


def test_change_from_two_scenes_and_polygons(tmp_path):
    boxes = [(top + 10, left + 20, 25, 30) for top in (0, 64, 128) for left in (0, 64, 128)]
    scene = forest_with_fields() // 2
    for name, values in (("a", scene), ("b", cleared(scene, *boxes))):
        write(tmp_path / f"{name}.tif", values[[0, 1, 2, 0, 1]].astype("int16") * 30, metres(30))
    shapes = [shapely.box(30 * x, 30 * y, 30 * (x + w), 30 * (y + h)) for y, x, h, w in boxes]
    polygon_file(tmp_path / "loss.geojson", dict(enumerate(map(on_map, shapes))))
    path = save_config(
        tmp_path,
        task="change",
        rgb=False,
        crop=64,
        network={"encoder": f"tu-{ENCODER}", "decoder": [16, 16, 16]},
        schedule={"steps": 60, "batch_size": 4, "learning_rate": 0.01},
        sources=[{"before": "a.tif", "after": "b.tif", "labels": "loss.geojson", "block": 64}],
    )
    config = load_config(path)
    train, test = (
        {example.name for example in part} for part in split_source(config.sources[0], config)
    )
    assert (len(train), len(test), train & test) == (7, 2, set())
    model = askearth.train(path, tmp_path / "model")
    assert model.card.scores["f1"] > 0.85
    result = askearth.change(tmp_path / "a.tif", tmp_path / "b.tif", model=model)
    assert result.changed_m2 == pytest.approx(9 * 750 * 900, rel=0.2)
    assert result.forest_before_m2 is None


def test_made_pairs_lose_forest_only_when_asked(tmp_path):
    image = cleared(forest_with_fields(size=256), (128, 0, 128, 128))
    write(tmp_path / "train/images/a.tif", image)
    write(tmp_path / "train/masks/a.png", (image[0] < 60).astype("uint8"), crs=None)
    path = save_config(
        tmp_path, task="change", schedule={"steps": 1}, single_dates=[{"path": ".", "forest": [1]}]
    )
    draw = made_pairs(load_config(path), 64, held_out=False)
    lost = {
        loss: sum(
            (draw(np.random.default_rng(seed), loss)["allowed"] == BIT[1]).any()
            for seed in range(30)
        )
        for loss in (True, False)
    }
    assert lost[True] > 15
    assert lost[False] == 0


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_committed_configs_are_valid(path):
    assert load_config(path).name == path.stem


@pytest.fixture
def annotation(tmp_path, corpus):
    for split, count in (("train", 6), ("test", 2)):
        for number in range(count):
            scene, label = forest_with_fields(number + count, 64), np.zeros((64, 64), "uint8")
            label[20:50, 10:40] = 255 * (number % 2)
            for folder, values in (("A", scene), ("B", scene + label // 4), ("label", label)):
                write(tmp_path / split / folder / f"{number}.png", values, crs=None)
    return save_config(
        tmp_path,
        task="annotation",
        crop=64,
        network={"encoder": f"tu-{ENCODER}"},
        schedule={"steps": 80, "batch_size": 8, "learning_rate": 0.003},
        words={"vectors": "fasttext", "corpus": [corpus.name], "top": 10},
        sources=[{"path": "."}],
    )


def test_a_visual_semantic_model_on_labelled_pairs(encoder, annotation, corpus, tmp_path):
    model = askearth.train(annotation, tmp_path / "model")
    recall = model.card.scores["recall"]
    assert recall["model"]["R@1"] > 0.8
    assert recall["image-blind"]["R@1"] == 0.5
    dates = [tmp_path / "test" / folder / "1.png" for folder in "AB"]
    found = {word.keyword for word in askearth.change(*dates, annotator=model).keywords}
    assert len(found & set(model.card.keywords)) == 8
    with pytest.raises(ModelError, match="other word vectors"):
        askearth.change(*dates, annotator=model, corpus=corpus)


@pytest.mark.parametrize("suffix", ["bin", "vec"])
def test_pretrained_fasttext_files(annotation, tmp_path, suffix):
    trained = FastText([["forest", "loss"]] * 9, vector_size=8, bucket=50, min_count=1)
    fasttext.save_facebook_model(trained, str(tmp_path / "words.bin"))
    trained.wv.save_word2vec_format(str(tmp_path / "words.vec"))
    config = load_config(annotation, ["words.vectors=fasttext-file", f"words.file=words.{suffix}"])
    expected = unit(trained.wv["forest"] + trained.wv["loss"])
    assert words.embed(config, ["forest loss"])[0] == pytest.approx(expected, abs=1e-5)


def test_average_precision_by_hand():
    found = average_precision(np.array([0.9, 0.8, 0.7]), np.array([True, False, True]))
    assert found == pytest.approx((1 + 2 / 3) / 2, abs=1e-4)
