"""Tells from a game's payoffs which action is to cooperate."""

import numpy as np

from arena.core.numerics import Floats


def cooperative_actions(payoffs: Floats, symmetric: bool) -> tuple[int, ...] | None:
    """Each seat's cooperative action in a game of two actions a seat, or None if the payoffs do not tell.

    To cooperate is to do what is better for all others, whatever they do, and all must prefer that everyone does so.
    In a symmetric game without such an action, it is to play the one on which all would rather meet.
    """
    if len(payoffs) < 2 or set(payoffs.shape[1:]) != {2}:
        return None
    kind = [_kind_action(payoffs, seat) for seat in range(len(payoffs))]
    actions = tuple(action for action in kind if action is not None)
    if len(actions) == len(payoffs):
        candidates = [actions]
    elif symmetric:
        candidates = [(0,) * len(payoffs), (1,) * len(payoffs)]
    else:
        return None
    for candidate in candidates:
        opposite = tuple(1 - action for action in candidate)
        if all(table[candidate] > table[opposite] for table in payoffs):
            return candidate
    return None


def _kind_action(payoffs: Floats, seat: int) -> int | None:
    """The seat's action that never pays another seat less than its other action does, and sometimes more."""
    first, second = np.moveaxis(payoffs, 1 + seat, 0)
    gains = np.delete(first - second, seat, axis=0)
    if gains.min() >= 0 and gains.max() > 0:
        return 0
    if gains.max() <= 0 and gains.min() < 0:
        return 1
    return None
