"""95% intervals for means over repetitions."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from arena.core.numerics import Floats

TAIL = 0.025


class Mean(NamedTuple):
    """Means with their intervals, which are NaN after a single repetition."""

    mean: Floats
    low: Floats
    high: Floats


def critical(repetitions: Any, tail: Any = TAIL) -> Any:
    """How many standard errors a mean's interval reaches to each side."""
    return stdtrit(np.asarray(repetitions) - 1.0, 1 - tail)


def centred(samples: Floats) -> tuple[Floats, Floats]:
    """The means along the last axis, and the deviations from them. Equal samples deviate by exactly 0."""
    shifted = samples - samples[..., :1]
    offset = shifted.mean(axis=-1, keepdims=True)
    return (samples[..., :1] + offset)[..., 0], shifted - offset


def mean_of(samples: Floats, tail: Any = TAIL) -> Mean:
    """Student's interval along the last axis, lengthened on the side of a skew by its Cornish–Fisher term.

    Payoffs are often skewed, as when a learner now and then locks in on a poor action.
    """
    count, (mean, deviations) = samples.shape[-1], centred(samples)
    size = np.abs(deviations).max(axis=-1)
    deviations /= np.where(size > 0, size, 1)[..., None]  # so that no power of them overflows or vanishes
    squares = deviations * deviations
    with np.errstate(invalid="ignore", divide="ignore"):
        variance = squares.sum(axis=-1) / (count - 1)
        skew = np.nan_to_num((squares * deviations).mean(axis=-1) / variance**1.5)
    reach, error = critical(count, tail), size * np.sqrt(variance / count)
    lean = skew * (2 * reach**2 + 1) / (6 * np.sqrt(count))
    return Mean(mean, mean - error * (reach + np.maximum(-lean, 0)), mean + error * (reach + np.maximum(lean, 0)))


def wilson(successes: Any, trials: int) -> Mean:
    """A share with Wilson's interval, which is not empty when the share is 0 or 1."""
    share, weight = successes / trials, critical(np.inf) ** 2 / trials
    centre, reach = share + weight / 2, np.sqrt(weight * (share * (1 - share) + weight / 4))
    return Mean(share, np.maximum(centre - reach, 0) / (1 + weight), np.minimum((centre + reach) / (1 + weight), 1))
