"""How far a mean may be off because of an event that the repetitions never, or hardly ever, saw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats
from arena.ratings.intervals import TAIL, Mean, critical

ENOUGH = 10  # repetitions that differ from the rest, from which on their spread speaks for itself
MOST_GROWTH = 1.09  # of the interval of a mean whose repetitions differ in the ordinary way


class Limits(NamedTuple):
    """The least and the most that each row of samples can be."""

    low: Floats
    high: Floats

    @classmethod
    def for_all(cls, rows: int, low: float, high: float) -> "Limits":
        """The same limits for so many rows."""
        return cls(np.full(rows, float(low)), np.full(rows, float(high)))


class Allowance(NamedTuple):
    """How far each mean's interval must at least reach, to each side."""

    down: Floats
    up: Floats

    def widen(self, interval: Mean) -> Mean:
        """The interval, lengthened where it falls short."""
        mean, low, high = interval
        return Mean(mean, np.minimum(low, mean - self.down), np.maximum(high, mean + self.up))

    def less(self, other: "Allowance") -> "Allowance":
        """The allowance for these means less the other's."""
        return Allowance(np.maximum(self.down, other.up), np.maximum(self.up, other.down))

    def restrain(self, interval: Mean, agreement: Floats) -> "Allowance":
        """The allowance for means over several matches: in full only as far as their own repetitions agree."""
        mean, low, high = interval
        down = np.clip(MOST_GROWTH * (mean - low), agreement * self.down, self.down)
        up = np.clip(MOST_GROWTH * (high - mean), agreement * self.up, self.up)
        return Allowance(down, up)

    def beyond(self, errors: Floats) -> "Allowance":
        """The standard errors that must be added to these, independently, to reach as far."""
        down, up = (np.sqrt(np.maximum((reach / critical(np.inf)) ** 2 - errors**2, 0)) for reach in self)
        return Allowance(down, up)


def agreement_of(repetitions: Floats | int, exceptions: Floats) -> Floats:
    """1 where all repetitions agree, falling to 0 as the `exceptions` reach `ENOUGH` or a quarter of them."""
    return np.asarray(np.maximum(1 - exceptions / np.minimum(ENOUGH, repetitions / 4), 0))


def measure_agreement(samples: Floats, spans: Floats) -> Floats:
    """The agreement of each row's repetitions, apart from rounding in a range of that span."""
    rounding = 1e-9 * spans[:, None]
    changes = (np.abs(np.diff(samples[:, : 4 * ENOUGH])) > rounding).sum(axis=1)
    rows = changes < 2 * ENOUGH  # the others have enough exceptions, and are spared the median
    usual = np.median(samples[rows], axis=1, keepdims=True)
    exceptions = np.full(len(samples), float(ENOUGH))
    exceptions[rows] = (np.abs(samples[rows] - usual) > rounding[rows]).sum(axis=1)
    return agreement_of(samples.shape[1], exceptions)


def unseen_share(repetitions: Floats | int) -> Floats:
    """The chance that an event may have, though so many repetitions missed it: about 3 / n, by the rule of three."""
    return np.asarray(1 - (2 * TAIL) ** (1 / repetitions))


def allow_for_unseen(samples: Floats, chance: NDArray[np.bool_], limits: Limits) -> Allowance:
    """For each row in which `chance` was in play: room for an event that takes a repetition to either limit."""
    share = chance * measure_agreement(samples, limits.high - limits.low) * unseen_share(samples.shape[1])
    mean = samples.mean(axis=1)
    return Allowance(share * np.maximum(mean - limits.low, 0), share * np.maximum(limits.high - mean, 0))
