"""`arena explain`."""

from collections.abc import Mapping
from typing import Annotated

import typer

from arena.cli import output
from arena.cli.descriptions import KINDS, Description, describe
from arena.cli.game_view import show_game
from arena.cli.options import Json
from arena.core.game import Game
from arena.errors import InputError, unknown
from arena.specs import registry


def explain(
    name: Annotated[str, typer.Argument(help="A strategy, a game, a game's file, a group or a library.")],
    json: Json = False,
) -> None:
    """Show a strategy's rule, parameters and source, or a game's seats and payoffs."""
    bare_name = name.partition("(")[0].partition(":")[0].strip()
    groups = registry.groups()
    registered = {key: value for kind in KINDS.values() for key, value in registry.registered(kind).items()}
    if bare_name in groups:
        _explain_group(bare_name, groups[bare_name], json=json)
    elif bare_name in registered:
        _explain_registered(name, registered[bare_name], json=json)
    elif _looks_like_a_file(name):
        _explain_file(name, json=json)
    else:
        raise unknown("name", bare_name, [*registered, *groups])


def _looks_like_a_file(spec: str) -> bool:
    outside_parentheses = spec.partition("(")[0] + spec.rpartition(")")[2]
    return "." in outside_parentheses


def _explain_group(name: str, members: list[str], *, json: bool) -> None:
    if json:
        output.as_json(name=name, members=members)
    else:
        output.say([f"{name}: {', '.join(members)}"])


def _explain_registered(spec: str, registration: registry.Registration, *, json: bool) -> None:
    entry = describe(registration)
    game = None
    if registration.kind == "game":
        try:
            game = _resolve_game(spec)
        except InputError:
            if spec != registration.name:  # a bare name fails only if the game has required parameters
                raise
    if json:
        _print_json(entry, game)
        return
    _show_description(entry)
    if game:
        _show_seats(game)
        show_game(game)


def _explain_file(spec: str, *, json: bool) -> None:
    game = _resolve_game(spec)
    if json:
        _print_json({"name": spec, "kind": "game", "description": ""}, game)
        return
    output.heading(f"{spec} (game)")
    _show_seats(game)
    show_game(game)


def _resolve_game(spec: str) -> Game:
    from arena.inputs.games import resolve_game

    return resolve_game(spec)


def _print_json(entry: Mapping[str, object], game: Game | None) -> None:
    seats = [
        {"role": seat.role, "actions": list(seat.options), "picks": seat.picks, "feedback": seat.feedback}
        for seat in (game.seats if game else ())
    ]
    output.as_json(**entry, seats=seats, payoffs=getattr(game, "payoffs", None))


def _show_description(entry: Description) -> None:
    output.heading(f"{entry['name']} ({entry['kind']})")
    for paragraph in entry["description"].split("\n\n"):
        if paragraph:
            output.say([" ".join(paragraph.split()), ""])
    if entry["parameters"]:
        rows = [[row["name"], row["default"] or "required", row["type"]] for row in entry["parameters"]]
        output.grid(["parameter", "default", "is"], rows)
        print()
    if entry["groups"]:
        output.say([f"Groups: {', '.join(entry['groups'])}"])
    if entry["examples"]:
        output.say([f"Examples: {', '.join(entry['examples'])}"])


def _show_seats(game: Game) -> None:
    rows = [
        [
            seat.role,
            f"{seat.picks} of {seat.n_sites} sites" if seat.picks else str(seat.n_sites),
            f"{seat.low:g} to {seat.high:g}",
            seat.feedback,
        ]
        for seat in game.seats
    ]
    output.grid(["role", "actions", "payoffs", "feedback"], rows)
    print()
