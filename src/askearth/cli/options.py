"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="The folder for the results.")]
Gsd = Annotated[
    float | None, Option(metavar="M", help="Metres a pixel, for an image with no georeferencing.")
]
ModelFolder = Annotated[
    Path | None,
    Option("--model", metavar="DIR", help="A model folder, in place of the bundled one."),
]
Bands = Annotated[
    str | None,
    Option(metavar="R,G,B", help="Band numbers from 1, such as 3,2,1. A fourth is near-infrared."),
]
Within = Annotated[
    Path | None, Option(metavar="FILE", help="Polygons to work inside, with a row for each.")
]
Layer = Annotated[str | None, Option(metavar="NAME", help="The layer of --within.")]
IdField = Annotated[
    str | None,
    Option("--id", metavar="FIELD", help="The field that names each polygon of --within."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overrides = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Override a config value, such as schedule.minutes=5."
    ),
]
