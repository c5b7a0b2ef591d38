"""One equilibrium of a large two-player game, by complementary pivoting with a limit on the effort.

Lemke and Howson, Equilibrium points of bimatrix games, 1964. The paths from different labels differ hugely in
length, so many short attempts come before any long one.
"""

import contextlib
from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas

from arena.core.game import Profile
from arena.core.numerics import Floats
from arena.equilibria.verification import as_distribution

EFFORT = 6e10  # table entries updated: about half a minute
PIVOT_OVERHEAD = 30_000
SETUP_PIVOTS = 10  # that take as long as building the polytopes


def candidates(payoffs: Floats) -> Iterator[Profile]:
    """Answers for normalised payoffs, to be checked."""
    rng = np.random.default_rng(0)
    rows, columns = payoffs.shape[1:]
    pivots_left = EFFORT / (rows * columns + PIVOT_OVERHEAD)
    max_pivots = 20
    while True:
        attempts = max(20, 40_000 // max_pivots)
        for label in rng.permutation(rows + columns)[:attempts].tolist():
            pivots_left = pivots_left - max_pivots - SETUP_PIVOTS
            if pivots_left < 0:
                return
            profile = _follow_path(payoffs, label, max_pivots, rng)
            if profile is not None:
                yield profile
        max_pivots *= 3


def _follow_path(payoffs: Floats, dropped: int, max_pivots: int, rng: np.random.Generator) -> Profile | None:
    """Drop a label, and pivot in the two polytopes in turn until it is picked up again. None if it is not."""
    rows = payoffs.shape[1]
    row_polytope = _Polytope(payoffs[1].T + 1, first=0, first_slack=rows, rng=rng)
    column_polytope = _Polytope(payoffs[0] + 1, first=rows, first_slack=0, rng=rng)
    polytopes = (row_polytope, column_polytope)
    seat = 0 if dropped < rows else 1
    entering = dropped
    for _ in range(max_pivots):
        leaving = polytopes[seat].pivot(entering)
        if leaving is None:
            return None
        if leaving == dropped:
            return row_polytope.strategy(), column_polytope.strategy()
        entering = leaving
        seat = 1 - seat
    return None


class _Polytope:
    """{x >= 0: table @ x <= 1}, whose variables and slacks carry the labels from `first` and from `first_slack`."""

    def __init__(self, table: Floats, first: int, first_slack: int, rng: np.random.Generator) -> None:
        height, width = table.shape
        self.table = table
        self.first = first
        self.first_slack = first_slack
        self.tableau = np.empty((height, width + 1), order="F")
        self.tableau[:, :-1] = table
        self.tableau[:, -1] = 1 + 1e-9 * rng.random(height)  # which breaks all ties
        self.basic = list(range(first_slack, first_slack + height))
        self.free = {first + column: column for column in range(width)}

    def pivot(self, entering: int) -> int | None:
        """Bring a label into the basis. Returns the one that leaves, or None if rounding has lost the path."""
        tableau = self.tableau
        column = self.free.pop(entering)
        entries = tableau[:, column].copy()
        rows = np.flatnonzero(entries > 1e-9)
        if not len(rows):
            return None
        row = rows[np.argmin(tableau[rows, -1] / entries[rows])]
        tableau[:, column] = 0
        tableau[row, column] = 1
        pivot_row = tableau[row] / entries[row]
        blas.dger(-1.0, entries, pivot_row, a=tableau, overwrite_a=True)  # subtracts their outer product in place
        tableau[row] = pivot_row
        leaving = self.basic[row]
        self.basic[row] = entering
        self.free[leaving] = column
        return int(leaving)

    def strategy(self) -> Floats:
        """The vertex as a mixed strategy, solved afresh from the table so that no rounding has built up."""
        height, width = self.table.shape
        support = [action for action in range(width) if self.first + action not in self.free]
        tight = [row for row in range(height) if self.first_slack + row in self.free]
        weights = np.zeros(width)
        with contextlib.suppress(np.linalg.LinAlgError):
            weights[support] = np.linalg.solve(self.table[np.ix_(tight, support)], np.ones(len(tight)))
        return as_distribution(weights)
