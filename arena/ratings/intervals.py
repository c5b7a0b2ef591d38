"""95% intervals for means over repetitions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from arena.core.numerics import Floats, Ints

TAIL = 0.025


class Mean(NamedTuple):
    """Means with their intervals, which are NaN after a single repetition."""

    mean: Floats
    low: Floats
    high: Floats


def critical(repetitions: ArrayLike, tail: float | Floats = TAIL) -> Floats:
    """How many standard errors a mean's interval reaches to each side."""
    quantile: Floats = stdtrit(np.asarray(repetitions) - 1.0, 1 - tail)
    return quantile


def centre_samples(samples: Floats) -> tuple[Floats, Floats]:
    """The means along the last axis, and the deviations from them. Equal samples deviate by exactly 0."""
    shifted = samples - samples[..., :1]
    offset = shifted.mean(axis=-1, keepdims=True)
    return (samples[..., :1] + offset)[..., 0], shifted - offset


def mean_of(samples: Floats, tail: float | Floats = TAIL) -> Mean:
    """Student's interval along the last axis, lengthened on the side of a skew by its Cornish–Fisher term.

    Payoffs are often skewed, as when a learner now and then locks in on a poor action.
    """
    count = samples.shape[-1]
    mean, deviations = centre_samples(samples)
    size = np.abs(deviations).max(axis=-1)
    deviations /= np.where(size > 0, size, 1)[..., None]  # so that no power of them overflows or vanishes
    squares = deviations * deviations
    with np.errstate(invalid="ignore", divide="ignore"):
        variance = squares.sum(axis=-1) / (count - 1)
        skew = np.nan_to_num((squares * deviations).mean(axis=-1) / variance**1.5)
    error = size * np.sqrt(variance / count)
    reach = critical(count, tail)
    lean = skew * (2 * reach**2 + 1) / (6 * np.sqrt(count))
    low = mean - error * (reach + np.maximum(-lean, 0))
    high = mean + error * (reach + np.maximum(lean, 0))
    return Mean(mean, low, high)


def weigh_samples(per_round: Floats, rounds: Floats) -> Floats:
    """Samples whose mean is the total over the total rounds, and whose spread gives that ratio's interval.

    The repetition is the last axis. The samples are those of the delta method (Cochran, Sampling Techniques, chapter
    6); one alone means nothing.
    """
    weights = rounds / rounds.mean(axis=-1, keepdims=True)
    first = per_round[..., :1]  # measured from this, equal repetitions stay exactly equal
    ratio = first + (weights * (per_round - first)).mean(axis=-1, keepdims=True)
    return np.asarray(ratio + weights * (per_round - ratio))


def wilson(successes: Ints, trials: int) -> Mean:
    """A share with Wilson's interval, which is not empty when the share is 0 or 1."""
    share = successes / trials
    weight = critical(np.inf) ** 2 / trials
    centre = share + weight / 2
    reach = np.sqrt(weight * (share * (1 - share) + weight / 4))
    low = np.maximum(centre - reach, 0) / (1 + weight)
    high = np.minimum((centre + reach) / (1 + weight), 1)
    return Mean(share, low, high)
