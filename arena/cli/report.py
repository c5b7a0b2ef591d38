"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import output


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run that was stored with --out.")],
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: DIR/report.html.")] = None,
) -> None:
    """Write the HTML report of a stored run."""
    from arena.api import load

    path = load(folder).report(to or folder / "report.html")
    output.say([str(path)])
