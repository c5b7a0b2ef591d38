"""The `arena` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import io
import sys
from typing import Annotated

import typer

from arena.cli import attack, check, evolve, explain, rate, replay, report, run, solve, verify
from arena.cli.list import list_all
from arena.errors import InputError, printable, refusing_lack_of_memory
from arena.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(run.run)
app.command()(verify.verify)
app.command()(attack.attack)
app.command()(solve.solve)
app.command()(rate.rate)
app.command()(evolve.evolve)
app.command()(report.report)
app.command()(replay.replay)
app.command()(check.check)
app.command("list")(list_all)
app.command()(explain.explain)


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
        lines = [str(error), *getattr(error, "__notes__", ())]
        print("error:", printable("\n".join(lines)), file=sys.stderr)
        sys.exit(2)
