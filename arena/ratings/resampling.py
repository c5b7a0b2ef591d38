"""Other outcomes that a tournament might have had.

Repetitions are independent, but the matches of one repetition may not be. So a plausible other outcome is the mean
plus a random combination of whole repetitions' deviations from it: the multiplier bootstrap.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from arena.core.numerics import Floats
from arena.ratings.intervals import Mean, centre_samples, critical, mean_of
from arena.ratings.unseen import Allowance

DRAWS = 2_000
MAX_BATCHES = 500


@dataclass(frozen=True, eq=False)
class Estimate:
    """Each player's score and interval. `draws` are plausible other scores, by draw and player, if any are known."""

    score: Floats
    low: Floats
    high: Floats
    draws: Floats

    @classmethod
    def exact(cls, score: Floats) -> "Estimate":
        """Scores in which chance played no part."""
        return cls(score, score, score, score[None])

    @classmethod
    def without_interval(cls, score: Floats) -> "Estimate":
        """Scores whose uncertainty is not known."""
        unknown = np.full(len(score), np.nan)
        return cls(score, unknown, unknown, np.zeros((0, len(score))))

    def allow_for(self, unseen: Allowance, agreement: Floats) -> "Estimate":
        """With room for an unseen event. The draws, and so the ranks, get all of it, whatever the `agreement`."""
        if not len(self.draws):
            return self
        interval = Mean(self.score, self.low, self.high)
        errors = np.maximum(*unseen.beyond(self.draws.std(axis=0)))
        draws = self.draws + np.random.default_rng(1).normal(0, errors, self.draws.shape)
        return Estimate(*unseen.restrain(interval, agreement).widen(interval), draws)


def estimate_means(samples: Floats) -> Estimate:
    """The means of scores by player and repetition."""
    if samples.shape[1] == 1:
        return Estimate.without_interval(samples[:, 0])
    return Estimate(*mean_of(samples), np.vstack(list(draw_means(samples, DRAWS))))


def draw_means_allowing(
    samples: Floats, unseen: Allowance, count: int, draw_noise: Callable[[np.random.Generator], Floats]
) -> Iterator[Floats]:
    """Other means, one set at a time, spread as far as `unseen` asks. The noise is standard normal, for each mean."""
    extra = unseen.beyond(samples.std(axis=1) / math.sqrt(samples.shape[1]))
    rng = np.random.default_rng(1)
    for means in itertools.chain.from_iterable(draw_means(samples, count)):
        noise = draw_noise(rng)
        yield means + noise * np.where(noise > 0, extra.up, extra.down)


def draw_means(samples: Floats, count: int) -> Iterator[Floats]:
    """Other means that the samples might have, some rows at a time. 95% of them lie in Student's interval."""
    repetitions = samples.shape[1]
    mean, deviations = centre_samples(samples)
    batches = min(repetitions, MAX_BATCHES)
    if batches < repetitions:
        deviations = np.add.reduceat(deviations, np.arange(batches) * repetitions // batches, axis=1)
    scale = critical(batches) / critical(np.inf) * np.sqrt(batches / (batches - 1)) / repetitions
    if len(mean) < batches:  # the same covariance, from fewer random numbers
        deviations = np.linalg.qr(deviations.T).R.T
    multipliers = np.random.default_rng(0).normal(0, scale, (count, deviations.shape[1]))
    for part in np.array_split(multipliers, 1 + count * len(mean) // 5_000_000):
        yield mean + part @ deviations.T
