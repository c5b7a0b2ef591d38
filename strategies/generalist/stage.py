"""The game of one round, as one seat sees it."""

import functools
from typing import NamedTuple

import numpy as np

import arena

TIE = 1e-9  # rewards that differ by less count as equal
HIDDEN_ROUNDS = 200  # taken for the length of a match that hides it


class Maxmin(NamedTuple):
    """The mixture that guarantees a player the most, and what it guarantees."""

    mixture: arena.Floats
    value: float


class Stage:
    """Both players' rewards, from 0 to 1, by this seat's action and then the opponent's.

    `own` and `other` are for the moves as played. `own_chosen` and `other_chosen` are for the moves as chosen, and so
    allow for noise. `own_slips` and `other_slips` hold the chance of each played move, by the chosen one.
    `fidelity` is the seat's.
    """

    def __init__(self, seat: arena.Seat) -> None:
        assert seat.payoffs is not None
        tables = seat.payoffs if seat.index == 0 else seat.payoffs[::-1].transpose(0, 2, 1)
        self.own = arena.scaled(tables[0])
        self.other = arena.scaled(tables[1])
        self.n_own, self.n_other = self.own.shape
        self.own_slips = arena.slip_chances(self.n_own, seat.noise)
        self.other_slips = arena.slip_chances(self.n_other, seat.noise)
        self.fidelity = seat.fidelity
        self.own_chosen = self.own_slips @ self.own @ self.other_slips
        self.other_chosen = self.own_slips @ self.other @ self.other_slips


def maxmin(rewards: arena.Floats) -> Maxmin:
    """Of the player who chooses the row."""
    mixture = np.array(_safest_mixture(tuple(map(tuple, rewards.tolist()))))
    return Maxmin(mixture, float((mixture @ rewards).min()))


@functools.lru_cache(maxsize=256)  # the interpreter starts a player anew for each repetition
def _safest_mixture(rewards: tuple[tuple[float, ...], ...]) -> tuple[float, ...]:
    """The least weights that earn 1 against every column, once all rewards are positive, are in proportion to it."""
    from scipy.optimize import linprog

    positive = np.array(rewards) - np.min(rewards) + 1
    n_rows, n_columns = positive.shape
    weights = np.maximum(linprog(np.ones(n_rows), -positive.T, -np.ones(n_columns)).x, 0)
    return tuple(weights / weights.sum())


def replies(rewards: arena.Floats) -> arena.Floats:
    """For each row, equal chances for the columns that earn most in it."""
    is_best = rewards > rewards.max(axis=1, keepdims=True) - TIE
    return np.asarray(is_best / is_best.sum(axis=1, keepdims=True))


def rounds_after(this_round: int, rounds: int) -> int:
    """How many rounds follow this one. A trained player, which has seen a match end, starts the next."""
    return (rounds - 1 - this_round) % rounds
