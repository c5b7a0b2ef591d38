"""Renamings of the actions that leave a game as it is."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

import arena

from .stage import Stage

MAX_PERMUTED = 6  # of more actions, only the rotations are tried


def find_symmetries(stage: Stage) -> arena.Ints:
    """A row for each symmetry, the identity first: the new numbers of the own actions, and then of the opponent's."""
    cells = np.stack([stage.own, stage.other], axis=2).round(9)
    column_numbers = {cells[:, column].tobytes(): column for column in range(stage.n_other)}
    symmetries = [[*range(stage.n_own), *range(stage.n_other)]]
    for rows in itertools.islice(_orders(stage.n_own), 1, None):
        moved = cells[np.argsort(rows)]
        columns = [column_numbers.get(moved[:, column].tobytes(), -1) for column in range(stage.n_other)]
        if sorted(columns) == list(range(stage.n_other)):
            symmetries.append([*rows, *columns])
    return np.array(symmetries)


def _orders(n_actions: int) -> Iterable[Sequence[int]]:
    if n_actions <= MAX_PERMUTED:
        return itertools.permutations(range(n_actions))
    return ([(action + shift) % n_actions for action in range(n_actions)] for shift in range(n_actions))
