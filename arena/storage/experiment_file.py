"""Experiment files: a tournament in TOML."""

import dataclasses
import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from arena.errors import InputError, unknown
from arena.inputs.csv.decoding import read_text
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.storage.experiment import LIMITS, moved, players_of

KEYS = (
    *("game", "games", "players", "roles", "edges"),
    *(
        field.name
        for kind in (MatchSettings, ExecutionOptions)
        for field in dataclasses.fields(kind)
        if field.name != "scheduler"
    ),
)


def read(path: Path) -> dict[str, Any]:
    """The file's contents as the arguments of `arena.tournament`. Its paths are relative to its own folder."""
    text = read_text(path)
    try:
        given = tomllib.loads(text)
        recipe = moved(_recipe(given), path.parent, Path())
        MatchSettings(
            **{field.name: recipe[field.name] for field in dataclasses.fields(MatchSettings) if field.name in recipe}
        )
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        raise InputError(f"In the experiment {path}: {error}{'.' * (str(error)[-1] not in '.?')}") from None
    settings = {key: value for key, value in recipe.items() if key not in ("games", "players", "roles")}
    return {"game": recipe["games"], "players": players_of(recipe), **settings}


def _recipe(given: dict[str, Any]) -> dict[str, Any]:
    recipe: dict[str, Any] = {}
    for key, value in given.items():
        if (name := key.lower().replace("-", "_")) not in KEYS:
            raise unknown("key", key, KEYS)
        name = "games" if name == "game" else "roles" if name == "players" and isinstance(value, dict) else name
        if name in recipe:
            raise InputError(f"{name} is given twice")
        if name == "roles":
            if not isinstance(value, dict):
                raise InputError('roles is a table, with lines such as hider = ["uniform"]')
            for misplaced in value.keys() & set(KEYS):
                raise InputError(f"{misplaced} stands below [{key}], and so counts as a role; move it above")
            value = {role: _specs(role, specs) for role, specs in value.items()}
        recipe[name] = _specs(key, value) if name in ("games", "players") else value
    if not recipe.get("games"):
        raise InputError('it names no game; add a line such as game = "prisoners_dilemma"')
    return recipe


def _specs(key: str, value: Any) -> list[str]:
    specs = value if isinstance(value, list) else [value]
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError(f'{key} must be a spec in quotes, or a list of those such as ["exp3", "uniform"]')
    return specs


def written(recipe: Mapping[str, Any]) -> str:
    """The experiment file of a recipe."""
    text = tomli_w.dumps({key: value for key, value in recipe.items() if key != "objects"})
    return (
        "# Some of these were Python objects, which only the program that made them can enter.\n"
        * ("objects" in recipe)
        + text
    )


def says(path: Path, recipe: Mapping[str, Any]) -> bool:
    """Whether a file holds this recipe already, perhaps with its author's comments."""
    defaults = {name: value for name, value in vars(MatchSettings()).items() if value is not None}
    try:
        return defaults | _recipe(tomllib.loads(read_text(path))) == recipe
    except (tomllib.TOMLDecodeError, InputError):
        return False


def command(recipe: Mapping[str, Any]) -> str | None:
    """The shell command that plays a recipe, if one can without an experiment file."""
    if "objects" in recipe or "edges" in recipe or len(recipe["games"]) > 1 or isinstance(recipe.get("feedback"), dict):
        return None
    words = [*recipe["games"], *recipe.get("players", ())]
    words += [f"{role}={spec}" for role, specs in recipe.get("roles", {}).items() for spec in specs]
    words = [f"./{word}" if word.startswith("-") else word for word in words]
    for field in dataclasses.fields(MatchSettings):
        value = recipe.get(field.name, field.default)
        if value != field.default or field.name in ("rounds", "repetitions", "seed"):
            words += [f"--{field.name}", str(value)]
    words += [word for name in LIMITS if name in recipe for word in (f"--{name.replace('_', '-')}", str(recipe[name]))]
    return shlex.join(["arena", "run", *words])
