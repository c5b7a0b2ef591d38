"""The posteriors that Thompson sampling draws from."""

import math

import numpy as np
from numpy.random import Generator

LOSSES, WINS = 0, 1


class BetaSampler:
    """Draws from Beta(1 + wins, 1 + losses) for each of `size` coins: exactly, and faster than `rng.beta` does.

    A Beta(a, b) draw is `X / (X + Y)`, for a Gamma(a) draw X and a Gamma(b) draw Y. For Gamma(a), propose `d·(1 + y)³`
    with `d = a − 1/3` and y normal with variance 1/(9d), and accept it with chance `exp(3d·remainder(y))`: Marsaglia
    and Tsang, A simple method for generating gamma variables, 2000. Here one draw accepts or rejects both proposals.
    """

    def __init__(self, size: int) -> None:
        self._shapes = np.full((size, 2), 2 / 3)  # d, for the losses and the wins
        self._scales = 1 / np.sqrt(9 * self._shapes)

    def update(self, coin: int, won: float) -> None:
        """Count a win (true, or 1) or a loss (false, or 0)."""
        outcome = int(won != 0)
        self._shapes[coin, outcome] += 1.0
        self._scales[coin, outcome] = 1 / math.sqrt(9 * self._shapes[coin, outcome])

    def draw(self, coin: int, rng: Generator) -> float:
        """A draw of the coin's chance of a win."""
        wins, losses = self._shapes[coin, WINS], self._shapes[coin, LOSSES]
        while True:
            x = self._scales[coin, WINS] * rng.standard_normal()
            y = self._scales[coin, LOSSES] * rng.standard_normal()
            uniform = rng.random()
            least = 1 + min(0.0, x, y)
            # The first test needs no logarithm and nearly always decides, as remainder(y) ≥ −y⁴ / (4·least).
            if uniform * least > 0.75 * (wins * (x * x) * (x * x) + losses * (y * y) * (y * y)):
                break
            if least > 0 and math.log(1 - uniform) < 3 * (wins * _remainder(x) + losses * _remainder(y)):
                break
        for_wins = wins * _cube(1 + x)
        for_losses = losses * _cube(1 + y)
        return float(for_wins / (for_wins + for_losses))


def _cube(value: float) -> float:
    return value * value * value


def _remainder(y: float) -> float:
    """What is left of `ln(1 + y)` after three terms of its series."""
    return math.log(1 + y) - y + y * y / 2 - _cube(y) / 3
