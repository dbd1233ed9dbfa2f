from types import SimpleNamespace

import pytest

from askearth.cli.commands import main


@pytest.fixture
def run(capsys):
    """The command line, in this process."""

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return call
