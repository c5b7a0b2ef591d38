"""Stochastic gradient ascent on the expected payoff."""

from typing import Annotated

import numpy as np

import arena


@arena.register(examples=["gradient_bandit(step_size=100, baseline=False)"])
class GradientBandit(arena.Strategy, compiled=True):
    """Plays `p = softmax(H)`, and moves the preferences H towards an action that paid more than usual.

    Each preference gains `step_size·(payoff − b)·(1[played] − p)`. The baseline b is the mean of the earlier payoffs,
    so the first round teaches nothing; with `baseline=False` it is 0. Payoffs are in the game's units, which
    `step_size` (default 0.1) must suit.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.8.
    """

    step_size: Annotated[float, arena.Interval(0, 1e100, open=True)] = 0.1
    baseline: bool = True

    def start(self, seat: arena.Seat) -> None:
        self.preferences = np.zeros(seat.n_actions)
        self.chances = np.full(seat.n_actions, 1 / seat.n_actions)
        self.played = 0
        self.mean_payoff = 0.0

    def act(self) -> int:
        return arena.draw(self.chances, self.rng)

    def probabilities(self) -> arena.Floats:
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        if self.baseline and self.played == 0:
            self.mean_payoff = turn.payoff
        step = self.step_size * (turn.payoff - self.mean_payoff)
        for action in range(len(self.chances)):
            self.preferences[action] += step * (float(action == turn.action) - self.chances[action])
        arena.softmax(self.preferences, self.chances)
        self.played += 1
        if self.baseline:
            self.mean_payoff += (turn.payoff - self.mean_payoff) / self.played
