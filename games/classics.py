"""Payoff matrices: one's own, and the named classics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import arena
from arena import MatrixGame

from .symmetry import make_symmetric


@arena.register(
    examples=[
        "matrix(row=[[2, -1], [0, 1]])",
        "matrix(row=[[3, 0], [5, 1]], symmetric=True)",
        "matrix(row=[[3, 0], [0, 2]], column=[[2, 0], [0, 3]])",
    ]
)
def matrix(
    row: Any = None,
    column: Any = None,
    payoffs: Any = None,
    actions: Sequence[Sequence[str] | str] | None = None,
    symmetric: bool = False,
) -> MatrixGame:
    """A game from its payoffs: the `row` player's table and, unless it is zero-sum, the `column` player's.

    With `symmetric=True` both players have the table `row`, each for its own action against the other's. For more
    players give `payoffs[seat][actions...]` instead. `actions` holds names: a list for each seat, or one list for all.
    """
    if (row is None) == (payoffs is None) or (payoffs is not None and column is not None):
        raise arena.InputError("matrix needs either row=[[...], ...], perhaps with column=, or else payoffs=.")
    if symmetric and (row is None or column is not None):
        raise arena.InputError("matrix: symmetric=True makes both players' tables from row=; give only that one.")
    if payoffs is not None:
        return MatrixGame.of(payoffs, actions=actions)
    game = MatrixGame(row, column, actions=actions)
    return make_symmetric(game, mirror=np.ndim(row) == 2) if symmetric else game


def _symmetric(row: list[list[float]], actions: list[str], cooperation: int | None = None) -> MatrixGame:
    game = MatrixGame(row, np.transpose(row), actions=actions)
    game.cooperation = cooperation
    return game


@arena.register
def prisoners_dilemma(reward: float = 3, sucker: float = 0, temptation: float = 5, punishment: float = 1) -> MatrixGame:
    """Each cooperates (C) or defects (D). Defecting always pays more, yet both prefer C, C to D, D.

    C earns `reward` against C and `sucker` against D; D earns `temptation` against C and `punishment` against D.
    """
    return _symmetric([[reward, sucker], [temptation, punishment]], ["C", "D"], cooperation=0)


@arena.register
def stag_hunt(stag: float = 4, hare: float = 3) -> MatrixGame:
    """Hunting the stag earns `stag` if both do, else nothing; hunting the hare earns `hare` for sure."""
    return _symmetric([[stag, 0], [hare, hare]], ["Stag", "Hare"], cooperation=0)


@arena.register
def chicken(crash: arena.Positive = 10) -> MatrixGame:
    """Going straight wins 1 from a driver who swerves; if neither swerves, both lose `crash`."""
    return _symmetric([[0, -1], [1, -crash]], ["Swerve", "Straight"], cooperation=0)


@arena.register
def hawk_dove(value: arena.Positive = 2, cost: arena.NonNegative = 6) -> MatrixGame:
    """A hawk takes a prize of `value` from a dove, and two doves share it. Two hawks each get `(value − cost)/2`.

    Where the cost of a fight is above the value, a population with the share `value/cost` of hawks is stable.

    Maynard Smith and Price, The logic of animal conflict, 1973.
    """
    return _symmetric([[(value - cost) / 2, value], [0, value / 2]], ["Hawk", "Dove"], cooperation=1)


@arena.register
def rock_paper_scissors() -> MatrixGame:
    """Paper beats rock, scissors beat paper and rock beats scissors, for a stake of 1."""
    return _symmetric([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], ["R", "P", "S"])


@arena.register
def shapley() -> MatrixGame:
    """Rock-paper-scissors in which a win earns 1, and a loss costs nothing. Simple learners cycle in it for ever.

    Shapley, Some topics in two-person games, 1964.
    """
    return _symmetric([[0, 1, 0], [0, 0, 1], [1, 0, 0]], ["A", "B", "C"])


@arena.register
def matching_pennies() -> MatrixGame:
    """The row player wins 1 if the two coins match, and the column player if they differ."""
    return MatrixGame([[1, -1], [-1, 1]], actions=["H", "T"])


@arena.register
def battle_of_the_sexes(favourite: float = 3, other: float = 2) -> MatrixGame:
    """Both want to meet: the row player rather at the opera, the column player at the football.

    Meeting earns `favourite` at one's own choice and `other` at the other's; missing each other earns nothing.
    """
    return MatrixGame([[favourite, 0], [0, other]], [[other, 0], [0, favourite]], actions=["Opera", "Football"])
