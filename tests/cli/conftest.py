import shlex
import sys

import pytest

from arena.cli import main


@pytest.fixture
def arena(capsys, monkeypatch, tmp_path):
    """Runs a command line, and gives its exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["arena", *shlex.split(line)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run
