"""Turns what the user wrote into games."""

import collections
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.payoff_checks import two_tables
from arena.errors import InputError
from arena.specs import registry
from arena.specs.parser import parse


def resolve_games(source: object) -> list[Game]:
    """The games that a spec, a path, a table, a `Game` or a list of those stands for."""
    games = _build_games(source)
    for label, count in collections.Counter(game.label for game in games).items():
        if count > 1:
            raise InputError(f"Two games have the label {label!r}; give one another name=.")
    for game in games:
        _ = game.seats  # which checks the parameters against each other
    return games


def resolve_game(source: object) -> Game:
    """As `resolve_games`, where only one will do."""
    games = resolve_games(source)
    if len(games) > 1:
        raise InputError(f"This stands for {len(games)} games, but one is needed here; give it with no list or sweep.")
    return games[0]


def _build_games(source: object) -> list[Game]:
    if isinstance(source, type) and issubclass(source, Game):
        return [source()]
    if isinstance(source, Game):
        return [source]
    if isinstance(source, str | os.PathLike):
        return _games_from_text(os.fspath(source), may_be_spec=isinstance(source, str))
    if isinstance(source, list | tuple) and source and all(map(_is_game_or_text, source)):
        return [game for part in source for game in resolve_games(part)]
    if _is_table(source):
        return [_game_from_table(source)]
    raise InputError(f"A game is a spec, a file, a table of payoffs or an arena.Game, not {source!r:.60}.")


def _is_game_or_text(source: object) -> bool:
    return isinstance(source, str | os.PathLike | Game)


def _is_table(source: object) -> bool:
    """Whether it is nested lists, an array, a DataFrame or a `nashpy.Game`."""
    is_nested = isinstance(source, tuple | list | np.ndarray)
    return is_nested or hasattr(source, "columns") or hasattr(source, "payoff_matrices")


def _game_from_table(table: Any) -> MatrixGame:
    depth = _depth(table)
    if depth < 3 or two_tables(table)[1] is not None:
        return MatrixGame(table)
    # Two by two by two could be two tables or a table of pairs; tuples in lists are how people write pairs.
    has_pairs = len(table) != 2 or (isinstance(table[0], list) and isinstance(table[0][0], tuple))
    if depth == 3 and has_pairs and len(table[0][0]) == 2:
        return MatrixGame(table)
    return MatrixGame.of(table)


def _depth(table: object) -> int:
    """How deep the first entry of a table lies."""
    if isinstance(table, np.matrix):  # whose rows are matrices again
        table = table.tolist()
    if isinstance(table, np.ndarray) and table.ndim == 0:
        return 0
    if isinstance(table, list | tuple | np.ndarray) and len(table) > 0:
        return 1 + _depth(table[0])
    return 0


def _games_from_text(text: str, may_be_spec: bool) -> list[Game]:
    readers = registry.registered("reader")
    path = Path(text)
    if path.suffix.lower() in readers:
        try:
            game: Game = readers[path.suffix.lower()].make(path)
        except OSError as error:
            raise InputError(f"Cannot read the game file {text}: {error.strerror}.") from None
        if not isinstance(game.name, str) or game.name.startswith("matrix "):
            game.name = path.name
        return [game]
    looks_like_file = re.fullmatch(r"[^(]*\.\w+", text)
    if looks_like_file or not may_be_spec:
        raise InputError(f"Cannot read the game file {text}: its name must end in {', '.join(sorted(readers))}.")
    return [registry.build("game", spec) for spec in parse(text)]
