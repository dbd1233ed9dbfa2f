"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

import askearth
from askearth.cli import options
from askearth.cli.terminal import complain, prompt, reporting
from askearth.errors import AskEarthError, ConfigError, RasterError, VectorError

BAD_INPUT, REFUSED = 2, 3


@click.group(help=askearth.__doc__, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(askearth.__version__)
def app() -> None:
    pass


def _print_json(content: object) -> None:
    from askearth.api.common import as_json

    print(as_json(content))


@app.command()
@options.out(default="askearth-demo")
def demo(out: Path) -> None:
    """Map a bundled image, ask it questions, and compare a pair."""
    from askearth.api.demo import AERIAL_CREDIT, PAIR_CREDIT
    from askearth.cli import printing

    result = askearth.demo(out)
    print(AERIAL_CREDIT, printing.segmentation(result.landcover), "", sep="\n")
    print(*map(printing.answer, result.answers), sep="\n")
    print(f"Wrote the evidence to {out / 'answers'}.\n")
    print(PAIR_CREDIT, printing.change(result.change), sep="\n")


@app.command()
@click.argument("scenes", nargs=-1, required=True, metavar="SCENE...")
@options.out(required=True)
@options.scene
@click.option("--native", is_flag=True, help="Keep a grid finer than 0.25 m.")
@click.option("--objects", is_flag=True, help="Also write objects.gpkg.")
@options.as_json
def segment(scenes: tuple[str, ...], out: Path, as_json: bool, **given: Any) -> None:
    """Map the land cover of each image or folder of tiles."""
    from askearth.cli import printing
    from askearth.raster.runs import each_scene
    from askearth.raster.urls import shown

    settings, several = options.twin_options(**given), len(scenes) > 1
    stems = [Path(shown(scene)).absolute().stem for scene in scenes]
    (stem, times), *_ = Counter(stem.casefold() for stem in stems).most_common()
    if times > 1:
        raise ConfigError(
            f"{times} scenes are called {stem}, and would share {out / stem}. "
            "Rename them, or map them separately."
        )

    def segment_one(number: int) -> askearth.Segmentation | AskEarthError:
        try:
            return askearth.segment(
                scenes[number], out / stems[number] if several else out, **settings
            )
        except (RasterError, VectorError) as error:
            return error

    summaries = []
    for number, result in each_scene(segment_one, len(scenes), settings.pop("scheduler")):
        if isinstance(result, AskEarthError):
            complain(result)
            continue
        summaries.append(result.summary)
        if not as_json:
            print(shown(scenes[number]), printing.segmentation(result), sep="\n")
    if as_json and summaries:
        _print_json(summaries if several else summaries[0])
    if len(summaries) < len(scenes):
        sys.exit(BAD_INPUT)


@app.command()
@click.argument("scene")
@click.argument("questions", nargs=-1, metavar="[QUESTION]...")
@options.out(help="Write the evidence here.")
@options.scene
@options.path("--legend", metavar="FILE", help="What a class map's values mean.")
@click.option("--before", metavar="SCENE", help="An earlier date of the same place.")
@options.path("--questions", "file", metavar="FILE", help="More questions, one a line.")
@options.path("--csv", metavar="FILE", help="Also write the answers as CSV.")
@click.option("--rule", multiple=True, metavar="NAME=VALUE", help="A threshold, such as near_m=50.")
@click.option(
    "--method",
    type=click.Choice(["auto", "measured", "learned"]),
    default="auto",
    help="By default, what can be measured is, and the rest is learned.",
)
@options.as_json
def ask(
    scene: str,
    questions: tuple[str, ...],
    out: Path | None,
    file: Path | None,
    csv: Path | None,
    rule: tuple[str, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Answer questions about an image or a class map.

    With no question, a prompt opens.
    """
    from askearth.api.common import paths_among
    from askearth.cli import printing, question_files

    asked = [*questions, *(question_files.read_questions(file) if file else [])]
    rules = dict(setting.partition("=")[::2] for setting in rule)
    asker = askearth.Asker(scene, rules=rules, **options.twin_options(**given))
    answers = []
    for question in asked or prompt():
        answers.append(asker.ask(question))
        if not as_json:
            print(printing.answer(answers[-1]), flush=True)
    if csv:
        inputs = paths_among(scene, file, given["before"], given["legend"], given["within"])
        question_files.write_csv(csv, answers, inputs)
    if out:
        asker.save(answers, out)
    if as_json:
        _print_json([item.to_dict() for item in answers])
    if any(item.method == "refused" for item in answers):
        sys.exit(REFUSED)


@app.command()
@click.argument("before")
@click.argument("after")
@options.out(required=True)
@options.scene
@click.option("--before-bands", metavar="R,G,B", help="Those of BEFORE, if they differ.")
@click.option(
    "--min-patch",
    "min_patch_ha",
    type=float,
    metavar="HA",
    help="The smallest patch; by default 0.1, and 4 pixels.",
)
@options.path("--corpus", multiple=True, metavar="FILE", help="A literature export for keywords.")
@options.path("--annotator", metavar="DIR", help="A visual-semantic model folder.")
@options.as_json
def change(as_json: bool, **given: Any) -> None:
    """Find the forest lost between two dates.

    Each is an image, a folder of tiles, or a Landsat or Sentinel-2 download.
    """
    from askearth.cli import printing

    result = askearth.change(**options.twin_options(**given))
    _print_json(result.summary) if as_json else print(printing.change(result))


@app.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--top", default=25, metavar="N", show_default=True, help="How many to list.")
@options.as_json
def keywords(files: tuple[str, ...], top: int, as_json: bool) -> None:
    """List the keywords of literature exports."""
    from askearth.cli import printing

    found = askearth.keywords(*files, top=top)
    rows = ([word.keyword, f"{word.score:.3f}"] for word in found.keywords)
    _print_json(found.to_dict()) if as_json else print(printing.table(rows))


@app.command()
@click.argument("config")
@options.out("MODEL", "The model folder to write.", required=True)
@options.path("--labels", metavar="FILE", help="Polygons to adapt the bundled model to.")
@options.path("--before", metavar="SCENE", help="With --labels: adapt the forest model.")
@options.overrides
def train(out: Path, **given: Any) -> None:
    """Train a model from a YAML config. Run it again to resume.

    With --labels, CONFIG is an image, and the bundled model is adapted to it.
    """
    from askearth.cli import printing
    from askearth.evaluation.scores import Scores

    scores = askearth.train(out=out, **given).card.scores
    if headline := {name: value for name, value in scores.items() if not isinstance(value, dict)}:
        tables = {name: scores[name] for name in ("held_out_iou",) if name in scores}
        print(printing.scores(Scores(headline, tables)))
    print(f"Wrote {out}.")


@app.command()
@click.argument("model")
@click.argument("data")
@options.out(help="Write each predicted answer, and an EarthVQA submission, here.")
@options.overrides
@options.as_json
def evaluate(as_json: bool, **given: Any) -> None:
    """Score a model on held-out data.

    MODEL is a folder or a bundled model's name. DATA is a labelled folder or a training config.
    """
    from askearth.cli import printing

    scores = askearth.evaluate(**given)
    _print_json(scores.to_dict()) if as_json else print(printing.scores(scores))


@app.command()
@click.argument("scenes", nargs=-1, metavar="[SCENE]...")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, metavar="N")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@options.reading
def serve(scenes: tuple[str, ...], **settings: Any) -> None:
    """Open a map page to look, ask and share.

    Two scenes of one place open as before and after. With none, the demo opens.
    """
    askearth.serve(*scenes, **settings)


def main(arguments: list[str] | None = None) -> None:
    # Searching the imported modules for garbage would take a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A legacy console may lack "²".
    try:
        with reporting():
            app(arguments, prog_name="askearth")
    except AskEarthError as error:
        complain(error)
        sys.exit(BAD_INPUT)
