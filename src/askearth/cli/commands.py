"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import io
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import askearth
from askearth.cli.options import (
    Bands,
    Gsd,
    IdField,
    Json,
    Layer,
    ModelFolder,
    Out,
    Overrides,
    Within,
)
from askearth.cli.terminal import complain, reporting
from askearth.errors import AskEarthError, ConfigError, RasterError, VectorError

if TYPE_CHECKING:
    from askearth.raster.vectors import Polygons

BAD_INPUT, REFUSED = 2, 3

app = typer.Typer(
    help=askearth.__doc__,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(askearth.__version__)
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _polygons(within: Path | None, layer: str | None, id_field: str | None) -> "Polygons | None":
    if within is None and (layer or id_field):
        raise ConfigError("--layer and --id describe a polygon file. Give it with --within.")
    return askearth.Polygons(within, layer, id_field) if within else None


def _print_json(content: object) -> None:
    from askearth.api.common import as_json

    print(as_json(content))


@app.command()
def demo(out: Out = Path("askearth-demo")) -> None:
    """Map a bundled image, ask it questions, and compare a bundled pair."""
    from askearth.api.demo import AERIAL_CREDIT, PAIR_CREDIT
    from askearth.cli import printing

    result = askearth.demo(out)
    print(AERIAL_CREDIT, printing.segmentation(result.landcover), "", sep="\n")
    print(*map(printing.answer, result.answers), sep="\n")
    print(
        f"Wrote the evidence to {out / 'answers'}.",
        "",
        PAIR_CREDIT,
        printing.change(result.change),
        sep="\n",
    )


@app.command()
def segment(
    scenes: Annotated[list[str], Argument(metavar="SCENE...", help="Images, or folders of tiles.")],
    out: Out,
    gsd: Gsd = None,
    model: ModelFolder = None,
    bands: Bands = None,
    within: Within = None,
    layer: Layer = None,
    id_field: IdField = None,
    native: Annotated[bool, Option("--native", help="Keep a grid finer than 0.25 m.")] = False,
    objects: Annotated[bool, Option("--objects", help="Also write objects.gpkg.")] = False,
    json: Json = False,
) -> None:
    """Map the land cover of each scene."""
    from askearth.cli import printing

    polygons, several = _polygons(within, layer, id_field), len(scenes) > 1
    stems = [Path(scene).resolve().stem for scene in scenes]
    (stem, times), *_ = Counter(stem.casefold() for stem in stems).most_common()
    if times > 1:
        raise ConfigError(
            f"{times} scenes are called {stem}, and would share {out / stem}. Rename them, or map "
            "them separately."
        )
    summaries = []
    for scene, stem in zip(scenes, stems, strict=True):
        try:
            result = askearth.segment(
                scene, out / stem if several else out, gsd_m=gsd, model=model, bands=bands,
                within=polygons, native=native, objects=objects,
            )  # fmt: skip
        except (RasterError, VectorError) as error:
            complain(error)
            continue
        summaries.append(result.summary)
        if not json:
            print(scene, printing.segmentation(result), sep="\n")
    if json and summaries:
        _print_json(summaries if several else summaries[0])
    if len(summaries) < len(scenes):
        raise typer.Exit(BAD_INPUT)


def _prompt() -> Iterator[str]:
    talking = sys.stdin.isatty()
    if talking:
        complain("Type a question, or quit.", "")
    while True:
        print("> " * talking, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("quit", "exit"):
            return
        if line.strip():
            yield line.strip()


@app.command()
def ask(
    scene: Annotated[
        str, Argument(metavar="SCENE", help="An image, a folder of tiles, or a class map.")
    ],
    questions: Annotated[
        list[str] | None, Argument(metavar="[QUESTION...]", help="With none, a prompt opens.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Write the evidence here.")
    ] = None,
    gsd: Gsd = None,
    model: ModelFolder = None,
    legend: Annotated[
        Path | None, Option(metavar="FILE", help="What a class map's values mean.")
    ] = None,
    bands: Bands = None,
    within: Within = None,
    layer: Layer = None,
    id_field: IdField = None,
    before: Annotated[
        str | None, Option(metavar="SCENE", help="An earlier date of the same place.")
    ] = None,
    file: Annotated[
        Path | None, Option("--questions", metavar="FILE", help="More questions, one a line.")
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the answers as CSV.")
    ] = None,
    rule: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A threshold, such as near_m=50.")
    ] = None,
    json: Json = False,
) -> None:
    """Answer questions about a scene."""
    from askearth.api.common import paths_among
    from askearth.cli import printing, question_files

    asked = [*(questions or []), *(question_files.read_questions(file) if file else [])]
    asker = askearth.Asker(
        scene, gsd_m=gsd, model=model, legend=legend, bands=bands, before=before,
        within=_polygons(within, layer, id_field),
        rules=dict(setting.partition("=")[::2] for setting in rule or []),
    )  # fmt: skip
    answers = []
    for question in asked or _prompt():
        answers.append(asker.ask(question))
        if not json:
            print(printing.answer(answers[-1]), flush=True)
    if csv:
        question_files.write_csv(csv, answers, paths_among(scene, before, legend, within, file))
    if out:
        asker.save(answers, out)
    if json:
        _print_json([item.to_dict() for item in answers])
    if any(item.method == "refused" for item in answers):
        raise typer.Exit(REFUSED)


@app.command()
def change(
    before: Annotated[
        str, Argument(metavar="BEFORE", help="An image, or a Landsat or Sentinel-2 download.")
    ],
    after: Annotated[str, Argument(metavar="AFTER", help="A later one of the same place.")],
    out: Out,
    gsd: Gsd = None,
    model: ModelFolder = None,
    bands: Bands = None,
    before_bands: Annotated[
        str | None, Option(metavar="R,G,B", help="Those of BEFORE, if they differ.")
    ] = None,
    within: Within = None,
    layer: Layer = None,
    id_field: IdField = None,
    min_patch: Annotated[
        float | None, Option(metavar="HA", help="The smallest patch. [default: 0.1, and 4 pixels]")
    ] = None,
    corpus: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A literature export to take keywords from.")
    ] = None,
    annotator: Annotated[
        Path | None, Option(metavar="DIR", help="A visual-semantic model folder.")
    ] = None,
    json: Json = False,
) -> None:
    """Find the forest lost between two dates, and describe it with keywords."""
    from askearth.cli import printing

    result = askearth.change(
        before, after, out, gsd_m=gsd, model=model, bands=bands, before_bands=before_bands,
        within=_polygons(within, layer, id_field), min_patch_ha=min_patch,
        corpus=corpus or (), annotator=annotator,
    )  # fmt: skip
    _print_json(result.summary) if json else print(printing.change(result))


