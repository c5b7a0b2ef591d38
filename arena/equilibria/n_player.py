"""Equilibria of games with any number of players."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.core.game import Profile
from arena.core.matrix_game import expected_payoffs
from arena.core.numerics import Floats, Ints
from arena.equilibria.verification import as_distribution

EFFORT = 4e9  # payoffs visited: about ten seconds
STEP_OVERHEAD = 20_000
MAX_STEPS = 80  # from one start


def pure_equilibria(payoffs: Floats) -> Ints:
    """A row of actions for each joint action from which nobody gains by deviating."""
    stable = np.ones(payoffs.shape[1:], np.bool_)
    for seat, table in enumerate(payoffs):
        best = table.max(axis=seat, keepdims=True)
        rounding = min(2 * np.finfo(float).eps * np.abs(table).max(), 1e-12 * np.ptp(table))
        stable &= table >= best - rounding
    return np.argwhere(stable)


def mixed_candidates(payoffs: Floats) -> Iterator[Profile]:
    """Answers for normalised payoffs, to be checked: damped Newton steps on the equilibrium conditions."""
    rng = np.random.default_rng(0)
    conditions = _Conditions(payoffs)
    sizes = payoffs.shape[1:]
    steps_left = EFFORT / (len(sizes) * (payoffs.size + len(sizes) * STEP_OVERHEAD) + sum(sizes) ** 3)
    for attempt in itertools.count():
        concentration = 1e4 if attempt == 0 else 1.0  # the first start is nearly uniform
        start = tuple(rng.dirichlet(np.full(size, concentration)) for size in sizes)
        point = conditions.start_at(start)
        damping = 1e-2
        for _ in range(MAX_STEPS):
            steps_left -= 1
            if steps_left < 0:
                return
            trial = conditions.step(point, damping)
            if trial.errors @ trial.errors < point.errors @ point.errors:
                point = trial
                damping = max(damping / 5, 1e-14)
            else:
                damping *= 4
            if np.abs(point.errors).max() < 1e-13 or damping > 1e3:
                break
        yield tuple(map(as_distribution, _split(point.weights, sizes)))


class _Point(NamedTuple):
    """The `unknowns` are all actions' `weights`, and then all seats' values."""

    unknowns: Floats
    weights: Floats
    shortfalls: Floats  # of each action's expected payoff from its seat's value
    errors: Floats  # of each condition


class _Conditions:
    """The equations that hold at an equilibrium.

    Each seat's weights add up to 1, and each action has no weight or no shortfall: `a + b - hypot(a, b)` is zero
    just then.
    """

    def __init__(self, payoffs: Floats) -> None:
        self.payoffs = payoffs
        self.sizes = payoffs.shape[1:]
        seats = np.arange(len(self.sizes))
        self.seat_of = np.repeat(seats, self.sizes)  # by action
        self.belongs = np.equal.outer(self.seat_of, seats).astype(float)  # by action and seat

    def start_at(self, profile: Profile) -> _Point:
        """The point at which each seat's value is what its best response to the profile earns."""
        values = [max(expected) for expected in expected_payoffs(self.payoffs, profile)]
        return self._evaluate(np.concatenate([*profile, values]))

    def step(self, point: _Point, damping: float) -> _Point:
        """One step of Levenberg and Marquardt's method."""
        jacobian = self._jacobian(point)
        normal = jacobian.T @ jacobian + damping * np.eye(len(point.unknowns))
        return self._evaluate(point.unknowns - np.linalg.solve(normal, jacobian.T @ point.errors))

    def _evaluate(self, unknowns: Floats) -> _Point:
        weights = unknowns[: len(self.seat_of)]
        values = unknowns[len(self.seat_of) :]
        expected = np.concatenate(expected_payoffs(self.payoffs, _split(weights, self.sizes)))
        shortfalls = values[self.seat_of] - expected
        action_errors = weights + shortfalls - np.hypot(weights, shortfalls)
        seat_errors = weights @ self.belongs - 1
        return _Point(unknowns, weights, shortfalls, np.r_[action_errors, seat_errors])

    def _jacobian(self, point: _Point) -> Floats:
        seats = len(self.sizes)
        length = np.hypot(point.weights, point.shortfalls) + 1e-300
        shortfall_slopes = np.c_[-_slopes(self.payoffs, _split(point.weights, self.sizes)), self.belongs]
        action_rows = (1 - point.shortfalls / length)[:, None] * shortfall_slopes
        seat_rows = np.c_[self.belongs.T, np.zeros((seats, seats))]
        jacobian: Floats = np.r_[action_rows, seat_rows]
        jacobian[np.diag_indices(len(self.seat_of))] += 1 - point.weights / length
        return jacobian


def _split(weights: Floats, sizes: tuple[int, ...]) -> Profile:
    return tuple(np.split(weights, np.cumsum(sizes)[:-1]))


def _slopes(payoffs: Floats, profile: Profile) -> Floats:
    """How each action's expected payoff changes with the weight of each action of another seat."""
    seats = range(len(profile))
    blocks = [[np.zeros((len(own), len(other))) for other in profile] for own in profile]
    for own, other in itertools.permutations(seats, 2):
        table = np.moveaxis(payoffs[own], (own, other), (0, 1))
        for seat in reversed(seats):
            if seat not in (own, other):
                table = table @ profile[seat]
        blocks[own][other] = table
    return np.block(blocks)
