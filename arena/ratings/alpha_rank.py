"""α-Rank and the chances of fixation behind it, in logarithms throughout so that no intensity overflows."""

import math
from collections.abc import Callable

import numpy as np

from arena.core.numerics import Floats

STRONGEST = 1e8  # intensity times the payoff range; beyond this only rounding would change
CHUNK = 1_000_000  # numbers that are worked on at once
NEGLIGIBLE = -60  # the logarithm of a term that adds nothing to 1
IMPOSSIBLE = -1e200  # the logarithm of a rate of 0; finite, so that two of them can be subtracted


def log_fixation(table: Floats, population: int, log_fitness: Callable[[Floats], Floats]) -> Floats:
    """By mutant and resident: the logarithm of the chance that one mutant takes over. Nobody plays itself."""
    mutants = np.arange(1, population)
    residents = population - mutants
    mutant, resident = np.indices(table.shape).reshape(2, -1, 1)
    chunks = []
    for part in np.array_split(np.arange(table.size), 1 + table.size * population // CHUNK):
        one = mutant[part]
        other = resident[part]
        invading = (table[one, one] * (mutants - 1) + table[one, other] * residents) / (population - 1)
        holding = (table[other, one] * mutants + table[other, other] * (residents - 1)) / (population - 1)
        barriers = np.cumsum(log_fitness(holding) - log_fitness(invading), axis=1)
        top = barriers.max(axis=1, initial=0)
        terms = np.exp(np.maximum(barriers - top[:, None], NEGLIGIBLE))
        chunks.append(-top - np.log(np.exp(-top) + terms.sum(axis=1)))
    return np.concatenate(chunks).reshape(table.shape)


def weigh_players(table: Floats, alpha: float, population: int) -> Floats:
    """The share of time that a population spends at each player, when mutants are rare.

    Omidshafiei et al., α-Rank: multi-agent evaluation by evolution, 2019.
    """
    by_mutant = log_fixation(_intensify(table, alpha), population, log_fitness=lambda payoffs: payoffs)
    return _stationary(by_mutant.T.copy())


def weigh_profiles(payoffs: Floats, alpha: float, population: int) -> Floats:
    """The share of time at each profile, with a population for each role. The last axis of `payoffs` is the seat."""
    shape = payoffs.shape[:-1]
    profiles = np.arange(math.prod(shape)).reshape(shape)
    rates = np.full((profiles.size, profiles.size), IMPOSSIBLE)
    for seat, size in enumerate(shape):
        # In each row, the profiles that differ only in this seat's player.
        rows = np.moveaxis(profiles, seat, -1).reshape(-1, size)
        earned = _intensify(payoffs[..., seat], alpha).ravel()[rows]
        gains = earned[:, None, :] - earned[:, :, None]
        rates[rows[:, :, None], rows[:, None, :]] = _log_fixation_at(gains, population)
    return _stationary(rates).reshape(shape)


def _log_fixation_at(gains: Floats, population: int) -> Floats:
    """The logarithm of (1 - exp(-gain)) / (1 - exp(-population * gain)), for a mutant whose gain is constant."""
    sizes = np.maximum(np.abs(gains), 1e-100)
    return np.asarray(
        np.log(np.expm1(-sizes) / np.expm1(-population * sizes)) + (population - 1) * np.minimum(gains, 0)
    )


def _intensify(payoffs: Floats, alpha: float) -> Floats:
    span = float(np.ptp(payoffs)) or 1.0
    return np.asarray((payoffs - payoffs.min()) / span * min(alpha * span, STRONGEST))


def _stationary(rates: Floats) -> Floats:
    """The stationary distribution of a chain, from the logarithms of its rates, which are overwritten.

    This is Grassmann, Taksar and Heyman's elimination, which never subtracts.
    """
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] -= np.logaddexp.reduce(rates[last, :last])
        direct = rates[:last, :last]
        detour = rates[:last, last, None] + rates[last, :last]
        lesser = np.exp(np.maximum(-np.abs(direct - detour), NEGLIGIBLE))  # several times as fast as np.logaddexp
        np.add(np.maximum(direct, detour), np.log(1 + lesser), out=direct)
    logs = np.zeros(len(rates))
    for state in range(1, len(rates)):
        logs[state] = np.logaddexp.reduce(logs[:state] + rates[:state, state])
    shares = np.exp(logs - logs.max())
    return np.asarray(shares / shares.sum())