@app.command()
def keywords(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Literature exports, or folders.")
    ],
    top: Annotated[int, Option(metavar="N", help="How many to list.")] = 25,
    json: Json = False,
) -> None:
    """List the keywords of a literature search."""
    from askearth.cli import printing

    found = askearth.keywords(*files, top=top)
    rows = ([word.keyword, f"{word.score:.3f}"] for word in found.keywords)
    _print_json(found.to_dict()) if json else print(printing.table(rows))


@app.command()
def train(
    config: Annotated[Path, Argument(metavar="CONFIG", help="A YAML file; see docs/training.md.")],
    out: Annotated[Path, Option("--out", "-o", metavar="MODEL", help="The model folder to write.")],
    overrides: Overrides = None,
) -> None:
    """Train a model. Run it again to resume."""
    from askearth.cli import printing

    scores = askearth.train(config, out, overrides or ()).card.scores
    if headline := [item for item in scores.items() if not isinstance(item[1], dict)]:
        print(printing.table(headline))
    print(f"Wrote {out}.")


@app.command()
def evaluate(
    model: Annotated[
        Path, Argument(metavar="MODEL", help="A model folder, or a bundled model's name.")
    ],
    data: Annotated[
        Path, Argument(metavar="DATA", help="A labelled folder, or a training config.")
    ],
    overrides: Overrides = None,
    json: Json = False,
) -> None:
    """Score a model on held-out data."""
    from askearth.cli import printing

    scores = askearth.evaluate(model, data, overrides or ())
    _print_json(scores.to_dict()) if json else print(printing.scores(scores))


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A legacy console may lack "²".
    try:
        with reporting():
            app(arguments, prog_name="askearth")
    except AskEarthError as error:
        complain(error)
        sys.exit(BAD_INPUT)
