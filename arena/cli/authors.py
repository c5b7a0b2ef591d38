"""The commands for the author of a bot."""

import contextlib
import sys
from typing import Annotated

import typer

from arena.cli import output
from arena.cli.output import Json
from arena.cli.request import Request, with_request
from arena.errors import InputError

DECIDING = (
    "rounds",
    "seed",
    "noise",
    "length",
    "feedback",
    "on_fault",
    "time_limit",
    "match_time_limit",
    "memory_limit",
)


@with_request
def replay(
    request: Request,
    repetition: Annotated[int, typer.Option(help="Which repetition, from 0.")] = 0,
    until: Annotated[int | None, typer.Option(metavar="N", help="Show only the first N rounds.")] = None,
    of_game: Annotated[str | None, typer.Option("--game", help="Which game of a stored run or an experiment.")] = None,
    json: Json = False,
) -> None:
    """Show one repetition of one match, move by move.

    Name a game and a player for each seat, with the tournament's settings; or a stored run and the players' labels.
    """
    from arena import api

    if request.game is None:
        raise InputError("Name a game and its players, as in: arena replay prisoners_dilemma tit_for_tat uniform")
    with contextlib.redirect_stdout(sys.stderr):
        if request.is_stored or request.game.lower().endswith(".toml"):
            results = request.loaded() if request.is_stored else api.experiment(request.game, **request.settings)
            moves = results.replay(*request.players or (), repetition=repetition, until=until, game=of_game)
        elif request.out or request.scheduler:
            raise InputError(
                "A replay is neither stored nor sent to a cluster; to replay a stored run, name its folder first."
            )
        elif request.players:
            settings = {name: value for name, value in request.arguments().items() if name in DECIDING}
            moves = api.replay(request.game, request.entries, repetition, until=until, **settings)
        else:
            raise InputError(f"Name the players after {request.game}: one for each seat, or one for all.")
    if json or moves.empty:
        return output.as_json(moves=moves) if json else None
    columns = {"round": [str(number) for number in moves["round"].unique()]}
    for role, seat in moves.groupby("role", sort=False):
        output.say([f"{role}: {seat.player.iloc[0]}, {seat.payoff.mean():.4g} a round"])
        columns |= {f"{role} plays": seat.action.tolist(), f"{role} earns": [f"{paid:.4g}" for paid in seat.payoff]}
        if "told" in seat and seat.told.notna().any():
            told = zip(seat.told, seat.lie, strict=True)
            columns[f"{role} is told of hits at"] = [f"{sites or 'none'}{' (a lie)' * lie}" for sites, lie in told]
    print()
    output.grid(
        list(columns), zip(*columns.values(), strict=True), [not name.endswith(("plays", "at")) for name in columns]
    )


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

    findings = check_bot(bot, game, time_limit, rounds=rounds, length=length, noise=noise)
    if json:
        output.as_json(checks=[vars(finding) for finding in findings])
    else:
        answers = {True: "yes", False: "NO", None: "no"}
        rows = [[found.player, found.check, answers[found.passed], found.detail] for found in findings]
        output.grid(["player", "check", "", ""], rows)
    raise typer.Exit(1 if any(finding.passed is False for finding in findings) else 0)
