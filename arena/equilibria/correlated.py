"""The correlated and coarse correlated equilibria with the best welfare, by linear program."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from arena.core.matrix_game import scaled
from arena.core.numerics import Floats
from arena.equilibria.minimax import TIGHT
from arena.equilibria.verification import as_distribution, normalised
from arena.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_COEFFICIENTS = 5_000_000
TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False)
class Correlated:
    """A chance for each joint action, as `distribution[actions...]`, and what it pays each seat."""

    distribution: Floats
    payoffs: tuple[float, ...]

    @property
    def welfare(self) -> float:
        """The sum of the payoffs."""
        return sum(self.payoffs)


def maximise_welfare(payoffs: Floats, coarse: bool) -> Correlated:
    """In a correlated equilibrium nobody gains by deviating after a recommendation; in a coarse one, before it."""
    from scipy import sparse
    from scipy.optimize import linprog

    shape = payoffs.shape[1:]
    cells = payoffs[0].size
    if cells * sum(shape) > MAX_COEFFICIENTS:
        raise InputError(f"Correlated equilibria are limited to {MAX_COEFFICIENTS:,} joint actions times actions.")
    gains = sparse.vstack([_deviation_gains(table, seat, coarse) for seat, table in enumerate(normalised(payoffs))])
    no_gains = np.zeros(gains.shape[0])
    lowest = payoffs.min(axis=tuple(range(1, payoffs.ndim)), keepdims=True)
    welfare = scaled((payoffs - lowest).sum(axis=0)).ravel()
    for method, options in (("highs-ipm", TIGHT), ("highs-ds", TIGHT), ("highs-ds", {"presolve": False})):
        answer = linprog(-welfare, gains, no_gains, np.ones((1, cells)), [1], method=method, options=options)
        if not answer.success:
            continue
        chances = as_distribution(answer.x)
        if (gains @ chances).max() <= TOLERANCE:
            expected = payoffs.reshape(len(shape), -1) @ chances
            return Correlated(chances.reshape(shape), tuple(expected.tolist()))
    raise RuntimeError(f"HiGHS found no correlated equilibrium that passes the check: {answer.message}")


def _deviation_gains(table: Floats, seat: int, coarse: bool) -> "csr_array":
    """What a seat gains by each deviation (row) in each joint action (column).

    A deviation is an action to play instead and, unless it is `coarse`, the recommendation that it replaces.
    """
    from scipy.sparse import csr_array

    actions = table.shape[seat]
    gains = np.stack([(np.take(table, [action], seat) - table).ravel() for action in range(actions)])
    rows = np.repeat(np.arange(actions), table.size)
    if not coarse:
        recommended = np.indices(table.shape)[seat].ravel()
        rows += actions * np.tile(recommended, actions)
    columns = np.tile(np.arange(table.size), actions)
    return csr_array((gains.ravel(), (rows, columns)))
