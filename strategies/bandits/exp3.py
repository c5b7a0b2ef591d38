"""EXP3 and its relatives: exponential weights on importance-weighted rewards."""

import math

import numpy as np

import arena

STAGE = 32  # where the length is hidden, the horizon grows by one part in this many at a time


class Horizon:
    """The `rounds` T that a learner is tuned for: the length of the match, or else a little more than were played."""

    def __init__(self, seat: arena.Seat) -> None:
        self.rounds = seat.rounds or 1
        self.played = 0

    def advance(self) -> bool:
        """Count a round, and tell whether T has grown."""
        self.played += 1
        if self.played < self.rounds:
            return False
        self.rounds += 1 + self.rounds // STAGE
        return True


@arena.register(groups=["learners"], examples=["exp3(gamma=0.1)", "exp3(gamma=0, eta=5)"])
class Exp3(arena.Strategy, compiled=True):
    """Plays `p = (1 − gamma)·softmax(S) + gamma/K`, then adds `eta·reward/p` to the score S of the action played.

    The mixing rate `gamma` defaults to `min(1, sqrt(K ln K / ((e − 1)·T)))` and the learning rate `eta` to `gamma/K`,
    which holds the expected regret to `2.63·sqrt(T·K ln K)` rewards. Where the length is hidden, T is the current
    round, rounded up by at most 1/32, and the latest `eta` applies to all rewards so far.

    Auer, Cesa-Bianchi, Freund and Schapire, The nonstochastic multiarmed bandit problem, 2002.
    """

    gamma: arena.Probability | None = None
    eta: arena.NonNegative | None = None

    def start(self, seat: arena.Seat) -> None:
        self.weights = arena.ExponentialWeights(seat.n_actions)
        self.horizon = Horizon(seat)
        self.tune(seat.n_actions, self.horizon.rounds)

    def tune(self, k: int, t: int) -> None:
        gamma = min(1.0, math.sqrt(k * math.log(k) / ((math.e - 1) * t))) if self.gamma is None else self.gamma
        eta = gamma / k if self.eta is None else self.eta
        self.weights.tune(eta, gamma)

    def act(self) -> int:
        return self.weights.draw(self.rng)

    def probabilities(self) -> arena.Floats:
        return self.weights.probabilities()

    def observe(self, turn: arena.Turn) -> None:
        self.weights.add(turn.action, turn.reward / self.weights.probability(turn.action))
        if self.horizon.advance():
            self.tune(self.weights.size, self.horizon.rounds)


@arena.register("exp3p", examples=["exp3p(gamma=0, eta=5, beta=0.1)"])
class Exp3P(arena.Strategy, compiled=True):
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
        self.weights = arena.ExponentialWeights(seat.n_actions)
        self.gains = np.zeros(seat.n_actions)
        self.horizon = Horizon(seat)
        self.tune(seat.n_actions, self.horizon.rounds)

    def tune(self, k: int, t: int) -> None:
        unit = math.sqrt(math.log(k) / t / k)
        gamma = min(1.0, 1.05 * k * unit) if self.gamma is None else self.gamma
        eta = 0.95 * unit if self.eta is None else self.eta
        self.bonus = math.sqrt(math.log(k / 0.05) / t / k) if self.beta is None else self.beta
        self.weights.tune(eta, gamma)

    def act(self) -> int:
        return self.weights.draw(self.rng)

    def probabilities(self) -> arena.Floats:
        return self.weights.probabilities()

    def observe(self, turn: arena.Turn) -> None:
        played = turn.action
        reward = turn.reward
        for action in range(len(self.gains)):
            seen = reward if action == played else 0.0
            self.gains[action] = (seen + self.bonus) / self.weights.probability(action)
        self.weights.add_each(self.gains)
        if self.horizon.advance():
            self.tune(self.weights.size, self.horizon.rounds)


@arena.register("exp3ix", groups=["learners"], examples=["exp3ix(eta=50, gamma=0)"])
class Exp3IX(arena.Strategy, compiled=True):
    """EXP3 with implicit exploration: it never mixes, but understates the losses of unlikely actions.

    Plays `p = softmax(S)`, then takes `eta·(1 − reward)/(p + gamma)` from the score S of the action played. The
    learning rate `eta` defaults to `sqrt(2 ln K / (K·T))` and `gamma` to `eta/2`, which keeps the regret of the order
    of `sqrt(T·K ln K)` in nearly every run. A hidden length is treated as in `exp3`.

    Neu, Explore no more: improved high-probability regret bounds for non-stochastic bandits, 2015.
    """

    eta: arena.NonNegative | None = None
    gamma: arena.NonNegative | None = None

    def start(self, seat: arena.Seat) -> None:
        self.weights = arena.ExponentialWeights(seat.n_actions)
        self.horizon = Horizon(seat)
        self.tune(seat.n_actions, self.horizon.rounds)

    def tune(self, k: int, t: int) -> None:
        eta = math.sqrt(2 * math.log(k) / t / k) if self.eta is None else self.eta
        self.exploration = eta / 2 if self.gamma is None else self.gamma
        self.weights.tune(eta, 0.0)

    def act(self) -> int:
        return self.weights.draw(self.rng)

    def probabilities(self) -> arena.Floats:
        return self.weights.probabilities()

    def observe(self, turn: arena.Turn) -> None:
        estimated_loss = (1 - turn.reward) / (self.weights.probability(turn.action) + self.exploration)
        self.weights.add(turn.action, -estimated_loss)
        if self.horizon.advance():
            self.tune(self.weights.size, self.horizon.rounds)
