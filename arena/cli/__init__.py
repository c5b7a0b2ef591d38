"""The `arena` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import io
import sys
from typing import Annotated

import typer

from arena.cli import authors, catalogue, rate, solve, tournaments
from arena.errors import InputError, printable, refusing_lack_of_memory
from arena.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (tournaments.run, tournaments.verify, solve.solve, rate.rate, tournaments.evolve, tournaments.report):
    app.command()(_command)
app.command()(authors.replay)
app.command()(authors.check)
app.command("list")(catalogue.list_all)
app.command()(catalogue.explain)


@app.callback(invoke_without_command=True)
def _arena(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Game-theory tournaments, compared with Nash equilibria. Try: arena run"""
    if version:
        print(VERSION)
        raise typer.Exit


def main() -> None:
    """Bad input ends with one message and the exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with refusing_lack_of_memory():
            app(prog_name="arena")
    except InputError as error:
        print("error:", printable("\n".join([str(error), *getattr(error, "__notes__", ())])), file=sys.stderr)
        sys.exit(2)
