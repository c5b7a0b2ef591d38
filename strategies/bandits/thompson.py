"""Thompson sampling: play each action with the chance that it is the best."""

import math
from typing import Literal

import numpy as np
from numpy.random import Generator

import arena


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
        self.family = self.posterior or ("normal" if "deviation" in seat.rules else "beta")
        self.beliefs = arena.BetaSampler(seat.n_actions) if self.family == "beta" else NormalSampler(seat)
        self.draws = np.zeros(seat.n_actions)

    def act(self) -> int:
        for action in range(len(self.draws)):
            self.draws[action] = self.beliefs.draw(action, self.rng)
        return arena.argmax(self.draws, self.rng)

    def observe(self, turn: arena.Turn) -> None:
        if self.family == "beta":
            self.beliefs.update(turn.action, self.rng.random() < turn.reward)
        else:
            self.beliefs.update(turn.action, turn.payoff)


class NormalSampler:
    """Beliefs about the means of normal payoffs whose standard deviation is known."""

    def __init__(self, seat: arena.Seat) -> None:
        span = seat.high - seat.low
        prior_error = span / 6
        self.deviation = float(seat.rules.get("deviation", span / 2))
        self.means = np.full(seat.n_actions, seat.low + span / 2)
        self.errors = np.full(seat.n_actions, prior_error)
        prior_pulls = (self.deviation / prior_error) ** 2 if prior_error else 0.0  # what the prior is worth
        self.counts = np.full(seat.n_actions, prior_pulls)

    def draw(self, action: int, rng: Generator) -> float:
        """A draw of an action's mean."""
        return float(self.means[action] + self.errors[action] * rng.standard_normal())

    def update(self, action: int, payoff: float) -> None:
        """Take a payoff into account."""
        self.counts[action] += 1.0
        self.means[action] += (payoff - self.means[action]) / self.counts[action]
        self.errors[action] = self.deviation / math.sqrt(self.counts[action])
