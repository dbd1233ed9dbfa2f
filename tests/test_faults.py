"""Bad input gets one message and exit 2, and nothing is lost."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from made import photo, write

import askearth
from askearth.models.folder import BUNDLED
from askearth.raster.grid import Grid
from askearth.raster.writing import map_writer


@pytest.fixture
def image(tmp_path):
    return write(tmp_path / "in" / "image.tif", photo())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("command", ["segment", "ask", "change"])
@pytest.mark.parametrize(
    "name",
    ["missing.tif", "empty.tif", "text.tif", "cut.tif", "cut.png", "cut.jpg", "cut.tar", "folder"],
)
def test_unreadable_input(run, tmp_path, command, name):
    path = tmp_path / name
    if name.startswith("cut") and name != "cut.tar":
        whole = write(path, photo(), crs=None).read_bytes()
        path.write_bytes(whole[: len(whole) // 2])
    elif name == "folder":
        path.mkdir()
    elif name != "missing.tif":
        path.write_text("" if name == "empty.tif" else "not an image")
    extra = {"segment": [], "ask": ["Is there water?"], "change": [path]}[command]
    result = run(command, path, *extra, "-o", tmp_path / "new" / "out")
    assert (result.code, result.out) == (2, "")
    assert name in result.err
    assert result.err.count("\n") == 1
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("damage", ["graph", "card", "no graph", "newer"])
def test_a_damaged_model(run, tmp_path, image, damage):
    model = shutil.copytree(BUNDLED / "landcover-small", tmp_path / "model")
    assert run("segment", image, "-o", tmp_path / "first", "--model", model).code == 0
    card = json.loads((model / "card.json").read_text())
    if damage == "no graph":
        (model / "model.onnx").unlink()
    elif damage == "newer":
        (model / "card.json").write_text(json.dumps(card | {"format_version": 99}))
    else:
        (model / {"graph": "model.onnx", "card": "card.json"}[damage]).write_text("{")
    result = run("segment", image, "-o", tmp_path / "out", "--model", model)
    assert result.code == 2
    assert str(model) in result.err
    assert not (tmp_path / "out").exists()


def test_one_bad_file_in_a_batch_does_not_stop_the_rest(run, tmp_path, image):
    other = shutil.copy(image, tmp_path / "снимок 森 é.tif")
    result = run(
        "segment",
        image,
        tmp_path / "gone.tif",
        other,
        "-o",
        tmp_path / "мои карты",
        "--objects",
        "--json",
    )
    assert result.code == 2
    assert "gone.tif" in result.err
    assert len(json.loads(result.out)) == 2
    assert sorted(p.parent.name for p in tmp_path.glob("мои карты/*/objects.gpkg")) == [
        "image",
        "снимок 森 é",
    ]


def test_scenes_with_one_name_do_not_overwrite_each_other(run, tmp_path, image):
    result = run("segment", image, shutil.copy(image, tmp_path), "-o", tmp_path / "out")
    assert result.code == 2
    assert not (tmp_path / "out").exists()


def test_an_output_never_overwrites_an_input(run, tmp_path, image):
    source = shutil.copy(image, tmp_path / "landcover.tif")
    for arguments in (
        ["segment", source, "-o", tmp_path],
        ["segment", image.parent, "-o", image.parent],
        ["ask", source, "Is there water?", "--csv", source],
    ):
        result = run(*arguments)
        assert result.code == 2
        assert "would change the input" in result.err
    assert source.read_bytes() == image.read_bytes()
    assert list(image.parent.iterdir()) == [image]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
@pytest.mark.parametrize(
    ("sabotage", "code"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))", 2),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (60000, 60000))", 2),
        ("common.write_json = lambda *_: os.kill(os.getpid(), 9)", -9),
    ],
)
def test_a_full_disk_or_a_kill_leaves_earlier_results(tmp_path, image, sabotage, code):
    out = askearth.segment(image, tmp_path / "out").folder
    earlier = contents(out)
    larger = write(tmp_path / "larger.tif", photo(500))
    script = (
        "import os, resource, sys; from askearth.api import common; from askearth.cli.commands "
        "import main; "
        f"{sabotage}; main(sys.argv[1:])"
    )
    result = subprocess.run(
        [sys.executable, "-B", "-c", script, "segment", larger, "-o", out],
        capture_output=True,
        text=True,
    )
    assert result.returncode == code
    assert "Traceback" not in result.stderr
    assert contents(out) == earlier


def test_a_scene_past_the_limit_is_refused_at_once(run, tmp_path):
    path = tmp_path / "huge.vrt"
    path.write_text(
        '<VRTDataset rasterXSize="2000000" rasterYSize="2000000">'
        '<VRTRasterBand dataType="Byte" band="1"/></VRTDataset>'
    )
    result = run("segment", path, "-o", tmp_path / "out")
    assert result.code == 2
    assert "limit" in result.err


def test_a_blank_image_is_an_error_and_not_a_lake(run, tmp_path):
    result = run("segment", write(tmp_path / "a.tif", photo() * 0), "-o", tmp_path / "out")
    assert result.code == 2
    assert "no ground" in result.err


@pytest.mark.parametrize("gsd", ["0", "-1", "nan", "inf"])
def test_an_impossible_pixel_size(run, image, gsd):
    assert run("ask", image, "Is there water?", "--gsd", gsd).code == 2


def test_files_are_closed_after_each_scene(image):
    process = pytest.importorskip("psutil").Process()
    earlier = {file.path for file in process.open_files()}
    for _ in range(5):
        askearth.ask(image, "How many buildings?")
    left = {file.path for file in process.open_files()} - earlier
    assert [path for path in left if path.endswith(".tif")] == []


def test_the_runtime_keeps_no_telemetry(image, tmp_path):
    (home := tmp_path / "home").mkdir()
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-m", "askearth", "ask", image, "How many buildings?"]
    subprocess.run(command, check=True, env=inherited | {"HOME": str(home)})
    assert list(home.iterdir()) == []


def test_results_in_one_folder_neither_clash_nor_go_stale(run, image, tmp_path):
    out = askearth.segment(image, tmp_path / "out", objects=True).folder
    summary = (out / "summary.json").read_bytes()
    run("ask", out / "landcover.tif", "Any water?", "Any roads?", "-o", out)
    run("ask", out / "landcover.tif", "What is the land cover?", "-o", out)
    assert run("change", image, image, "-o", out).code == 2
    assert (out / "summary.json").read_bytes() == summary
    askearth.segment(image, out)
    assert set(contents(out)) == {
        "landcover.tif",
        "summary.json",
        "preview.png",
        "answers.json",
        "report.html",
        "answer-1.png",
    }


@pytest.mark.parametrize("side", [300, 50_000])
def test_a_map_that_could_pass_four_gigabytes_is_a_bigtiff(tmp_path, side):
    with map_writer(tmp_path / "a.tif", Grid(side, side), 0, {1: (1, 2, 3)}, {}) as dataset:
        dataset.write(photo()[0], 1, window=((side - 256, side), (side - 256, side)))
    assert (tmp_path / "a.tif").read_bytes()[:3] == (b"II+" if side > 300 else b"II*")
