"""Planet's Amazon chips and their tags."""

import csv
import zlib
from pathlib import Path

from askearth.errors import ConfigError
from askearth.raster.source import list_images

LABELS_FILE = "labels.csv"
_HELD_OUT_ONE_IN = 5


def tagged_chips(root: Path, *, held_out: bool) -> dict[Path, frozenset[str]]:
    """The set has no split of its own, so a hash of each name holds a fifth out."""
    images = {path.stem: path for path in list_images(root / "images")}
    try:
        with (root / LABELS_FILE).open(encoding="utf-8-sig", newline="") as file:
            rows = [(row["image_name"], row["tags"] or "") for row in csv.DictReader(file)]
    except (OSError, KeyError, UnicodeError) as cause:
        raise ConfigError(
            f"{root / LABELS_FILE} cannot be read ({cause}). It needs the columns image_name and "
            "tags, in UTF-8."
        ) from cause
    return {
        images[name]: frozenset(tags.split())
        for name, tags in rows
        if name in images and (zlib.crc32(name.encode()) % _HELD_OUT_ONE_IN == 0) == held_out
    }
