"""Learners that give each action an index, from that action's own record, and play the highest."""

import math
from typing import Annotated

import numpy as np

import arena

PRECISION = 1e-9  # of an index that has to be solved for


class IndexPolicy(arena.Strategy):
    """Plays the action with the highest `index`, ties at random. A subclass gives the formula.

    A class that sets `monotone` promises that its index depends on the time only through `level`, and does not fall
    as that rises. Once an action has led twice running, a `bar` that no other index can pass for a while then lets it
    go on without a look at the others. The promise is not inherited.
    """

    def start(self, seat: arena.Seat) -> None:
        size = seat.n_actions
        self.uses_bar = vars(type(self)).get("monotone", False)
        self.pulls, self.sums = np.zeros(size), np.zeros(size)
        self.means = np.full(size, math.inf)  # so that untried actions come first
        self.widths = np.zeros(size)  # 1/sqrt(pulls)
        self.indices = np.zeros(size)
        self.played, self.leader, self.level = 0, 0, 0.0
        self.bar, self.bar_level, self.expiry, self.stretch = 0.0, 0.0, 0, 1

    def index(self, action: int, level: float) -> float:
        """How promising an action is."""
        raise NotImplementedError

    def level_after(self, played: int) -> float:
        """The logarithm of the round's number."""
        return math.log(played + 1)

    def ceiling(self, action: int, level: float) -> float:
        """At least the index. A policy whose index is costly gives something cheaper."""
        return self.index(action, level)

    def clears_bar(self) -> bool:
        """Whether the leader's index is above the bar, even at the level of the last comparison."""
        return self.index(self.leader, self.level) > self.bar

    def fill_indices(self, level: float) -> None:
        """Fill `indices`. Only the highest need be exact."""
        for action in range(len(self.indices)):
            self.indices[action] = self.index(action, level)

    def act(self) -> int:
        if self.played >= self.expiry or not self.clears_bar():
            self.compare()
        return self.leader

    def compare(self) -> None:
        """Find the leader."""
        self.level = self.level_after(self.played)
        self.fill_indices(self.level)
        previous, self.leader = self.leader, arena.argmax(self.indices, self.rng)
        if self.uses_bar and self.leader == previous:
            self.set_bar()
        else:
            self.expiry = 0

    def set_bar(self) -> None:
        """Look ahead: further if the last bar held to its end, and less far if it did not."""
        self.stretch = 2 * self.stretch if self.played == self.expiry else 1 + self.stretch // 2
        self.expiry = self.played + self.stretch
        bar, level = -math.inf, self.level_after(self.expiry)
        for action in range(len(self.indices)):
            bar = max(bar, -math.inf if action == self.leader else self.ceiling(action, level))
        self.bar, self.bar_level = bar, level

    def observe(self, turn: arena.Turn) -> None:
        self.played += 1
        self.pulls[turn.action] += 1.0
        self.learn(turn.action, turn)
        if turn.action != self.leader:
            self.bar = max(self.bar, self.ceiling(turn.action, self.bar_level))

    def learn(self, action: int, turn: arena.Turn) -> None:
        """Bring the record of an action up to date."""
        self.average(action, turn.reward)

    def average(self, action: int, value: float) -> None:
        """Take a value into the mean: by way of the sum, so that equal records tie exactly."""
        self.sums[action] += value
        self.means[action] = self.sums[action] / self.pulls[action]
        self.widths[action] = 1 / math.sqrt(self.pulls[action])


@arena.register(
    groups=["learners"],
    examples=["epsilon_greedy(epsilon=0, initial=5, step_size=0.1)", "epsilon_greedy(epsilon=1, decay=20)"],
)
class EpsilonGreedy(IndexPolicy, compiled=True):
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
        self.step = self.step_size or 0.0
        self.allowance = math.inf if self.decay is None else self.decay

    def index(self, action: int, level: float) -> float:
        return float(self.means[action])

    def act(self) -> int:
        coin = self.rng.random()
        if coin < self.epsilon and coin * (self.played + 1) < self.allowance:
            return arena.below(len(self.means), self.rng)
        return IndexPolicy.act(self)

    def learn(self, action: int, turn: arena.Turn) -> None:
        if self.step > 0:
            self.means[action] += self.step * (turn.payoff - self.means[action])
        else:
            self.average(action, turn.payoff)


@arena.register
class Ucb(IndexPolicy, compiled=True):
    """Plays the action with the highest `mean + c·sqrt(ln t / pulls)` in round t, untried actions first.

    The mean is of payoffs, so `c` (default 2), which sets how much it explores, is in the game's units.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.7.
    """

    c: Annotated[float, arena.Interval(0, 1e100)] = 2.0

    monotone = True

    def index(self, action: int, level: float) -> float:
        return float(self.means[action] + self.c * math.sqrt(level) * self.widths[action])

    def learn(self, action: int, turn: arena.Turn) -> None:
        self.average(action, turn.payoff)


@arena.register(groups=["learners"])
class Ucb1(IndexPolicy, compiled=True):
    """Plays each action once, and then the one with the highest `mean reward + sqrt(2 ln n / pulls)` after n rounds.

    In a stochastic bandit, an arm that is worse than the best by Δ costs at most `8 ln T / Δ + (1 + π²/3)·Δ` rewards.

    Auer, Cesa-Bianchi and Fischer, Finite-time analysis of the multiarmed bandit problem, 2002.
    """

    monotone = True

    def level_after(self, played: int) -> float:
        return math.log(max(played, 1))

    def index(self, action: int, level: float) -> float:
        return float(self.means[action] + math.sqrt(2 * level) * self.widths[action])


@arena.register(groups=["learners"], examples=["kl_ucb(c=3)"])
class KlUcb(IndexPolicy, compiled=True):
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
        self.intercepts, self.slopes = np.full(seat.n_actions, math.inf), np.zeros(seat.n_actions)

    def level_after(self, played: int) -> float:
        log_round = math.log(played + 1)
        return log_round + self.c * math.log(log_round) if self.c > 0 and log_round > 1 else log_round

    def index(self, action: int, level: float) -> float:
        mean, pulls = float(self.means[action]), float(self.pulls[action])
        if mean >= 1:
            return mean
        index = highest_plausible(mean, level / pulls)
        if index > mean:
            self.slopes[action] = index * (1 - index) / ((index - mean) * pulls)
            self.intercepts[action] = index - self.slopes[action] * level + PRECISION
        return index

    def ceiling(self, action: int, level: float) -> float:
        return float(self.intercepts[action] + self.slopes[action] * level)

    def clears_bar(self) -> bool:
        mean, pulls = float(self.means[self.leader]), float(self.pulls[self.leader])
        return mean > self.bar or (self.bar < 1 and pulls * divergence(mean, self.bar) < self.level)

    def fill_indices(self, level: float) -> None:
        best = self.indices[self.leader] = self.index(self.leader, level)
        for action in range(len(self.indices)):
            if action != self.leader:
                ceiling = self.ceiling(action, level) if self.uses_bar else math.inf
                self.indices[action] = ceiling if ceiling < best else self.index(action, level)
                best = max(best, self.indices[action])

    def learn(self, action: int, turn: arena.Turn) -> None:
        self.average(action, turn.reward)
        self.intercepts[action], self.slopes[action] = 1.0, 0.0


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
