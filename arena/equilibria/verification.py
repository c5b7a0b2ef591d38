"""The test of an equilibrium: how much any seat gains by deviating, as a share of its own payoff range."""

import numpy as np

from arena.core.game import Profile
from arena.core.matrix_game import expected_payoffs, scaled
from arena.core.numerics import Floats

TOLERANCE = 1e-9


def normalised(payoffs: Floats) -> Floats:
    """Each seat's payoffs in [0, 1]. The equilibria stay the same, and no scale or offset can upset a solver."""
    return np.stack([scaled(table) for table in payoffs])


def is_opposed(payoffs: Floats) -> bool:
    """Whether normalised payoffs have the same sum in every outcome."""
    return bool(np.ptp(payoffs.sum(axis=0)) < TOLERANCE)


def rounding(payoffs: Floats) -> float:
    """The share of a payoff range that may be only the rounding of floats."""
    shares = [np.abs(table).max() / np.ptp(table) for table in payoffs if np.ptp(table) > 0]
    return float(4 * np.finfo(float).eps * max(shares, default=0))


def as_distribution(weights: Floats) -> Floats:
    """A solver's output, without the tiny weights that rounding left. NaN if no weight remains."""
    weights = np.where(weights > 1e-12 * np.abs(weights).max(), weights, 0.0)
    return np.asarray(weights / weights.sum() if weights.sum() > 0 else np.full(weights.shape, np.nan))


def is_equilibrium(payoffs: Floats, profile: Profile, tolerance: float = TOLERANCE) -> bool:
    """Whether no seat gains more than the tolerance by deviating. `payoffs` are normalised."""
    if [len(strategy) for strategy in profile] != list(payoffs.shape[1:]):
        return False
    pairs = zip(expected_payoffs(payoffs, profile), profile, strict=True)
    return all(expected.max() - expected @ strategy <= tolerance for expected, strategy in pairs)
