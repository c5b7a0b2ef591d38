"""Turns what the user wrote into players."""

import collections
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.bots.file import BotFile
from arena.bots.sources import FunctionSource, PlayerSource, StrategySource
from arena.core.game import Game
from arena.core.strategy import Strategy
from arena.errors import InputError, unknown
from arena.inputs import saved_players
from arena.notes import LeftOut
from arena.specs import registry
from arena.specs.parser import Spec, parse

_NOBODYS = ("__init__.py", "__pycache__", "__MACOSX")


@dataclass(frozen=True)
class Entry:
    """A player, and the role that it was entered for (None: all). One that is `optional` may turn out not to fit.

    So may some, but not all, of a library's `collection`.
    """

    player: PlayerSource
    role: str | None = None
    optional: bool = False
    collection: str | None = None
    is_asked_for: bool = True  # or else it is of the usual field


def resolve_field(games: Sequence[Game], given: Any, left_out: list[LeftOut] | None = None) -> list[Entry]:
    """The entries of a tournament; for None, whoever fits among the games' usual fields."""
    if given is not None:
        if entries := resolve_players(given, left_out):
            return entries
        raise InputError("The list of players is empty; name at least one.")
    for game in games:
        if not isinstance(game.field, list | tuple):
            raise InputError(f"The field of {game.label} must list the specs that play in it by default.")
    names = dict.fromkeys(name for game in games for name in game.field)
    return [Entry(entry.player, optional=True, is_asked_for=False) for entry in resolve_players(list(names))]


def resolve_players(given: Any, left_out: list[LeftOut] | None = None) -> list[Entry]:
    """The entries of a list of players, or of a mapping from roles to such lists. The role None stands for all.

    The files of a folder that are no bots are added to `left_out`.
    """
    left_out = [] if left_out is None else left_out
    found = []
    for role, players in given.items() if isinstance(given, Mapping) else [(None, given)]:
        is_list = isinstance(players, Iterable) and not isinstance(players, str)
        for item in players if is_list else [players]:
            found += [replace(entry, role=role) for entry in _players(item, left_out)]
    return _told_apart(found)


def _players(item: Any, left_out: list[LeftOut]) -> list[Entry]:
    if isinstance(item, type) and issubclass(item, Strategy):
        item = item()
    if isinstance(item, Strategy):
        item = StrategySource(item)
    if isinstance(item, PlayerSource):
        return [Entry(item)]
    if isinstance(item, os.PathLike):
        return _files(Path(item), left_out)
    if isinstance(item, str):
        return _players_from_text(item, left_out)
    if callable(item) and not isinstance(item, type):
        if "_has_name" in getattr(item, "__dict__", {}):
            return _players(item(), left_out)
        return [Entry(FunctionSource(item))]
    raise InputError(f"A player is a spec, a .py file, a folder, a function or an arena.Strategy, not {item!r:.60}.")


def _players_from_text(text: str, left_out: list[LeftOut]) -> list[Entry]:
    name = text.strip()
    groups = registry.groups()
    if name in groups:
        return [Entry(_build(Spec(member)), optional=True) for member in groups[name]]
    if name in registry.registered("strategy"):
        return [Entry(_build(Spec(name)))]
    looks_like_path = re.fullmatch(r"[^(]*([/\\][^(]*|\.py|\.json)", name, re.IGNORECASE)
    if name and (os.path.exists(text) or looks_like_path):  # noqa: PTH110 (a spec may be too long for Path)
        return _files(Path(text), left_out)
    if library := re.fullmatch(r"(\w+):(.*)", name):
        return _players_from_library(library[1], library[2].strip(), name)
    if re.search(r"\w\.py\s*[(,)]", text):
        raise InputError(f"In {text}: a file takes no parameters, and is none; in Python, import its class instead.")
    return [Entry(_build(spec)) for spec in parse(text)]


def _build(spec: Spec) -> PlayerSource:
    return StrategySource(registry.build("strategy", spec))


def _players_from_library(library: str, name: str, text: str) -> list[Entry]:
    libraries = registry.registered("library")
    if library not in libraries:
        raise unknown("library of players", library, libraries)
    players = [StrategySource(strategy) for strategy in libraries[library].make(name)]
    if len(players) == 1:
        return [Entry(players[0])]
    return [Entry(player, optional=True, collection=text) for player in players]


def _files(path: Path, left_out: list[LeftOut]) -> list[Entry]:
    if not path.is_dir():
        if path.suffix.lower() == saved_players.SUFFIX:
            return [Entry(saved_players.read_player(path))]
        if path.exists() and path.suffix.lower() != ".py":
            raise InputError(f"{path} cannot enter as a player: a bot is a .py file.")
        return [Entry(BotFile(path))]
    files = [
        file for file in sorted(path.rglob("*")) if file.is_file() and not _is_set_aside(file.relative_to(path), path)
    ]
    found = [file for file in files if file.suffix.lower() == ".py"]
    left_out += [LeftOut(str(file), None, "only .py files enter") for file in files if file.suffix.lower() != ".py"]
    if not found:
        raise InputError(f"The folder {path} holds no .py file.")
    return [Entry(BotFile(file, is_submission=True)) for file in found]


def _is_set_aside(file: Path, folder: Path) -> bool:
    """Hidden files and virtual environments are nobody's entries."""
    in_environment = any((folder / parent / "pyvenv.cfg").exists() for parent in file.parents)
    return in_environment or any(part.startswith(".") or part in _NOBODYS for part in file.parts)


def _told_apart(found: list[Entry]) -> list[Entry]:
    """The entries, with files whose labels clash named by the ends of their paths."""
    files = [entry.player for entry in found if isinstance(entry.player, BotFile)]
    others = {entry.player.label for entry in found if not isinstance(entry.player, BotFile)}
    by_stem = collections.defaultdict(set)
    for file in files:
        by_stem[file.label].add(file.absolute_path)
    for file in files:
        paths = by_stem[file.label]
        own = file.absolute_path
        if len(paths) > 1:
            file.label = own.relative_to(os.path.commonpath(list(paths))).with_suffix("").as_posix()
            if sum(path.with_suffix("") == own.with_suffix("") for path in paths) > 1:
                file.label += own.suffix
        if file.label in others:
            file.label += own.suffix
        file.label = file.label.encode(sys.getfilesystemencoding(), "backslashreplace").decode()
    return found
