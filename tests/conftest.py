from types import SimpleNamespace

import pytest

from askearth.cli.commands import main
from askearth.corpus.encoder import sentence_encoder
from askearth.errors import ModelError


@pytest.fixture
def run(capsys):
    """The command line, in this process."""

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return call


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ASKEARTH_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def encoder():
    try:
        return sentence_encoder()
    except ModelError as error:
        pytest.skip(str(error))


@pytest.fixture
def corpus(tmp_path):
    """Twelve made papers on three subjects."""
    subjects = {
        "Deforestation in {}": (
            "Much deforestation is from cattle ranching. This study of cattle ranching shows it."
        ),
        "Rivers of {}": "Floods carry sediment down the river, and the forest shelters fish.",
        "Towns in {}": "Housing and roads spread as the population of each town grows.",
    }
    rows = [
        f'{title.format(place)},"{abstract} © 2020 Made Press.",2020,10.1234/{title[0]}{place}'
        for title, abstract in subjects.items()
        for place in ("Acre", "Borneo", "Congo", "Darien")
    ]
    path = tmp_path / "corpus.csv"
    path.write_text("\n".join(["Title,Abstract,Year,DOI", *rows]), "utf-8")
    return path
