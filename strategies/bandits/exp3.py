"""EXP3 and its relatives: exponential weights on importance-weighted rewards."""

import math

import numpy as np

import arena

from .sum_tree import SumTree

LEAST_CHANCE = 1e-100  # noise can play an action whose chance has underflowed
RECENTRE_AT = 64.0  # scores are logarithms, so a weight that has underflowed can still come back
LEAST_TOTAL = math.exp(-RECENTRE_AT)
STAGE = 32  # where the length is hidden, the horizon grows by one part in this many at a time


class ImportanceWeighted(arena.Strategy):
    """Plays `(1 − mixing)·softmax(rate·estimates) + mixing/K`. A subclass says how to `tune` and to `learn`."""

    def start(self, seat: arena.Seat) -> None:
        self.size = seat.n_actions
        self.estimates, self.centre = np.zeros(self.size), 0.0
        self.weights = SumTree(self.size)  # exp(rate·(estimates − centre))
        self.mixing, self.rate = 0.0, 0.0
        self.played, self.horizon = 0, seat.rounds or 1
        self.tune()
        self.recentre()

    def tune(self) -> None:
        """Set `mixing` and `rate` for a match of `horizon` rounds."""
        raise NotImplementedError

    def learn(self, action: int, reward: float) -> None:
        """Update the estimates and their weights."""
        raise NotImplementedError

    def act(self) -> int:
        if self.rng.random() < self.mixing:
            return arena.below(self.size, self.rng)
        return self.weights.find(self.rng.random())

    def observe(self, turn: arena.Turn) -> None:
        self.learn(turn.action, turn.reward)
        self.played += 1
        if self.played == self.horizon:
            self.horizon += 1 + self.horizon // STAGE
            self.tune()
            self.recentre()

    def chance(self, action: int) -> float:
        """The chance with which the action is played."""
        return float((1 - self.mixing) / self.weights.total * self.weights.leaves[action] + self.floor)

    def credit(self, action: int, amount: float) -> None:
        """Add to one estimate, and bring its weight up to date."""
        self.estimates[action] += amount
        score = self.score(action)
        if score < RECENTRE_AT:
            self.weights.set(action, math.exp(score))
        if score >= RECENTRE_AT or self.weights.total < LEAST_TOTAL:
            self.recentre()

    def score(self, action: int) -> float:
        """The logarithm of a weight."""
        return self.rate * (float(self.estimates[action]) - self.centre)

    def recentre(self) -> None:
        """Work out every weight anew, the greatest being 1."""
        self.floor = max(self.mixing / self.size, LEAST_CHANCE)
        centre = -math.inf
        for action in range(self.size):
            centre = max(centre, float(self.estimates[action]))
        self.centre = centre
        leaves = self.weights.leaves
        for action in range(self.size):
            leaves[action] = math.exp(self.score(action))
        self.weights.add_up()


def _number(parameter: float | None) -> float:
    """An optional parameter in a form that machine code can hold."""
    return -1.0 if parameter is None else parameter


def _either(given: float, default: float) -> float:
    return default if given < 0 else given


@arena.register(groups=["learners"], examples=["exp3(gamma=0.1)", "exp3(gamma=0, eta=5)"])
class Exp3(ImportanceWeighted, compiled=True):
    """Plays `p = (1 − gamma)·softmax(S) + gamma/K`, then adds `eta·reward/p` to the score S of the action played.

    The mixing rate `gamma` defaults to `min(1, sqrt(K ln K / ((e − 1)·T)))` and the learning rate `eta` to `gamma/K`,
    which holds the expected regret to `2.63·sqrt(T·K ln K)` rewards. Where the length is hidden, T is the current
    round, rounded up by at most 1/32, and the latest `eta` applies to all rewards so far.

    Auer, Cesa-Bianchi, Freund and Schapire, The nonstochastic multiarmed bandit problem, 2002.
    """

    gamma: arena.Probability | None = None
    eta: arena.NonNegative | None = None

    def start(self, seat: arena.Seat) -> None:
        self.given_gamma, self.given_eta = _number(self.gamma), _number(self.eta)
        super().start(seat)

    def tune(self) -> None:
        gamma = math.sqrt(self.size * math.log(self.size) / ((math.e - 1) * self.horizon))
        self.mixing = _either(self.given_gamma, min(1.0, gamma))
        self.rate = _either(self.given_eta, self.mixing / self.size)

    def learn(self, action: int, reward: float) -> None:
        self.credit(action, reward / self.chance(action))


