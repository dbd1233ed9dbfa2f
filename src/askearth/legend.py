"""Legend files, which say what each value of a mask or class map stands for."""

from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, PositiveFloat, model_validator

from askearth.documents import Document, read_mapping, validate


class Label(Document):
    """One mask value: a name, and the classes that a pixel with this value may be."""

    name: str
    classes: list[str] = Field(min_length=1)
    colour: tuple[int, int, int] | None = Field(None, description="For masks drawn in colour")

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, value: Any) -> Any:
        value = {"name": value} if isinstance(value, str) else value
        if isinstance(value, dict) and isinstance(value.get("name"), str):
            return {"classes": [" ".join(value["name"].lower().split())], **value}
        return value


class Legend(Document):
    """Mask values and their meaning. Keys other than these are the publisher's and are ignored."""

    model_config = ConfigDict(extra="ignore")

    gsd_m: PositiveFloat | None = None
    unlabelled: int | None = None
    values: dict[int, Label] = Field(min_length=1, max_length=254)


def read_legend(path: Path) -> Legend:
    """Read a JSON or YAML legend, in full or as just `value: name` pairs."""
    content = read_mapping(path)
    return validate(Legend, content if "values" in content else {"values": content}, path)
