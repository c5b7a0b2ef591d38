"""Two ways to make one forecast of many clues: a thorough one, and a quick one."""

import math

import numpy as np

import arena

from .clues import Clues
from .vectors import add, copy, fade, fill

LEAST_STEP = 0.001
GROWTH = 1.3  # of a step, with the size of its weight
SQUARES_KEPT = 0.9995  # in each round, so that learning never stops
LEAST_SQUARES = 0.3
SCORES_KEPT = 0.92
RATE = 2.0  # of the exponential weights
CONFIDENCE = 2.0  # turns the leaders' mean vote into log-odds


class Regression:
    """Logistic regression, learned by AdaGrad, with steps that grow with a weight's size.

    So the few clues that matter soon stand out, and the hundreds that do not stay near zero.
    """

    def __init__(self, clues: Clues, n_other: int) -> None:
        self.clues = clues
        self.weights = np.zeros(clues.size)
        self.slopes = np.zeros(clues.size)
        self.squares = np.zeros(clues.size)
        self.errors = np.zeros(n_other)
        self.forecast = np.zeros(n_other)

    def predict(self) -> None:
        """Fill `forecast`."""
        self.clues.vote(self.weights, self.forecast)
        arena.softmax(self.forecast, self.forecast)

    def learn(self, outcome: arena.Floats) -> None:
        """`outcome` is 1 for the move that the opponent made, and else 0."""
        copy(self.errors, outcome)
        add(self.errors, -1.0, self.forecast)
        weights = self.weights
        slopes = self.slopes
        squares = self.squares
        fill(slopes, 0.0)
        self.clues.credit(self.errors, slopes)
        fade(squares, SQUARES_KEPT)
        for clue in range(len(weights)):
            squares[clue] += slopes[clue] * slopes[clue]
            step = LEAST_STEP + GROWTH * abs(weights[clue])
            weights[clue] += step * slopes[clue] / math.sqrt(squares[clue] + LEAST_SQUARES)


class RecentLeaders:
    """Follows the clues that were right in the last dozen rounds, by exponential weights."""

    def __init__(self, clues: Clues, n_other: int) -> None:
        self.clues = clues
        self.scores = np.zeros(clues.size)
        self.weights = np.zeros(clues.size)
        self.forecast = np.zeros(n_other)

    def predict(self) -> None:
        """Fill `forecast`."""
        scores = self.scores
        weights = self.weights
        best = max(scores)
        for clue in range(len(weights)):
            weights[clue] = _nearly_exp(RATE * (scores[clue] - best))
        self.clues.vote(weights, self.forecast)
        arena.softmax(self.forecast, self.forecast, CONFIDENCE / arena.total(weights))

    def learn(self, outcome: arena.Floats) -> None:
        """`outcome` is 1 for the move that the opponent made, and else 0."""
        fade(self.scores, SCORES_KEPT)
        self.clues.credit(outcome, self.scores)


def _nearly_exp(power: float) -> float:
    """`(1 + power/8)⁸`, which stands in for the exponential of a negative number, and is many times as fast."""
    root = max(0.0, 1 + power / 8)
    square = root * root
    return (square * square) * (square * square)
