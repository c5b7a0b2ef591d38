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


def resolve_games(given: Any) -> list[Game]:
    """The games that a spec, a path, a table, a `Game` or a list of those stands for."""
    if isinstance(given, type) and issubclass(given, Game):
        given = given()
    if isinstance(given, Game):
        found = [given]
    elif isinstance(given, str | os.PathLike):
        found = _games_from_text(os.fspath(given), isinstance(given, str))
    elif (
        isinstance(given, list | tuple) and given and all(isinstance(part, str | os.PathLike | Game) for part in given)
    ):
        found = [game for part in given for game in resolve_games(part)]
    elif isinstance(given, tuple | list | np.ndarray) or hasattr(given, "columns") or hasattr(given, "payoff_matrices"):
        found = [_game_from_table(given)]
    else:
        raise InputError(f"A game is a spec, a file, a table of payoffs or an arena.Game, not {given!r:.60}.")
    for label, count in collections.Counter(game.label for game in found).items():
        if count > 1:
            raise InputError(f"Two games have the label {label!r}; give one another name=.")
    for game in found:
        _ = game.seats  # which checks the parameters against each other
    return found


def resolve_game(given: Any) -> Game:
    """As `games`, where only one will do."""
    first, *others = resolve_games(given)
    if others:
        raise InputError(f"This stands for {1 + len(others)} games, but one is needed here; leave the sweep out.")
    return first


def _game_from_table(table: Any) -> MatrixGame:
    depth = _depth(table)
    if depth < 3 or two_tables(table)[1] is not None:
        return MatrixGame(table)
    # Two by two by two could be two tables or a table of pairs; tuples in lists are how people write pairs.
    has_pairs = len(table) != 2 or (isinstance(table[0], list) and isinstance(table[0][0], tuple))
    return MatrixGame(table) if depth == 3 and has_pairs and len(table[0][0]) == 2 else MatrixGame.of(table)


def _depth(table: Any) -> int:
    table = table.tolist() if isinstance(table, np.matrix) else table
    is_nested = isinstance(table, list | tuple) or (isinstance(table, np.ndarray) and table.ndim > 0)
    return 1 + _depth(table[0]) if is_nested and len(table) else 0


def _games_from_text(text: str, may_be_spec: bool) -> list[Game]:
    readers, path = registry.registered("reader"), Path(text)
    if path.suffix.lower() in readers:
        try:
            game: Game = readers[path.suffix.lower()].make(path)
        except OSError as error:
            raise InputError(f"Cannot read the game file {text}: {error.strerror}.") from None
        game.name = game.name if isinstance(game.name, str) and not game.name.startswith("matrix ") else path.name
        return [game]
    if not may_be_spec or (re.fullmatch(r"[^(]*\.\w+", text)):
        raise InputError(f"Cannot read the game file {text}: its name must end in {', '.join(sorted(readers))}.")
    return [registry.build("game", spec) for spec in parse(text)]
