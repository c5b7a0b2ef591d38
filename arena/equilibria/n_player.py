"""Equilibria of games with any number of players."""

import itertools
from collections.abc import Iterator

import numpy as np

from arena.core.game import Profile
from arena.core.matrix_game import expected_payoffs
from arena.core.numerics import Floats, Ints
from arena.equilibria.verification import as_distribution

EFFORT = 4e9  # payoffs visited: about ten seconds
STEP_OVERHEAD = 20_000


def pure_equilibria(payoffs: Floats) -> Ints:
    """A row of actions for each joint action from which nobody gains by deviating."""
    stable = np.ones(payoffs.shape[1:], np.bool_)
    for seat, table in enumerate(payoffs):
        best = table.max(axis=seat, keepdims=True)
        stable &= table >= best - min(2 * np.finfo(float).eps * np.abs(table).max(), 1e-12 * np.ptp(table))
    return np.argwhere(stable)


def mixed_candidates(payoffs: Floats) -> Iterator[Profile]:
    """Answers for normalised payoffs, to be checked: damped Newton steps on the equilibrium conditions.

    Each action has no weight or no shortfall from its seat's value: `a + b - hypot(a, b)` is zero just then.
    """
    rng, sizes = np.random.default_rng(0), payoffs.shape[1:]
    seat_of = np.repeat(np.arange(len(sizes)), sizes)
    belongs = np.equal.outer(seat_of, np.arange(len(sizes))).astype(float)
    steps = EFFORT / (len(sizes) * (payoffs.size + len(sizes) * STEP_OVERHEAD) + len(seat_of) ** 3)

    def conditions(point: Floats) -> tuple[Floats, Floats, Floats]:
        weights = point[: len(seat_of)]
        expected = np.concatenate(expected_payoffs(payoffs, _split(weights, sizes)))
        shortfall = point[len(seat_of) :][seat_of] - expected
        return np.r_[weights + shortfall - np.hypot(weights, shortfall), weights @ belongs - 1], weights, shortfall

    for attempt in itertools.count():
        start = tuple(rng.dirichlet(np.full(size, 1.0 if attempt else 1e4)) for size in sizes)
        point, damping = np.concatenate([*start, [max(seat) for seat in expected_payoffs(payoffs, start)]]), 1e-2
        errors, weights, shortfall = conditions(point)
        for _ in range(80):
            if (steps := steps - 1) < 0:
                return
            length = np.hypot(weights, shortfall) + 1e-300
            by_shortfall = (1 - shortfall / length)[:, None] * np.c_[-_slopes(payoffs, _split(weights, sizes)), belongs]
            jacobian = np.r_[by_shortfall, np.c_[belongs.T, np.zeros((len(sizes),) * 2)]]
            jacobian[np.diag_indices(len(seat_of))] += 1 - weights / length
            normal = jacobian.T @ jacobian + damping * np.eye(len(point))
            trial = point - np.linalg.solve(normal, jacobian.T @ errors)
            tried = conditions(trial)
            if tried[0] @ tried[0] < errors @ errors:
                point, (errors, weights, shortfall), damping = trial, tried, max(damping / 5, 1e-14)
            else:
                damping *= 4
            if np.abs(errors).max() < 1e-13 or damping > 1e3:
                break
        yield tuple(map(as_distribution, _split(weights, sizes)))


def _split(weights: Floats, sizes: tuple[int, ...]) -> Profile:
    return tuple(np.split(weights, np.cumsum(sizes)[:-1]))


def _slopes(payoffs: Floats, profile: Profile) -> Floats:
    """How each action's expected payoff changes with the weight of each action of another seat."""
    seats = range(len(profile))
    blocks = [[np.zeros((len(own), len(other))) for other in profile] for own in profile]
    for own, other in itertools.permutations(seats, 2):
        table = np.moveaxis(payoffs[own], (own, other), (0, 1))
        for seat in reversed(seats):
            table = table if seat in (own, other) else table @ profile[seat]
        blocks[own][other] = table
    return np.block(blocks)
