"""Shows a game as it was read."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from arena.cli import output
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.specs import registry

if TYPE_CHECKING:
    from arena.results import Results

MAX_SHOWN_CELLS = 100


def show_scope(results: "Results") -> None:
    """Print each game from a file as it was read, and how much was played."""
    suffixes = tuple(registry.registered("reader"))
    for result in results.run.games:
        if any(suffix in result.schedule.game.label.lower() for suffix in suffixes):
            show_game(result.schedule.game)
    output.say([results.scope()])


def show_game(game: Game) -> None:
    """Print a game's kind, its size and, unless it is large, its payoffs. A game without a table prints nothing."""
    if not isinstance(game, MatrixGame):
        return
    size = "x".join(map(str, game.payoffs.shape[1:]))
    sentence = f"{game.label} is read as {_describe_kind(game)}, with {size} actions."
    if game.payoffs[0].size > MAX_SHOWN_CELLS:
        output.say([sentence])
    elif len(game.roles) == 2:
        row, column = game.roles
        output.say([f"{sentence} Each cell pays {row}, then {column}.", ""])
        _show_pairs(game)
    else:
        output.say([sentence, ""])
        _show_outcomes(game)
    print()


def _describe_kind(game: MatrixGame) -> str:
    players = len(game.roles)
    traits = []
    if game.symmetric:
        traits.append("symmetric")
    if game.constant_sum:
        is_zero = abs(game.payoffs.sum(axis=0).flat[0]) <= 1e-12 * np.abs(game.payoffs).max()
        traits.append("zero-sum" if is_zero else "constant-sum")
    kind = " ".join(["a", *traits, "game"])
    if players == 1:
        return f"{kind} for one player"
    if players > 2:
        return f"{kind} for {players} players"
    return kind if traits else "a game of payoff pairs"


def _show_pairs(game: MatrixGame) -> None:
    rows, columns = game.actions
    lines = []
    for row, action in enumerate(rows):
        lines.append([action, *(_format_payoffs(game, (row, column)) for column in range(len(columns)))])
    output.grid(["", *columns], lines, [False] + [True] * len(columns))


def _show_outcomes(game: MatrixGame) -> None:
    outcomes = zip(itertools.product(*game.actions), np.ndindex(game.payoffs.shape[1:]), strict=True)
    output.grid([*game.roles, "payoffs"], [[*actions, _format_payoffs(game, cell)] for actions, cell in outcomes])


def _format_payoffs(game: MatrixGame, cell: tuple[int, ...]) -> str:
    return ", ".join(f"{table[cell]:z.10g}" for table in game.payoffs)
