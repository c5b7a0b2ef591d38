"""The cross-entropy method: sample vectors from a normal distribution, and move it towards those that score best.

Rubinstein and Kroese, The cross-entropy method, 2004.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.attacks.budget import Budget
from arena.core.numerics import Floats

SAMPLES = 64
ELITE_SHARE = 1 / 6
SMOOTHING = 0.7  # the weight of the elite in the next distribution


class Best(NamedTuple):
    """A vector with its score, which is too high, since the vector was chosen for it.

    `centre` is the mean of the last distribution. Where scores are noisy, it is mostly the better of the two.
    """

    vector: Floats
    score: float
    centre: Floats


def cross_entropy(
    score: Callable[[Floats], float],
    start: ArrayLike,
    spread: ArrayLike,
    budget: Budget,
    rng: np.random.Generator,
    *,
    share: float = 1.0,
    low: ArrayLike = -math.inf,
    high: ArrayLike = math.inf,
    samples: int = SAMPLES,
    generations: int = sys.maxsize,
    after_generation: Callable[[], None] = lambda: None,
) -> Best:
    """The vector between `low` and `high` with the highest score, of those tried before `share` of the budget is gone.

    `score` must spend the rounds that it simulates. The first samples lie about `spread` from `start`, which is
    tried too. Ctrl-C ends the search with the best so far.
    """
    mean = np.array(start, float)
    deviation = np.broadcast_to(np.asarray(spread, float), mean.shape)
    best = Best(mean, -math.inf, mean)
    with budget.part(share), budget.until_interrupted():
        for _ in range(generations):
            vectors = np.clip(rng.normal(mean, deviation, (samples, len(mean))), low, high)
            vectors[0] = mean
            scores = np.zeros(samples)
            for place, vector in enumerate(vectors):
                if not budget.left:
                    return best
                scores[place] = score(vector)
                if scores[place] > best.score:
                    best = Best(vector, float(scores[place]), mean)
            elite = vectors[np.argsort(-scores, kind="stable")[: math.ceil(ELITE_SHARE * samples)]]
            mean = SMOOTHING * elite.mean(axis=0) + (1 - SMOOTHING) * mean
            deviation = SMOOTHING * elite.std(axis=0) + (1 - SMOOTHING) * deviation
            best = best._replace(centre=mean)
            after_generation()
    return best
