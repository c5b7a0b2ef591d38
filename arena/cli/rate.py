"""`arena rate`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import output
from arena.cli.options import Alpha, By, Export, Json, Population, rating_parameters
from arena.errors import InputError


def rate(
    table: Annotated[
        Path,
        typer.Argument(metavar="TABLE.csv", help="Each row's result against each column, or a row for each match."),
    ],
    by: By = "payoff",
    cells: Annotated[
        str | None, typer.Option(help="payoffs, win_rates, percent, wins or margins. Default: as the numbers tell.")
    ] = None,
    alpha: Alpha = None,
    population: Population = None,
    export: Export = None,
    json: Json = False,
) -> None:
    """Make a leaderboard from a square table of results, or from a log of matches."""
    from arena import exports
    from arena.analysis.findings import of_rankings
    from arena.ratings.from_table import rank_results

    rated = rank_results(table, by, cells, rating_parameters(by, alpha, population, export))
    if export:
        if export.exists() and export.samefile(table):
            raise InputError(f"--export would overwrite the table {table}; choose another name.")
        exports.export(rated.table, export)
    findings = [*of_rankings(rated.rankings), rated.note]
    if json:
        output.as_json(leaderboard=rated.table, findings=findings)
        return
    output.table(rated.table)
    print()
    output.say(findings, "• ")
