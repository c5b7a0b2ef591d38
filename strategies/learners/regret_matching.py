"""Learners that play in proportion to their regrets, and have nothing to tune."""

import numpy as np

import arena

from ..feedback import check_sees_rewards

MAX_SWAP_ACTIONS = 200  # a round then takes about a millisecond
LEAST_RATE = 1e-9  # links every pair of actions, so that there is just one stationary distribution


@arena.register(groups=["learners"])
class RegretMatching(arena.Strategy, compiled=True):
    """Plays each action in proportion to its positive regret, and uniformly if none has any.

    An action's regret is how much more it would have earned, if played in every round so far. The expected regret
    stays within `sqrt(K·T)` times the payoff range, so self-play nears the coarse correlated equilibria.

    Hart and Mas-Colell, A simple adaptive procedure leading to correlated equilibrium, 2000 (the unconditional form).
    """

    def fits(self, seat: arena.Seat) -> str | None:
        return check_sees_rewards(seat)

    def start(self, seat: arena.Seat) -> None:
        self.regrets = np.zeros(seat.n_actions)
        self.weights = np.zeros(seat.n_actions)
        self.chances = np.zeros(seat.n_actions)

    def act(self) -> int:
        if arena.total(self.weights) > 0:
            return arena.draw(self.weights, self.rng)
        return arena.below(len(self.weights), self.rng)

    def probabilities(self) -> arena.Floats:
        total = arena.total(self.weights)
        for action in range(len(self.weights)):
            self.chances[action] = self.weights[action] / total if total > 0 else 1 / len(self.weights)
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        rewards = turn.rewards
        for action in range(len(rewards)):
            self.regrets[action] += rewards[action] - rewards[turn.action]
            self.weights[action] = max(0.0, self.regrets[action])


@arena.register(groups=["learners"])
class NoSwapRegret(arena.Strategy, compiled=True):
    """Plays so that it would gain nothing by swapping any action for another, wherever it played that action.

    `R[a, b]` is how much more b would have earned in the rounds in which it played a. It draws from the stationary
    distribution of the Markov chain that moves from a to b at the rate `max(0, R[a, b])`. The expected swap regret
    stays within `K·sqrt(T)` times the payoff range, so self-play nears the correlated equilibria. A round costs O(K³),
    and it takes at most 200 actions.

    Foster and Vohra, Calibrated learning and correlated equilibrium, 1997; Hart and Mas-Colell, A simple adaptive
    procedure leading to correlated equilibrium, 2000.
    """

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.n_actions > MAX_SWAP_ACTIONS:
            return f"it takes at most {MAX_SWAP_ACTIONS} actions, not {seat.n_actions:,}"
        return check_sees_rewards(seat)

    def start(self, seat: arena.Seat) -> None:
        size = seat.n_actions
        self.regrets = np.zeros((size, size))
        self.rates = np.zeros((size, size))
        self.chances = np.zeros(size)

    def act(self) -> int:
        return arena.draw(self.probabilities(), self.rng)

    def probabilities(self) -> arena.Floats:
        for played in range(len(self.chances)):
            for other in range(len(self.chances)):
                self.rates[played, other] = max(LEAST_RATE, self.regrets[played, other])
        solve_stationary(self.rates, self.chances)
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        rewards = turn.rewards
        played = turn.action
        for other in range(len(rewards)):
            self.regrets[played, other] += rewards[other] - rewards[played]


def solve_stationary(rates: arena.Floats, out: arena.Floats) -> None:
    """Fill `out` with the stationary distribution of a chain with these positive rates, which are overwritten.

    Grassmann, Taksar and Heyman's elimination never subtracts, so it is accurate however far the rates differ.
    """
    for last in range(len(out) - 1, 0, -1):
        leaving = 0.0
        for target in range(last):
            leaving += rates[last, target]
        for source in range(last):
            share = rates[source, last] / leaving
            rates[source, last] = share
            for target in range(last):
                rates[source, target] += share * rates[last, target]
    out[0] = 1.0
    for last in range(1, len(out)):
        out[last] = 0.0
        for source in range(last):
            out[last] += out[source] * rates[source, last]
        scale = 1 / (1 + out[last])  # at every step, or a long chain would overflow
        for state in range(last + 1):
            out[state] *= scale
