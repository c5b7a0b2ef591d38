"""Thompson sampling: play each action with the chance that it is the best."""

import math
from typing import Literal

import numpy as np
from numpy.random import Generator

import arena

LOSSES, WINS = 0, 1


@arena.register(groups=["learners"], examples=['thompson(posterior="normal")'])
class Thompson(arena.Strategy, compiled=True):
    """Draws a mean for each action from its posterior, and plays the action with the highest.

    With `posterior="beta"` that is Beta(1 + wins, 1 + losses), where a reward x counts as a win with chance x.

    With "normal", payoffs are taken to be normal, with the standard deviation that the game states as
    `seat.rules["deviation"]`, or else half the payoff range. The prior is normal too, with three standard deviations
    to each end of the range. This is the default in a game that states a deviation, as `testbed` does, and "beta" in
    any other.

    Thompson, On the likelihood that one unknown probability exceeds another in view of the evidence of two samples,
    1933; Agrawal and Goyal, Analysis of Thompson sampling for the multi-armed bandit problem, 2012.
    """

    posterior: Literal["beta", "normal"] | None = None

    def start(self, seat: arena.Seat) -> None:
        self.is_normal = self.posterior == "normal" or (self.posterior is None and "deviation" in seat.rules)
        self.normal = NormalPosteriors(seat, seat.n_actions if self.is_normal else 0)
        self.beta = BetaPosteriors(0 if self.is_normal else seat.n_actions)
        self.draws = np.zeros(seat.n_actions)

    def act(self) -> int:
        draws, rng = self.draws, self.rng
        if self.is_normal:
            for action in range(len(draws)):
                draws[action] = self.normal.draw(action, rng)
        else:
            for action in range(len(draws)):
                draws[action] = self.beta.draw_odds(action, rng)
        return arena.argmax(draws, rng)

    def observe(self, turn: arena.Turn) -> None:
        if self.is_normal:
            self.normal.update(turn.action, turn.payoff)
        else:
            self.beta.update(turn.action, int(self.rng.random() < turn.reward))


class NormalPosteriors:
    """Beliefs about the means of normal payoffs whose standard deviation is known."""

    def __init__(self, seat: arena.Seat, size: int) -> None:
        span = seat.high - seat.low
        self.deviation, prior = float(seat.rules.get("deviation", span / 2)), span / 6
        self.means, self.errors = np.full(size, seat.low + span / 2), np.full(size, prior)
        self.counts = np.full(size, (self.deviation / prior) ** 2 if prior else 0.0)  # the prior is worth some pulls

    def draw(self, action: int, rng: Generator) -> float:
        """A draw of an action's mean."""
        return float(self.means[action] + self.errors[action] * rng.standard_normal())

    def update(self, action: int, payoff: float) -> None:
        """Take a payoff into account."""
        self.counts[action] += 1.0
        self.means[action] += (payoff - self.means[action]) / self.counts[action]
        self.errors[action] = self.deviation / math.sqrt(self.counts[action])


class BetaPosteriors:
    """Beliefs about the chances of coins, drawn exactly and several times as fast as by `rng.beta`.

    The odds of a Beta(a, b) chance are a Gamma(a) draw over a Gamma(b) draw. For Gamma(a), propose `d·(1 + y)³` with
    `d = a − 1/3` and y normal with variance 1/(9d), and accept it with chance `exp(3d·remainder(y))`: Marsaglia and
    Tsang, A simple method for generating gamma variables, 2000. Here one coin accepts or rejects both proposals.
    """

    def __init__(self, size: int) -> None:
        self.shapes = np.full((size, 2), 2 / 3)  # d, for the losses and the wins
        self.scales = 1 / np.sqrt(9 * self.shapes)

    def draw_odds(self, action: int, rng: Generator) -> float:
        """The odds `p / (1 − p)` of a draw of an action's chance p."""
        wins, losses = self.shapes[action, WINS], self.shapes[action, LOSSES]
        while True:
            x = self.scales[action, WINS] * rng.standard_normal()
            y = self.scales[action, LOSSES] * rng.standard_normal()
            coin, least = rng.random(), 1 + min(0.0, x, y)
            # The first test needs no logarithm and nearly always decides, as remainder(y) ≥ −y⁴ / (4·least).
            if coin * least > 0.75 * (wins * (x * x) * (x * x) + losses * (y * y) * (y * y)) or (
                least > 0 and math.log(1 - coin) < 3 * (wins * _remainder(x) + losses * _remainder(y))
            ):
                return float(wins * _cube(1 + x) / (losses * _cube(1 + y)))

    def update(self, action: int, outcome: int) -> None:
        """Count a win (1) or a loss (0)."""
        self.shapes[action, outcome] += 1.0
        self.scales[action, outcome] = 1 / math.sqrt(9 * self.shapes[action, outcome])


def _cube(value: float) -> float:
    return value * value * value


def _remainder(y: float) -> float:
    """What is left of `ln(1 + y)` after three terms of its series."""
    return math.log(1 + y) - y + y * y / 2 - _cube(y) / 3
