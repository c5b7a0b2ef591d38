"""`arena replay`."""

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.options import Json, Request, with_request
from arena.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# The settings that can change a match's moves.
MATCH_SETTINGS = (
    "rounds",
    "seed",
    "noise",
    "length",
    "feedback",
    "stop_early",
    "on_fault",
    "time_limit",
    "match_time_limit",
    "memory_limit",
)


@with_request
def replay(
    request: Request,
    repetition: Annotated[int, typer.Option(help="Which repetition, from 0.")] = 0,
    start: Annotated[int, typer.Option(metavar="N", help="The first round to show, from 0.")] = 0,
    until: Annotated[int | None, typer.Option(metavar="N", help="Show only the rounds before round N.")] = None,
    of_game: Annotated[str | None, typer.Option("--game", help="Which game of a stored run or an experiment.")] = None,
    json: Json = False,
) -> None:
    """Show one repetition of one match, move by move.

    Name a game and a player for each seat, with the tournament's settings; or a stored run and the players' labels.
    """
    with contextlib.redirect_stdout(sys.stderr):  # what a player prints is no result
        moves = _replay(request, repetition, start, until, of_game)
    if json:
        output.as_json(moves=moves)
    elif not moves.empty:
        _show_moves(moves)


def _replay(request: Request, repetition: int, start: int, until: int | None, of_game: str | None) -> "pd.DataFrame":
    from arena import api

    if request.game is None:
        raise InputError("Name a game and its players, as in: arena replay prisoners_dilemma tit_for_tat uniform")
    if request.is_stored or request.is_experiment:
        results = request.load() if request.is_stored else api.experiment(request.game, **request.settings)
        labels = request.players or []
        return results.replay(*labels, repetition=repetition, start=start, until=until, game=of_game)
    if request.out or request.scheduler:
        raise InputError(
            "A replay is neither stored nor sent to a cluster; to replay a stored run, name its folder first."
        )
    if not request.players:
        raise InputError(f"Name the players after {request.game}: one for each seat, or one for all.")
    settings = {name: value for name, value in request.arguments().items() if name in MATCH_SETTINGS}
    return api.replay(request.game, request.entries, repetition, start=start, until=until, **settings)


def _show_moves(moves: "pd.DataFrame") -> None:
    columns = {"round": [str(number) for number in moves["round"].unique()]}
    for role, seat in moves.groupby("role", sort=False):
        output.say([f"{role}: {seat.player.iloc[0]}, {seat.payoff.mean():.4g} a round"])
        if "context" in seat:
            columns[f"{role}'s context"] = list(map(str, seat.context))
        columns[f"{role} plays"] = seat.action.tolist()
        columns[f"{role} earns"] = [f"{payoff:.4g}" for payoff in seat.payoff]
        if "told" in seat and seat.told.notna().any():
            columns[f"{role} is told of hits at"] = list(map(_describe_hits, seat.told, seat.lie))
    print()
    rows = zip(*columns.values(), strict=True)
    numeric = [not name.endswith(("plays", "at")) for name in columns]
    output.grid(list(columns), rows, numeric)


def _describe_hits(sites: str, is_lie: bool) -> str:
    hits = sites or "none"
    return f"{hits} (a lie)" if is_lie else hits
