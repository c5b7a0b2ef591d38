"""The maximum-entropy equilibrium of a zero-sum table. Intervals need hundreds of them, so each must be quick."""

import numpy as np
from scipy import linalg, optimize, special

from arena.core.matrix_game import scaled
from arena.core.numerics import Floats

SETTLED = 1e-16  # of weight times shortfall, so either counts as 0 below its square root


def symmetric(margins: Floats) -> Floats:
    """The weights for an antisymmetric table. Copies of a player count as one, and share its weight."""
    margins = margins / (np.abs(margins).max() or 1)
    _, firsts, original, copies = np.unique(
        margins.round(11) + 0.0, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    margins = margins[np.ix_(firsts, firsts)]
    weights = _maximise_entropy(margins, _find_most_mixed(margins))
    return np.asarray((weights / copies)[original.ravel()])


def rectangular(table: Floats) -> tuple[Floats, Floats]:
    """The weights of the rows, which want high entries, and of the columns, which want low ones.

    Both are read off one antisymmetric table (Gale, Kuhn and Tucker, On symmetric games, 1950).
    """
    rows, columns = table.shape
    upper = np.zeros((rows + columns + 1,) * 2)
    upper[:rows, rows:-1] = 1 + scaled(table)
    upper[:rows, -1] = -1
    upper[rows:-1, -1] = 1
    weights = symmetric(upper - upper.T)
    row_weights = weights[:rows]
    column_weights = weights[rows:-1]
    return row_weights / row_weights.sum(), column_weights / column_weights.sum()


def _find_most_mixed(margins: Floats) -> Floats:
    """An equilibrium that gives weight to everyone who has some in any: the end of the central path.

    A library's solver ends at a vertex instead, which hides the others.
    """
    size = len(margins)
    weights = np.full(size, 1 / size)
    shortfalls = 2 - margins @ weights  # how far each player earns less than a bound, which falls to 0
    system = np.ones((size + 1, size + 1))
    system[-1, -1] = 0
    step = 0.5
    for _ in range(200):
        product = weights @ shortfalls / size
        if product < SETTLED:
            break
        system[:size, :size] = np.diag(shortfalls / weights) - margins
        target = product * max((1 - step) ** 2, 0.02) / weights - shortfalls
        move = np.linalg.solve(system, np.append(target, 0))[:size]
        change = target - shortfalls / weights * move
        steepest_fall = -min((move / weights).min(), (change / shortfalls).min())
        step = 1 / max(1, steepest_fall / 0.95)  # which keeps all of them above 0
        weights = weights + step * move
        shortfalls = shortfalls + step * change
    weights[weights < shortfalls] = 0
    return np.asarray(weights / weights.sum())


def _maximise_entropy(margins: Floats, weights: Floats) -> Floats:
    """The equilibrium of most entropy on the same support, through the dual of that program."""
    support = weights > 0
    level = linalg.orth(margins[np.ix_(support, support)], rcond=1e-9).T  # these combinations must be 0
    if len(level) >= support.sum() - 1:
        return weights
    below = margins[np.ix_(~support, support)]  # and these at most 0
    below = below - below @ level.T @ level
    constraints = np.vstack([level, below / np.abs(below).max(axis=1, keepdims=True, initial=1e-12)])

    def dual(prices: Floats) -> tuple[float, Floats]:
        scores = -prices @ constraints
        shares = np.exp(scores - scores.max())
        return scores.max() + np.log(shares.sum()), -constraints @ shares / shares.sum()

    prices = np.zeros(len(constraints))
    if len(constraints):
        bounds = [(None, None)] * len(level) + [(0, None)] * len(below)
        options = {"ftol": 0, "gtol": 1e-12, "maxcor": 30}
        prices = optimize.minimize(dual, prices, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    flat = np.zeros(len(weights))
    flat[support] = special.softmax(-prices @ constraints)
    # Where rounding left it a hair outside the equilibria, step back towards the point that is inside.
    excess = np.maximum(margins @ flat - 1e-7, 0)
    room = np.maximum(-margins @ weights, 0)
    return np.asarray(flat + (weights - flat) * (excess / (excess + room + 1e-300)).max())
