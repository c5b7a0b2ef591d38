"""How far a mean may be off because of an event that the repetitions never, or hardly ever, saw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.interfaces.numerics import Floats
from arena.ratings.intervals import TAIL, Mean, critical

ENOUGH = 10  # repetitions that differ from the rest, from which on their spread speaks for itself


class Limits(NamedTuple):
    """The least and the most that each row of samples can be."""

    low: Floats
    high: Floats


class Allowance(NamedTuple):
    """How far each mean's interval must at least reach, to each side."""

    down: Floats
    up: Floats

    def widen(self, interval: Mean) -> Mean:
        """The interval, lengthened where it falls short."""
        mean, low, high = interval
        return Mean(mean, np.minimum(low, mean - self.down), np.maximum(high, mean + self.up))

    def beyond(self, errors: Floats) -> "Allowance":
        """The standard errors that must be added to these, independently, to reach as far."""
        down, up = (np.sqrt(np.maximum((reach / critical(np.inf)) ** 2 - errors**2, 0)) for reach in self)
        return Allowance(down, up)


def unseen_share(repetitions: Floats | int, exceptions: Floats) -> Floats:
    """The chance that an event may have, though so many repetitions missed it: about 3 / n, by the rule of three.

    It fades to 0 as the `exceptions`, the repetitions that differ from the rest, reach `ENOUGH` or a quarter.
    """
    fading = np.maximum(1 - exceptions / np.minimum(ENOUGH, repetitions / 4), 0)
    return np.asarray(fading * (1 - (2 * TAIL) ** (1 / repetitions)))


def allow_for_unseen(samples: Floats, chance: NDArray[np.bool_], limits: Limits) -> Allowance:
    """For each row in which `chance` was in play: room for an event that takes a repetition to either limit."""
    rows = np.flatnonzero(chance)
    rounding = 1e-9 * (limits.high - limits.low)[:, None]
    changes = (np.abs(np.diff(samples[rows, : 4 * ENOUGH])) > rounding[rows]).sum(axis=1)
    rows = rows[changes < 2 * ENOUGH]  # the others have enough exceptions, and are spared the median
    usual = np.median(samples[rows], axis=1)
    exceptions = (np.abs(samples[rows] - usual[:, None]) > rounding[rows]).sum(axis=1)
    share = unseen_share(samples.shape[1], exceptions)
    down = np.zeros(len(samples))
    up = np.zeros(len(samples))
    down[rows] = share * np.maximum(usual - limits.low[rows], 0)
    up[rows] = share * np.maximum(limits.high[rows] - usual, 0)
    return Allowance(down, up)
