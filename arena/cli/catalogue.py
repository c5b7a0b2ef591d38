"""The commands that tell what is registered. The reference page is their output too."""

import inspect
from typing import Annotated, Any

import typer

from arena.cli import output
from arena.cli.game_view import show_game
from arena.cli.output import Json
from arena.core.game import Game
from arena.errors import InputError, unknown
from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parameters import REQUIRED, describe_type
from arena.specs.parser import format_value
from arena.specs.registry import Registration

KINDS: dict[str, registry.Kind] = {"games": "game", "strategies": "strategy", "libraries": "library"}


def _described(registration: Registration) -> dict[str, Any]:
    text = inspect.cleandoc(registration.make.__doc__ or "")
    parameters = {} if registration.kind == "library" else parameters_of(registration.make)
    return {
        "name": registration.name + ":NAME" * (registration.kind == "library"),
        "kind": registration.kind,
        "summary": " ".join(text.partition("\n\n")[0].split()),
        "description": text,
        "parameters": [
            {
                "name": name,
                "type": describe_type(found.annotation),
                "default": None if found.default is REQUIRED else format_value(found.default),
            }
            for name, found in parameters.items()
        ],
        "groups": list(registration.groups),
        "examples": list(registration.examples),
    }


def list_all(
    what: Annotated[str | None, typer.Argument(help="games, strategies, libraries or groups. Default: all.")] = None,
    json: Json = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole reference as Markdown.")] = False,
) -> None:
    """List the games, the strategies and their groups."""
    if what not in (None, *KINDS, "groups"):
        raise unknown("list", what or "", [*KINDS, "groups"])
    listed = {
        title: [_described(found) for _, found in sorted(registry.registered(kind).items())]
        for title, kind in KINDS.items()
        if what in (None, title)
    }
    groups = dict(sorted(registry.groups().items())) if what in (None, "groups") else {}
    if json:
        return output.as_json(**listed, groups=groups)
    if markdown:
        return print(_reference(listed, groups))
    for title, entries in listed.items():
        output.heading(title.capitalize())
        output.grid(["", ""], [[entry["name"], entry["summary"].partition(". ")[0].rstrip(".")] for entry in entries])
    if groups:
        output.heading("Groups")
        output.grid(["", ""], [[name, ", ".join(members)] for name, members in groups.items()])
    output.say(["", "`arena explain NAME` tells more."])


def _reference(listed: dict[str, list[dict[str, Any]]], groups: dict[str, list[str]]) -> str:
    lines = ["# Games and strategies", "`arena list --markdown` writes this page from the docstrings."]
    for title, entries in listed.items():
        lines += [
            f"## {title.capitalize()}",
            " · ".join(f"[{e['name']}](#{e['name'].replace(':', '').lower()})" for e in entries),
        ]
        for entry in entries:
            lines += [f"### {entry['name']}", entry["description"]]
            if rows := [
                f"| `{p['name']}` | {p['type']} | {f'`{d}`' if (d := p['default']) else 'required'} |"
                for p in entry["parameters"]
            ]:
                lines.append("\n".join(["| Parameter | Is | Default |", "|---|---|---|", *rows]))
            if entry["examples"]:
                lines.append("Examples: " + ", ".join(f"`{example}`" for example in entry["examples"]))
    if groups:
        lines += ["## Groups", "\n".join(f"- `{name}`: {', '.join(members)}" for name, members in groups.items())]
    return "\n\n".join(lines)


def explain(
    name: Annotated[str, typer.Argument(help="A strategy, a game, a game's file, a group or a library.")],
    json: Json = False,
) -> None:
    """Show a strategy's rule, parameters and source, or a game's seats and payoffs."""
    bare, groups = name.partition("(")[0].partition(":")[0].strip(), registry.groups()
    known = {name: found for kind in KINDS.values() for name, found in registry.registered(kind).items()}
    if bare in groups:
        members = groups[bare]
        return output.as_json(name=bare, members=members) if json else output.say([f"{bare}: {', '.join(members)}"])
    if bare not in known and "." not in name.partition("(")[0] + name.rpartition(")")[2]:
        raise unknown("name", bare, [*known, *groups])
    file: dict[str, Any] = {"name": name, "kind": "game", "description": ""}
    entry = _described(known[bare]) if bare in known else file
    game = _game(name, bare in known and name == bare) if entry["kind"] == "game" else None
    if json:
        seats = (
            [{"role": s.role, "actions": list(s.options), "picks": s.picks, "feedback": s.feedback} for s in game.seats]
            if game
            else []
        )
        return output.as_json(**entry, seats=seats, payoffs=getattr(game, "payoffs", None))
    output.heading(f"{entry['name']} ({entry['kind']})")
    for paragraph in filter(None, entry["description"].split("\n\n")):
        output.say([" ".join(paragraph.split()), ""])
    if entry.get("parameters"):
        rows = [[found["name"], found["default"] or "required", found["type"]] for found in entry["parameters"]]
        output.grid(["parameter", "default", "is"], rows)
        print()
    output.say(f"{key.capitalize()}: {', '.join(entry[key])}" for key in ("groups", "examples") if entry.get(key))
    if game:
        _show_seats(game)
        show_game(game)


def _game(spec: str, is_bare: bool) -> Game | None:
    from arena.inputs.games import resolve_game

    try:
        return resolve_game(spec)
    except InputError:
        if not is_bare:
            raise
        return None  # it has no default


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
