"""The commands' contracts."""

import csv
import io
import json
import re
import subprocess
import sys

import pyogrio
import pytest
import shapely
from made import LEGEND, class_map, on_map, photo, polygon_file, write
from PIL import Image

import askearth
from askearth.api.demo import AERIAL, AFTER, BEFORE, SAMPLES
from askearth.models.folder import BUNDLED


def test_the_demo_runs_without_torch(tmp_path):
    script = (
        "import sys; sys.modules['torch'] = None; from askearth.cli.commands import main; main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, "demo"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "SIMULATED" in result.stdout
    assert Image.open(tmp_path / "askearth-demo/landcover/preview.png").width > 1000
    assert json.loads((tmp_path / "askearth-demo/change/summary.json").read_text())["patches"] == 3
    result = subprocess.run(
        [sys.executable, "-c", script, "train", "a.yaml", "-o", "m"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert '".[train]"' in result.stderr


def test_what_ships_is_small():
    for folder, megabytes in ((BUNDLED, 50), (SAMPLES, 3)):
        assert sum(path.stat().st_size for path in folder.rglob("*.*")) < megabytes * 1e6


def test_the_bundled_model_sees_a_leafy_town():
    shares = {name: cover.share_percent for name, cover in askearth.segment(AERIAL).classes.items()}
    assert 20 < shares["forest"] < 55
    assert min(shares["building"], shares["road"], shares["grass"]) > 4
    assert shares["water"] < 2
    assert sum(shares.values()) == pytest.approx(100)


def test_segment_writes_its_summary(run, tmp_path):
    result = run("segment", AERIAL, "-o", tmp_path, "--json", "--objects")
    summary = json.loads(result.out)
    assert summary == json.loads((tmp_path / "summary.json").read_text())
    assert {"format_version", "inputs", "settings"} <= set(summary)
    assert set(summary["model"]) == {"name", "hash", "terms", "limits"}
    layer = pyogrio.raw.read(tmp_path / "objects.gpkg", layer="building")
    assert layer[3][0].sum() == pytest.approx(summary["classes"]["building"]["area_m2"], rel=0.01)


def test_segment_within_polygons(tmp_path):
    zones = {
        "west": on_map(shapely.box(0, 0, 40, 100)),
        "edge": on_map(shapely.box(108, 0, 148, 50)),
    }
    result = askearth.segment(
        write(tmp_path / "a.tif", photo()), within=polygon_file(tmp_path / "z.geojson", zones)
    )
    assert result.observed_m2 == pytest.approx(5000, rel=2e-3)
    assert (result.read() > 0).sum() == 20_000
    assert [(row["id"], row["observed_percent"]) for row in result.summary["rows"]] == [
        ("west", 100),
        ("edge", 50),
    ]


def test_an_image_and_its_map_give_the_same_answers():
    questions = ["How many buildings?", "How much forest?", "How long are the roads?"]
    assert askearth.ask(AERIAL, *questions) == askearth.ask(askearth.segment(AERIAL), *questions)


def test_ask_json_and_exit_codes(run):
    result = run(
        "ask",
        AERIAL,
        "Is there forest?",
        "Is there a playground?",
        "What is the area of roads in acres?",
        "--json",
    )
    forest, playground, roads = json.loads(result.out)
    assert result.code == 3
    assert (forest["value"], forest["method"], forest["understood"]) == (
        True,
        "measured",
        "Is there any forest?",
    )
    assert (playground["value"], playground["method"]) == (None, "refused")
    assert "playgrounds" in playground["answer"]
    assert roads["unit"] == "m²"
    assert f"{roads['value'] / 4046.856:.3g} acres" in roads["answer"]


def test_without_a_scale_counts_and_shares_work_and_metres_are_refused(caplog):
    questions = [
        "How many buildings?",
        "What share is forest?",
        "How much forest?",
        "Any buildings near trees?",
    ]
    answers = askearth.ask(photo(), *questions)
    assert [a.method for a in answers] == ["measured", "measured", "refused", "refused"]
    assert "--gsd" in answers[2].answer
    assert "assumed" in caplog.text
    assert askearth.ask(askearth.segment(photo()), questions[2])[0].method == "refused"
    assert askearth.ask(askearth.segment(photo(), gsd_m=0.5), questions[2])[0].value > 0


@pytest.fixture
def ask_map(run, tmp_path):
    path = class_map(
        tmp_path / "map.tif", [("building", shapely.box(x, 10, x + 10, 20)) for x in (10, 50, 300)]
    )
    (tmp_path / "legend.json").write_text(json.dumps(LEGEND))
    return lambda *arguments: run("ask", path, "--legend", tmp_path / "legend.json", *arguments)


def test_evidence_is_written_with_a_picture(ask_map, tmp_path):
    assert (
        ask_map(
            "How many buildings are in the west?", "Is there water?", "-o", tmp_path / "out"
        ).code
        == 0
    )
    _, _, shapes, _ = pyogrio.raw.read(tmp_path / "out/evidence.gpkg", layer="answer_1")
    expected = on_map(shapely.union(shapely.box(10, 10, 20, 20), shapely.box(50, 10, 60, 20)))
    assert shapely.hausdorff_distance(shapely.union_all(shapely.from_wkb(shapes)), expected) < 0.01
    assert (tmp_path / "out/answer-2.png").exists()


def test_the_prompt(ask_map, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("how many houses\n\nquit\nis there water\n"))
    result = ask_map()
    assert "There are 3 buildings." in result.out
    assert "water" not in result.out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.txt", "\ufeff# mine\r\nHow many buildings?\r\n\r\n=1+1, please\r\n"),
        ("q.csv", "Survey;\r\nid;Question\r\n1;How many buildings?\r\n2;=1+1, please\r\n;\r\n"),
        ("q.csv", 'How many buildings?\n"=1+1, please"\n'),
    ],
)
def test_questions_from_a_file_to_a_spreadsheet(ask_map, tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert ask_map("--questions", tmp_path / name, "--csv", tmp_path / "a.csv").code == 3
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["question"], row["value"]) for row in csv.DictReader(file)]
    assert rows == [("How many buildings?", "3"), ("'=1+1, please", "")]


def test_a_rule_can_be_set(ask_map):
    question = "How many buildings are near another building?"
    assert "are 2 " in ask_map(question).out
    assert "are 3 " in ask_map(question, "--rule", "near_m=250").out
    assert ask_map(question, "--rule", "nearness=250").code == 2


def test_reports_stand_alone_and_keep_text_as_text(tmp_path):
    image = write(tmp_path / "a&b.tif", photo())
    within = polygon_file(tmp_path / "z.geojson", {"<script>x": on_map(shapely.box(0, 0, 40, 100))})
    askearth.segment(image, tmp_path / "one", within=within)
    answers = askearth.ask(image, "Any forest?", "<script>y", within=within, out=tmp_path / "two")
    askearth.change(BEFORE, AFTER, tmp_path / "three")
    reports = [
        (tmp_path / name / "report.html").read_text("utf-8") for name in ("one", "two", "three")
    ]
    for report in reports:
        assert "non-commercial" in report
        assert set(re.findall(r'(?:src|href)="(.{5})', report)) == {"data:"}
        assert "<script" not in report
        assert str(tmp_path) not in report
    assert "&lt;script&gt;x" in reports[0]
    assert "deforestation" in reports[2]
    assert "&lt;script&gt;y" in answers[1]._repr_html_()
