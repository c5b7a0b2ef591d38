"""Replicator dynamics (Taylor and Jonker, 1978), for one population or for one in each of two roles."""

from collections.abc import Sequence

import numpy as np

from arena.core.numerics import Floats


def integrate(tables: Sequence[Floats], starts: Sequence[Floats], mutation: float, times: Floats) -> list[Floats]:
    """Each population's shares by time and player. Its table holds its payoffs against the other, or against itself.

    Without mutation the logarithms of the shares are integrated, so that a share that gets tiny can come back and
    none turns negative; nashpy's solver lets both happen on long runs.
    """
    from scipy.integrate import solve_ivp
    from scipy.special import softmax

    splits = np.cumsum([len(start) for start in starts])[:-1]
    start = np.concatenate(starts)
    absent = np.where(start > 0, 0, -np.inf)
    tables = [table - table.mean() for table in tables]

    def to_shares(state: Floats) -> list[Floats]:
        if mutation:
            parts = np.split(np.maximum(state, 0), splits, axis=-1)
            return [part / part.sum(axis=-1, keepdims=True) for part in parts]
        return [softmax(part, axis=-1) for part in np.split(state + absent, splits, axis=-1)]

    def derivative(_: float, state: Floats) -> Floats:
        populations = to_shares(state)
        changes = []
        for table, own, other in zip(tables, populations, populations[::-1], strict=True):
            payoffs = table @ other
            advantage = payoffs - own @ payoffs
            if mutation:
                changes.append(own * advantage + mutation * (1 / len(own) - own))
            else:
                changes.append(advantage)
        return np.concatenate(changes)

    state = start if mutation else np.log(np.where(start > 0, start, 1))
    tolerance = 1e-14 if mutation else 1e-9
    solution = solve_ivp(derivative, (0, times[-1]), state, method="LSODA", t_eval=times, rtol=1e-9, atol=tolerance)
    return to_shares(solution.y.T)
