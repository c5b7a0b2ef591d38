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


def candidates(payoffs: Floats) -> Iterator[Profile]:
    """Answers for normalised payoffs, to be checked."""
    rng, (m, n) = np.random.default_rng(0), payoffs.shape[1:]
    pivots_left, limit = EFFORT / (m * n + PIVOT_OVERHEAD), 20
    while True:
        for label in rng.permutation(m + n)[: max(20, 40_000 // limit)].tolist():
            if (pivots_left := pivots_left - limit - 10) < 0:
                return
            polytopes = _Polytope(payoffs[1].T + 1, 0, m, rng), _Polytope(payoffs[0] + 1, m, 0, rng)
            entering, side = label, int(label >= m)
            for _ in range(limit):
                entering, side = polytopes[side].pivot(entering), 1 - side
                if entering in (label, None):
                    break
            if entering == label:
                yield polytopes[0].strategy(), polytopes[1].strategy()
        limit *= 3


class _Polytope:
    """{x >= 0: table @ x <= 1}, whose variables and slacks carry the labels from `first` and from `first_slack`."""

    def __init__(self, table: Floats, first: int, first_slack: int, rng: np.random.Generator) -> None:
        height, width = table.shape
        self.table, self.first, self.first_slack = table, first, first_slack
        self.tableau = np.empty((height, width + 1), order="F")
        self.tableau[:, :-1], self.tableau[:, -1] = table, 1 + 1e-9 * rng.random(height)  # which breaks all ties
        self.basic = list(range(first_slack, first_slack + height))
        self.free = {first + column: column for column in range(width)}

    def pivot(self, entering: int | None) -> int | None:
        """Bring a label into the basis. Returns the one that leaves, or None if rounding has lost the path."""
        assert entering is not None
        tableau, column = self.tableau, self.free.pop(entering)
        entries = tableau[:, column].copy()
        rows = np.flatnonzero(entries > 1e-9)
        if not len(rows):
            return None
        row = rows[np.argmin(tableau[rows, -1] / entries[rows])]
        tableau[:, column] = 0
        tableau[row, column] = 1
        line = tableau[row] / entries[row]
        blas.dger(-1.0, entries, line, a=tableau, overwrite_a=True)
        tableau[row] = line
        leaving, self.basic[row] = self.basic[row], entering
        self.free[leaving] = column
        return int(leaving)

    def strategy(self) -> Floats:
        """The vertex as a mixed strategy, solved afresh from the table so that no rounding has built up."""
        height, width = self.table.shape
        support = [action for action in range(width) if self.first + action not in self.free]
        tight = [line for line in range(height) if self.first_slack + line in self.free]
        weights = np.zeros(width)
        with contextlib.suppress(np.linalg.LinAlgError):
            weights[support] = np.linalg.solve(self.table[np.ix_(tight, support)], np.ones(len(tight)))
        return as_distribution(weights)
