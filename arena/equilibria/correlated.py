"""The correlated and coarse correlated equilibria with the best welfare, by linear program."""

from dataclasses import dataclass

import numpy as np

from arena.core.matrix_game import scaled
from arena.core.numerics import Floats
from arena.equilibria.minimax import TIGHT
from arena.equilibria.verification import as_distribution, normalised
from arena.errors import InputError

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


def best_welfare(payoffs: Floats, coarse: bool) -> Correlated:
    """In a correlated equilibrium nobody gains by deviating after a recommendation; in a coarse one, before it."""
    from scipy import sparse
    from scipy.optimize import linprog

    shape, cells = payoffs.shape[1:], payoffs[0].size
    if cells * sum(shape) > MAX_COEFFICIENTS:
        raise InputError(f"Correlated equilibria are limited to {MAX_COEFFICIENTS:,} joint actions times actions.")
    blocks = []
    for seat, table in enumerate(normalised(payoffs)):
        size, recommended = shape[seat], np.indices(shape)[seat].ravel()
        gains = np.stack([(np.take(table, [action], seat) - table).ravel() for action in range(size)])
        rows = np.arange(size)[:, None] + (0 if coarse else size) * recommended
        blocks.append(sparse.csr_array((gains.ravel(), (rows.ravel(), np.tile(np.arange(cells), size)))))
    deviations = sparse.vstack(blocks)
    welfare = scaled((payoffs - payoffs.min(axis=tuple(range(1, payoffs.ndim)), keepdims=True)).sum(axis=0)).ravel()
    for method, options in (("highs-ipm", TIGHT), ("highs-ds", TIGHT), ("highs-ds", {"presolve": False})):
        limits = np.zeros(deviations.shape[0])
        solved = linprog(-welfare, deviations, limits, np.ones((1, cells)), [1], method=method, options=options)
        if solved.success and (deviations @ (chances := as_distribution(solved.x))).max() <= TOLERANCE:
            return Correlated(chances.reshape(shape), tuple((payoffs.reshape(len(shape), -1) @ chances).tolist()))
    raise RuntimeError(f"HiGHS found no correlated equilibrium that passes the check: {solved.message}")
