"""Experiment files: a tournament in TOML."""

import dataclasses
import shlex
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from arena.errors import InputError, unknown
from arena.inputs.csv.decoding import read_text
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.storage.experiment import LIMITS, Experiment

_SETTINGS = [field.name for field in dataclasses.fields(MatchSettings)]
_OPTIONS = [field.name for field in dataclasses.fields(ExecutionOptions) if field.name != "scheduler"]
KEYS = ("game", "games", "players", "roles", "edges", *_SETTINGS, *_OPTIONS)


def read(path: Path) -> dict[str, Any]:
    """The file's contents as the arguments of `arena.tournament`. Its paths are relative to its own folder."""
    text = read_text(path)
    try:
        experiment = _parse(text).moved(path.parent, Path())
        MatchSettings(**{name: value for name, value in experiment.settings.items() if name in _SETTINGS})
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        full_stop = "" if str(error).endswith((".", "?")) else "."
        raise InputError(f"In the experiment {path}: {error}{full_stop}") from None
    return {"game": experiment.games, "players": experiment.entries, **experiment.settings}


def _parse(text: str) -> Experiment:
    contents: dict[str, Any] = {}
    for key, value in tomllib.loads(text).items():
        name = _usual_name(key, value)
        if name in contents:
            raise InputError(f"{name} is given twice")
        if name == "roles":
            contents[name] = _roles(key, value)
        else:
            contents[name] = _specs(key, value) if name in ("games", "players") else value
    if not contents.get("games"):
        raise InputError('it names no game; add a line such as game = "prisoners_dilemma"')
    return Experiment.from_dict(contents)


def _usual_name(key: str, value: object) -> str:
    name = key.lower().replace("-", "_")
    if name not in KEYS:
        raise unknown("key", key, KEYS)
    if name == "players" and isinstance(value, dict):
        return "roles"
    return "games" if name == "game" else name


def _roles(key: str, table: object) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise InputError('roles is a table, with lines such as hider = ["uniform"]')
    for role in table:
        if role in KEYS:
            raise InputError(f"{role} stands below [{key}], and so counts as a role; move it above")
    return {role: _specs(role, specs) for role, specs in table.items()}


def _specs(key: str, value: Any) -> list[str]:
    specs = value if isinstance(value, list) else [value]
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError(f'{key} must be a spec in quotes, or a list of those such as ["exp3", "uniform"]')
    return specs


def format_experiment(experiment: Experiment) -> str:
    """The text of an experiment's file."""
    text = tomli_w.dumps(dataclasses.replace(experiment, objects=()).to_dict())
    if experiment.objects:
        return f"# Some of these were Python objects, which only the program that made them can enter.\n{text}"
    return text


def holds(path: Path, experiment: Experiment) -> bool:
    """Whether a file holds this experiment already, perhaps with its author's comments."""
    defaults = {
        name: value for name, value in vars(MatchSettings()).items() if value is not None and value is not False
    }
    try:
        return defaults | _parse(read_text(path)).to_dict() == experiment.to_dict()
    except (tomllib.TOMLDecodeError, InputError):
        return False


def format_command(experiment: Experiment) -> str | None:
    """The shell command that plays an experiment, if one can without a file."""
    settings = experiment.settings
    needs_file = "edges" in settings or len(experiment.games) > 1 or isinstance(settings.get("feedback"), dict)
    if experiment.objects or needs_file:
        return None
    words = [*experiment.games, *(experiment.players or ())]
    words += [f"{role}={spec}" for role, specs in experiment.roles.items() for spec in specs]
    words = [f"./{word}" if word.startswith("-") else word for word in words]
    for name in [*_SETTINGS, *LIMITS]:
        is_default = settings.get(name) in (None, getattr(MatchSettings, name, None))
        if not is_default or name in ("rounds", "repetitions", "seed"):
            words += _as_options(f"--{name.replace('_', '-')}", settings[name])
    return shlex.join(["arena", "run", *words])


def _as_options(option: str, value: Any) -> list[str]:
    if value is True:
        return [option]
    if option == "--points" and isinstance(value, list):
        return [option, "".join(f"{number}," for number in value)]
    return [word for item in (value if isinstance(value, list) else [value]) for word in (option, str(item))]
