"""`arena check`."""

from typing import Annotated

import typer

from arena.cli import output
from arena.cli.options import Json


def check(
    bot: Annotated[str, typer.Argument(metavar="BOT.py", help="The file to hand in.")],
    game: Annotated[str, typer.Option(help="The game that it is to play.")] = "prisoners_dilemma",
    rounds: Annotated[int, typer.Option(help="The length of a match.")] = 200,
    length: Annotated[str, typer.Option(help="fixed, hidden or geometric, as in the tournament.")] = "fixed",
    noise: Annotated[float, typer.Option(help="As in the tournament.")] = 0.0,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one move.")] = 5.0,
    json: Json = False,
) -> None:
    """Tell whether a bot is legal, repeatable and fast enough, and whether it compiles. Exit status 1 if it fails."""
    from arena.analysis.bot_check import check_bot

    checks = check_bot(bot, game, time_limit, rounds=rounds, length=length, noise=noise)
    if json:
        output.as_json(checks=[vars(row) for row in checks])
    else:
        answers = {True: "yes", False: "NO", None: "no"}
        rows = [[row.player, row.check, answers[row.passed], row.detail] for row in checks]
        output.grid(["player", "check", "", ""], rows)
    has_failed = any(row.passed is False for row in checks)
    raise typer.Exit(1 if has_failed else 0)
