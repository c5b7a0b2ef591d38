"""A tournament as plain data: the contents of an experiment file that repeats it."""

import ast
import dataclasses
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.core.game import Game
from arena.core.strategy import Strategy, walk
from arena.errors import InputError
from arena.inputs.games import resolve_games as games_of
from arena.inputs.players import resolve_players
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parser import format_value
from arena.storage.digests import content_digest

LIMITS = ("on_fault", "time_limit", "match_time_limit", "memory_limit")  # the options that decide who is disqualified
_PATH = re.compile(r"(?!\w\w+:)([^(]*[/\\].*|.*\.[A-Za-z]\w*|.*/|\.\.?)", re.DOTALL)
_PATH_IN_SPEC = re.compile(r"""\s*(?P<name>\w+)\s*\(\s*(path\s*=\s*)?(?P<path>"[^"]*"|'[^']*')""")


def recipe(
    game: Any, games: Sequence[Game], players: Any, settings: MatchSettings, options: ExecutionOptions, edges: Any
) -> dict[str, Any]:
    """Texts and paths stand as they were given, and objects as their specs; `objects` are those that no spec makes."""
    given = [game] if isinstance(game, str | os.PathLike) else games
    if isinstance(game, list | tuple) and all(isinstance(part, str | os.PathLike | Game) for part in game):
        given = list(game)
    objects: list[str] = []
    found: dict[str, Any] = {"games": [_text(part, objects) for part in given]}
    for role, group in players.items() if isinstance(players, Mapping) else [(None, players)]:
        if group is not None:
            is_list = isinstance(group, Iterable) and not isinstance(group, str)
            texts = [_text(part, objects) for part in (group if is_list else [group])]
            found |= {"players": texts} if role is None else {"roles": found.get("roles", {}) | {role: texts}}
    if edges is not None:
        found["edges"] = [list(edge) for edge in getattr(edges, "edges", edges)]
    found |= {name: value for name, value in dataclasses.asdict(settings).items() if value is not None}
    found |= {
        name: getattr(options, name) for name in LIMITS if getattr(options, name) != getattr(ExecutionOptions, name)
    }
    return found | ({"objects": list(dict.fromkeys(objects))} if objects else {})


def _text(part: Any, objects: list[str]) -> str:
    if isinstance(part, str | os.PathLike):
        return str(os.fspath(part)) + "/" * (isinstance(part, os.PathLike) and Path(part).is_dir())
    subject = part if isinstance(part, Game) else resolve_players([part])[0].player
    if _is_spec(subject):
        return repr(subject)
    objects.append(subject.label)
    return subject.label


def _is_spec(subject: Game | Strategy) -> bool:
    """Whether its spec makes the same thing in any other program."""
    if not all(
        registry.is_built_in(type(part)) for part in ([subject] if isinstance(subject, Game) else walk(subject))
    ):
        return False
    try:
        made = games_of(repr(subject))[0] if isinstance(subject, Game) else resolve_players([repr(subject)])[0].player
    except InputError:
        return False
    return made.label == subject.label and (
        isinstance(subject, Strategy) or content_digest(made) == content_digest(subject)
    )


def players_of(recipe: Mapping[str, Any]) -> Any:
    """A recipe's players, as `arena.tournament` takes them."""
    if "roles" not in recipe:
        return recipe.get("players")
    return ({None: recipe["players"]} if recipe.get("players") else {}) | dict(recipe["roles"])


def moved(recipe: Mapping[str, Any], old: Path, new: Path) -> dict[str, Any]:
    """The recipe with the paths that were relative to one folder made relative to another."""

    def move(texts: Sequence[str]) -> list[str]:
        return [text if text in objects else _move_paths(text, old, new) for text in texts]

    found, objects = dict(recipe), recipe.get("objects", ())
    found |= {key: move(recipe[key]) for key in ("games", "players") if key in recipe}
    if "roles" in recipe:
        found["roles"] = {role: move(texts) for role, texts in recipe["roles"].items()}
    return found


def _move_paths(text: str, old: Path, new: Path) -> str:
    """A path, or the `path` in a spec such as `table("game.csv")`."""
    if _is_path(text, old):
        return _moved(text, old, new)
    if spec := _PATH_IN_SPEC.match(text):
        registration = registry.registered("game").get(spec["name"])
        if registration and next(iter(parameters_of(registration.make)), None) == "path":
            path = format_value(_moved(ast.literal_eval(spec["path"]), old, new))
            return text[: spec.start("path")] + path + text[spec.end("path") :]
    return text


def _is_path(text: str, folder: Path) -> bool:
    if any(
        text in names for names in (registry.groups(), registry.registered("strategy"), registry.registered("game"))
    ):
        return False
    return bool(_PATH.fullmatch(text)) or (bool(text) and os.path.exists(folder / text))  # noqa: PTH110 (a spec may be too long for Path)


def _moved(text: str, old: Path, new: Path) -> str:
    if Path(text).is_absolute():
        return text
    path = Path(os.path.relpath(old.resolve() / text, new.resolve())).as_posix()
    return path if _PATH.fullmatch(path) else f"./{path}" if ":" in path else f"{path}/"
