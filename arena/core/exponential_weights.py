"""The distribution that EXP3, Hedge and their relatives play."""

import math

import numpy as np
from numpy.random import Generator

from arena.core.numerics import Floats, below
from arena.core.sum_tree import SumTree
from arena.errors import InputError

LEAST_PROBABILITY = 1e-100  # noise can play an action whose probability has underflowed
GREATEST_EXPONENT = 64.0
LEAST_TOTAL = math.exp(-GREATEST_EXPONENT)


class ExponentialWeights:
    """The distribution `(1 − mixing)·softmax(rate·scores) + mixing/size`, over scores that start at 0.

    `draw` and `add` take time logarithmic in `size`. The weights are kept as `exp(rate·(score − centre))`, and the
    centre moves when they grow too large or too small. So none overflows, and one that has underflowed can come back.
    """

    def __init__(self, size: int, rate: float = 1.0, mixing: float = 0.0) -> None:
        if size < 1:
            raise InputError(f"Exponential weights need at least one action, not {size}.")
        self.size = size
        self._scores = np.zeros(size)
        self._tree = SumTree(size)
        self._chances = np.zeros(size)
        self.tune(rate, mixing)

    def tune(self, rate: float, mixing: float) -> None:
        """Set the learning rate, which applies to the scores so far too, and the share of uniform play."""
        if not (rate >= 0 and 0 <= mixing <= 1):
            raise InputError("Exponential weights need a rate of at least 0, and a mixing from 0 to 1.")
        self._rate = float(rate)
        self._mixing = float(mixing)
        self._floor = max(mixing / self.size, LEAST_PROBABILITY)
        self._recentre()

    def draw(self, rng: Generator) -> int:
        """An action, drawn with its `probability`."""
        if rng.random() < self._mixing:
            return below(self.size, rng)
        return self._tree.find(rng.random())

    def probability(self, action: int) -> float:
        """The chance of drawing an action. It is never 0, so it is safe to divide by."""
        return float((1 - self._mixing) / self._tree.total * self._tree.leaves[action] + self._floor)

    def probabilities(self) -> Floats:
        """The `probability` of every action, in an array that the next call overwrites."""
        for action in range(self.size):
            self._chances[action] = self.probability(action)
        return self._chances

    def add(self, action: int, amount: float) -> None:
        """Add to the score of one action."""
        self._scores[action] += amount
        exponent = self._exponent(action)
        if exponent < GREATEST_EXPONENT:
            self._tree.set(action, math.exp(exponent))
        if exponent >= GREATEST_EXPONENT or self._tree.total < LEAST_TOTAL:
            self._recentre()

    def add_each(self, amounts: Floats) -> None:
        """Add to the score of every action."""
        self._scores += amounts
        self._recentre()

    def _exponent(self, action: int) -> float:
        return self._rate * (float(self._scores[action]) - self._centre)

    def _recentre(self) -> None:
        """Work out every weight anew, the greatest being 1."""
        self._centre = float(max(self._scores))
        weights = self._tree.leaves
        for action in range(self.size):
            weights[action] = math.exp(self._exponent(action))
        self._tree.add_up()
