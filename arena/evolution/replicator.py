"""Replicator dynamics (Taylor and Jonker, 1978), for one population or for one in each of two roles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.numerics import Floats


def paths(tables: Sequence[Floats], starts: Sequence[Floats], mutation: float, times: Floats) -> list[Floats]:
    """Each population's shares by time and player. Its table holds its payoffs against the other, or against itself.

    Without mutation the logarithms of the shares are integrated, so that a share that gets tiny can come back and
    none turns negative; nashpy's solver lets both happen on long runs.
    """
    from scipy.integrate import solve_ivp
    from scipy.special import softmax

    ends, start = np.cumsum([len(start) for start in starts])[:-1], np.concatenate(starts)
    absent = np.where(start > 0, 0, -np.inf)
    tables = [table - table.mean() for table in tables]

    def shares(state: Floats) -> list[Floats]:
        if mutation:
            return [part / part.sum(axis=-1, keepdims=True) for part in np.split(np.maximum(state, 0), ends, axis=-1)]
        return [softmax(part, axis=-1) for part in np.split(state + absent, ends, axis=-1)]

    def change(_: float, state: Floats) -> Any:
        populations, changes = shares(state), []
        for table, own, other in zip(tables, populations, populations[::-1], strict=True):
            advantage = (earned := table @ other) - own @ earned
            changes.append(own * advantage + mutation * (1 / len(own) - own) if mutation else advantage)
        return np.concatenate(changes)

    state = start if mutation else np.log(np.where(start > 0, start, 1))
    accuracy = {"rtol": 1e-9, "atol": 1e-14 if mutation else 1e-9}
    return shares(solve_ivp(change, (0, times[-1]), state, "LSODA", times, **accuracy).y.T)