@arena.register("exp3p", examples=["exp3p(gamma=0, eta=5, beta=0.1)"])
class Exp3P(ImportanceWeighted, compiled=True):
    """EXP3 with a bonus for rarely played actions, so that its regret is low in nearly every run, not just on average.

    Plays `p = (1 − gamma)·softmax(S) + gamma/K`, then adds `eta·(reward + beta)/p` to the score S of the action played
    and `eta·beta/p` to each other. The defaults are `gamma = min(1, 1.05·sqrt(K ln K / T))`,
    `eta = 0.95·sqrt(ln K / (T·K))` and `beta = sqrt(ln(K/0.05) / (T·K))`, which hold the regret to
    `5.15·sqrt(T·K ln(K/0.05))` rewards in 95% of runs. A hidden length is treated as in `exp3`.

    Auer, Cesa-Bianchi, Freund and Schapire, The nonstochastic multiarmed bandit problem, 2002, in the form of Bubeck
    and Cesa-Bianchi, Regret analysis of stochastic and nonstochastic multi-armed bandit problems, 2012.
    """

    gamma: arena.Probability | None = None
    eta: arena.NonNegative | None = None
    beta: arena.Probability | None = None

    def start(self, seat: arena.Seat) -> None:
        self.given_gamma, self.given_eta, self.given_beta = _number(self.gamma), _number(self.eta), _number(self.beta)
        super().start(seat)

    def tune(self) -> None:
        unit = math.sqrt(math.log(self.size) / self.horizon / self.size)
        self.mixing = _either(self.given_gamma, min(1.0, 1.05 * self.size * unit))
        self.rate = _either(self.given_eta, 0.95 * unit)
        self.bonus = _either(self.given_beta, math.sqrt(math.log(self.size / 0.05) / self.horizon / self.size))

    def learn(self, action: int, reward: float) -> None:
        for other in range(self.size):
            self.estimates[other] += (reward * (other == action) + self.bonus) / self.chance(other)
        self.recentre()


@arena.register("exp3ix", groups=["learners"], examples=["exp3ix(eta=50, gamma=0)"])
class Exp3IX(ImportanceWeighted, compiled=True):
    """EXP3 with implicit exploration: it never mixes, but understates the losses of unlikely actions.

    Plays `p = softmax(S)`, then takes `eta·(1 − reward)/(p + gamma)` from the score S of the action played. The
    learning rate `eta` defaults to `sqrt(2 ln K / (K·T))` and `gamma` to `eta/2`, which keeps the regret of the order
    of `sqrt(T·K ln K)` in nearly every run. A hidden length is treated as in `exp3`.

    Neu, Explore no more: improved high-probability regret bounds for non-stochastic bandits, 2015.
    """

    eta: arena.NonNegative | None = None
    gamma: arena.NonNegative | None = None

    def start(self, seat: arena.Seat) -> None:
        self.given_eta, self.given_gamma = _number(self.eta), _number(self.gamma)
        super().start(seat)

    def tune(self) -> None:
        self.rate = _either(self.given_eta, math.sqrt(2 * math.log(self.size) / self.horizon / self.size))
        self.exploration = _either(self.given_gamma, self.rate / 2)

    def learn(self, action: int, reward: float) -> None:
        self.credit(action, (reward - 1) / (self.chance(action) + self.exploration))
