"""Learners that give each action an index, from that action's own record, and play the highest."""

import math
from typing import Annotated

import numpy as np

import arena

PRECISION = 1e-9  # of an index that has to be solved for


@arena.register(
    groups=["learners"],
    examples=["epsilon_greedy(epsilon=0, initial=5, step_size=0.1)", "epsilon_greedy(epsilon=1, decay=20)"],
)
class EpsilonGreedy(arena.IndexPolicy, compiled=True):
    """Plays any action with chance `epsilon`, and else the one with the highest estimated payoff.

    Estimates start at `initial`, and move towards each payoff by `step_size` of the way. By default that is 1/pulls,
    which gives the mean; a constant step tracks a changing game. `epsilon=0` is greedy, and a high `initial` with a
    constant step is an optimistic start. With `decay`, the chance in round t is `min(epsilon, decay/t)`.

    Sutton and Barto, Reinforcement Learning, 2nd edition, sections 2.2 to 2.6.
    """

    epsilon: arena.Probability = 0.1
    initial: Annotated[float, arena.Interval(-1e100, 1e100)] = 0.0
    step_size: Annotated[float, arena.Interval(0, 1, open=True)] | None = None
    decay: arena.NonNegative | None = None

    monotone = True

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.means[:] = self.initial

    def index(self, action: int, level: float) -> float:
        return float(self.means[action])

    def exploration(self) -> float:
        return self.epsilon if self.decay is None else min(self.epsilon, self.decay / (self.played + 1))

    def act(self) -> int:
        if self.rng.random() < self.exploration():
            return arena.below(len(self.means), self.rng)
        return super().act()

    def probabilities(self) -> arena.Floats:
        return self.leader_chances(self.exploration())

    def learn(self, turn: arena.Turn) -> None:
        if self.step_size is None:
            self.average(turn.action, turn.payoff)
        else:
            self.means[turn.action] += self.step_size * (turn.payoff - self.means[turn.action])


@arena.register
class Ucb(arena.IndexPolicy, compiled=True):
    """Plays the action with the highest `mean + c·sqrt(ln t / pulls)` in round t, untried actions first.

    The mean is of payoffs, so `c` (default 2), which sets how much it explores, is in the game's units.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.7.
    """

    c: Annotated[float, arena.Interval(0, 1e100)] = 2.0

    monotone = True

    def level_after(self, played: int) -> float:
        return math.log(played + 1)

    def index(self, action: int, log_t: float) -> float:
        return float(self.means[action] + self.c * math.sqrt(log_t) * self.widths[action])  # widths: 1/sqrt(pulls)

    def learn(self, turn: arena.Turn) -> None:
        self.average(turn.action, turn.payoff)


@arena.register(groups=["learners"])
class Ucb1(arena.IndexPolicy, compiled=True):
    """Plays each action once, and then the one with the highest `mean reward + sqrt(2 ln n / pulls)` after n rounds.

    In a stochastic bandit, an arm that is worse than the best by Δ costs at most `8 ln T / Δ + (1 + π²/3)·Δ` rewards.

    Auer, Cesa-Bianchi and Fischer, Finite-time analysis of the multiarmed bandit problem, 2002.
    """

    monotone = True

    def level_after(self, played: int) -> float:
        return math.log(max(played, 1))

    def index(self, action: int, log_n: float) -> float:
        return float(self.means[action] + math.sqrt(2 * log_n) * self.widths[action])  # widths: 1/sqrt(pulls)

    def learn(self, turn: arena.Turn) -> None:
        self.average(turn.action, turn.reward)


@arena.register(groups=["learners"], examples=["kl_ucb(c=3)"])
class KlUcb(arena.IndexPolicy, compiled=True):
    """Plays the action that could most plausibly have the highest mean reward, untried actions first.

    An action's index in round t is the greatest q with `pulls·KL(mean, q) ≤ ln t + c·ln ln t`, where KL is the
    divergence between two coins. On Bernoulli arms its regret approaches the bound of Lai and Robbins. The proof
    takes `c=3`; the default, 0, does better in practice.

    Garivier and Cappé, The KL-UCB algorithm for bounded stochastic bandits and beyond, 2011.
    """

    c: Annotated[float, arena.Interval(0, 1e100)] = 0.0

    monotone = True

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        # An index is concave in the level, so its tangent at the last solution is a close ceiling.
        self.intercepts = np.full(seat.n_actions, math.inf)
        self.slopes = np.zeros(seat.n_actions)

    def level_after(self, played: int) -> float:
        log_round = math.log(played + 1)
        return log_round + self.c * math.log(log_round) if self.c > 0 and log_round > 1 else log_round

    def index(self, action: int, level: float) -> float:
        mean = float(self.means[action])
        return mean if mean >= 1 else highest_plausible(mean, level / float(self.pulls[action]))

    def renew_ceiling(self, action: int, level: float) -> float:
        """Work out an index, and keep its tangent."""
        mean, pulls = float(self.means[action]), float(self.pulls[action])
        index = self.index(action, level)
        if index > mean and self.is_lazy:
            self.slopes[action] = index * (1 - index) / ((index - mean) * pulls)
            self.intercepts[action] = index - self.slopes[action] * level + PRECISION
        return index

    def ceiling(self, action: int, level: float) -> float:
        return float(self.intercepts[action] + self.slopes[action] * level)

    def exceeds(self, action: int, level: float, bar: float) -> bool:
        mean, pulls = float(self.means[action]), float(self.pulls[action])
        return mean > bar or (bar < 1 and pulls * divergence(mean, bar) < level)

    def fill_indices(self, level: float) -> None:
        best = self.renew_ceiling(self.leader, level)
        self.indices[self.leader] = best
        for action in range(len(self.indices)):
            if action != self.leader:
                ceiling = self.ceiling(action, level) if self.is_lazy else math.inf
                self.indices[action] = ceiling if ceiling < best else self.renew_ceiling(action, level)
                best = max(best, self.indices[action])

    def learn(self, turn: arena.Turn) -> None:
        self.average(turn.action, turn.reward)
        self.intercepts[turn.action] = 1.0
        self.slopes[turn.action] = 0.0


def divergence(mean: float, other: float) -> float:
    """The Kullback-Leibler divergence between two coins, for `mean ≤ other < 1`."""
    heads = mean * math.log(mean / other) if mean > 0 else 0.0
    return heads + (1 - mean) * math.log((1 - mean) / (1 - other))


def highest_plausible(mean: float, limit: float) -> float:
    """The greatest q with `divergence(mean, q) ≤ limit`, for a mean below 1.

    The divergence is convex, so Newton's method descends straight to it from the lower of two upper bounds.
    """
    variance = mean * (1 - mean) if mean > 0.5 else 0.25  # the most that a likelier coin can have
    heads = mean * math.log(mean) if mean > 0 else 0.0
    q = min(mean + math.sqrt(2 * variance * limit), 1 - (1 - mean) * math.exp((heads - limit) / (1 - mean)))
    step = 1.0
    while step > PRECISION and mean < q < 1:
        step = (divergence(mean, q) - limit) * q * (1 - q) / (q - mean)
        q -= step
    return q
