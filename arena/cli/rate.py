"""`arena rate`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import output
from arena.cli.output import Json
from arena.cli.ranking import Alpha, By, Export, Population, rating_parameters
from arena.interfaces.errors import InputError


def rate(
    table: Annotated[Path, typer.Argument(metavar="TABLE.csv", help="Each row's payoff against each column.")],
    by: By = "payoff",
    alpha: Alpha = None,
    population: Population = None,
    export: Export = None,
    json: Json = False,
) -> None:
    """Make a leaderboard from a square table of mean payoffs."""
    from arena import exports
    from arena.analysis.findings import of_ranking
    from arena.ratings.tables import ranking_of

    ranking = ranking_of(table, by, rating_parameters(by, alpha, population, export))
    if export:
        if export.exists() and export.samefile(table):
            raise InputError(f"--export would overwrite the table {table}; choose another name.")
        exports.export(ranking.table, export)
    if json:
        return output.as_json(leaderboard=ranking.table, findings=of_ranking(ranking))
    output.table(ranking.table)
    print()
    output.say(of_ranking(ranking), "• ")
