"""Stochastic bandits: one seat, and arms whose payoffs are drawn at random."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

import arena

MAX_EQUILIBRIA = 100  # that are listed, where many arms are best
NORMAL_FIELD = ("learners", "ucb", "gradient_bandit", "uniform")

Mean = Annotated[float, arena.Interval(-1e50, 1e50)]
Deviation = Annotated[float, arena.Interval(0, 1e50)]


class _GivenMeans(arena.Game):
    """A bandit whose arms have the same `means` in every repetition. A subclass gives the seat and the payoffs."""

    means: Sequence[float]

    hindsight = True

    def name_arms(self, game: str) -> list[str]:
        if not self.means:
            raise arena.InputError(f"{game}: means needs at least one arm.")
        return _names(len(self.means))

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.arms = np.array(self.means)
        self.best = max(self.means)

    def settle(self, ledgers: Sequence[arena.Ledger]) -> None:
        _settle(ledgers[0], self.arms, self.best)

    def equilibria(self) -> Sequence[arena.Profile]:
        best_arms = np.flatnonzero(np.array(self.means) == max(self.means))
        return [(np.eye(1, len(self.means), arm)[0],) for arm in best_arms[:MAX_EQUILIBRIA]]

    def best_response_payoffs(self, frequencies: arena.Profile) -> arena.Profile:
        return (np.array(self.means),)


@arena.register
class BernoulliBandit(_GivenMeans, compiled=True):
    """Each arm pays 1 with the chance in `means`, and else 0. Regret is measured by the means.

    Results hold the bound of Lai and Robbins, `ln T · Σ (best − mean) / KL(mean, best)`. In the long run no learner
    that does well on every such problem has less regret.
    """

    means: Sequence[arena.Probability] = (0.5, 0.7, 0.4)

    def describe(self) -> Sequence[arena.Seat]:
        return [arena.Seat("player", self.name_arms("bernoulli_bandit"), 0, 1, feedback="bandit")]

    @property
    def facts(self) -> Mapping[str, float]:
        return {"lai_robbins": _lai_robbins(self.means)}

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        ledgers[0].pay(float(self.rng.random() < self.arms[ledgers[0].action]))


@arena.register(examples=["normal_bandit(means=[10, 12, 11.5], deviation=2)"])
class NormalBandit(_GivenMeans, compiled=True):
    """Each arm's payoff is normal, with its mean in `means` and the standard deviation `deviation`.

    Regret is measured by the means, and results hold the bound of Lai and Robbins, `ln T · Σ 2·deviation² / (best −
    mean)`. Payoffs have no bounds: for learners that need rewards in [0, 1], they are clipped at three standard
    deviations beyond the lowest and the highest mean.
    """

    means: Sequence[Mean] = (0.0, 1.0, 0.5)
    deviation: Deviation = 1.0

    field = NORMAL_FIELD

    def describe(self) -> Sequence[arena.Seat]:
        arms = self.name_arms("normal_bandit")
        reach = 3 * self.deviation
        return [_normal_seat(arms, min(self.means) - reach, max(self.means) + reach, self.deviation)]

    @property
    def facts(self) -> Mapping[str, float]:
        best = max(self.means)
        return {"lai_robbins": sum(2 * self.deviation**2 / (best - mean) for mean in self.means if mean < best)}

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        ledgers[0].pay(float(self.arms[ledgers[0].action]) + self.deviation * self.rng.standard_normal())


@arena.register(examples=["testbed(arms=10, shift=4)", "testbed(spread=0, drift=0.01)"])
class Testbed(arena.Game, compiled=True):
    """Each repetition draws the means of its `arms` from a normal distribution, and payoffs are normal around them.

    The means have the centre `shift` and the standard deviation `spread`; a payoff has the standard deviation
    `deviation`. With `drift`, every mean takes a normal step of that standard deviation after each round, so
    `testbed(spread=0, drift=0.01)` has means that start equal and wander apart. All players meet the same problems.

    Regret is measured by the means, against the best fixed arm, which a learner that tracks a drift can beat. A move
    is optimal if no arm has a higher mean in that round. Payoffs have no bounds: for learners that need rewards in
    [0, 1], they are clipped at three standard deviations from `shift`, allowing for 10,000 rounds of drift.

    Sutton and Barto, Reinforcement Learning, 2nd edition, sections 2.3 and 2.5.
    """

    arms: Annotated[int, arena.Interval(1, 1_000_000)] = 10
    shift: Mean = 0.0
    drift: Deviation = 0.0
    spread: Deviation = 1.0
    deviation: Deviation = 1.0

    hindsight = True
    field = NORMAL_FIELD

    def describe(self) -> Sequence[arena.Seat]:
        reach = 3 * math.hypot(self.spread, self.deviation, self.drift * math.sqrt(10_000))
        return [_normal_seat(_names(self.arms), self.shift - reach, self.shift + reach, self.deviation)]

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.means = np.zeros(self.arms)
        self.best = -math.inf
        ledgers[0].expected = ledgers[0].optimal = 0.0

    def begin(self, ledgers: Sequence[arena.Ledger]) -> None:
        for arm in range(self.arms):
            self.means[arm] = self.shift + self.spread * self.rng.standard_normal()
            self.best = max(self.best, self.means[arm])

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        ledger = ledgers[0]
        ledger.pay(float(self.means[ledger.action]) + self.deviation * self.rng.standard_normal())
        if self.drift > 0:
            self._wander(ledger)

    def _wander(self, ledger: arena.Ledger) -> None:
        """Account for this round by today's means, and then move them."""
        ledger.expected += self.means[ledger.action]
        ledger.optimal += float(self.means[ledger.action] == self.best)
        best = -math.inf
        for arm in range(self.arms):
            ledger.gains[arm] += self.means[arm]
            self.means[arm] += self.drift * self.rng.standard_normal()
            best = max(best, self.means[arm])
        self.best = best

    def settle(self, ledgers: Sequence[arena.Ledger]) -> None:
        if self.drift == 0:
            _settle(ledgers[0], self.means, self.best)


@arena.register(examples=["contextual_bandit(means=[[0.9, 0.1, 0.5], [0.1, 0.9, 0.5]], weights=[3, 1])"])
class ContextualBandit(arena.Game, compiled=True):
    """Each round shows the player a random context, and an arm pays 1 with the chance `means[context][arm]`.

    Contexts come up in proportion to `weights`, or equally often. A strategy reads `self.context`, and `associative`
    makes any learner do so. Regret is measured by the means, against playing the best arm of each context. With
    the default means that earns 0.55 a round, and ignoring the context 0.5.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.9.
    """

    means: Sequence[Sequence[arena.Probability]] = ((0.1, 0.2), (0.9, 0.8))
    weights: Sequence[Annotated[float, arena.Interval(0, 1e50, open=True)]] | None = None

    hindsight = True
    field = ("associative", "learners", "uniform")

    def describe(self) -> Sequence[arena.Seat]:
        if not self.means or not self.means[0]:
            raise arena.InputError("contextual_bandit: means needs a list for each context, with at least one arm.")
        contexts = len(self.means)
        arms = len(self.means[0])
        for context, row in enumerate(self.means):
            if len(row) != arms:
                raise arena.InputError(f"contextual_bandit: means[{context}] has {len(row)} arms, means[0] has {arms}.")
        if self.weights is not None and len(self.weights) != contexts:
            raise arena.InputError(f"contextual_bandit: there are {len(self.weights)} weights for {contexts} contexts.")
        return [arena.Seat("player", _names(arms), 0, 1, feedback="bandit", n_contexts=contexts)]

    @property
    def facts(self) -> Mapping[str, float]:
        return {"lai_robbins": sum(map(_lai_robbins, self.means))}

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.chances = np.array(self.means)
        self.frequencies = np.array(self.weights or (), float)
        self.best = self.chances.max(axis=1)
        for constant in (self.chances, self.frequencies, self.best):
            arena.read_only(constant)
        self.context = 0
        ledgers[0].expected = ledgers[0].optimal = 0.0

    def begin(self, ledgers: Sequence[arena.Ledger]) -> None:
        self._draw_context(ledgers[0])

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        ledger = ledgers[0]
        chance = self.chances[self.context, ledger.action]
        best = self.best[self.context]
        ledger.pay(float(self.rng.random() < chance))
        ledger.expected += chance
        ledger.optimal += float(chance == best)
        for arm in range(len(ledger.gains)):
            ledger.gains[arm] += self.chances[self.context, arm]
        self._draw_context(ledger)

    def _draw_context(self, ledger: arena.Ledger) -> None:
        if len(self.frequencies) > 0:
            self.context = arena.draw(self.frequencies, self.rng)
        else:
            self.context = arena.below(len(self.best), self.rng)
        ledger.cue(self.context)


def _names(arms: int) -> list[str]:
    return [str(arm) for arm in range(arms)]


def _normal_seat(arms: list[str], low: float, high: float, deviation: float) -> arena.Seat:
    return arena.Seat("player", arms, low, high, feedback="bandit", rules={"deviation": deviation}, nominal_range=True)


def _settle(ledger: arena.Ledger, means: arena.Floats, best: float) -> None:
    """Work out hindsight from how often each arm was played, which will do while the means stay as they are."""
    rounds = arena.total(ledger.plays)
    ledger.expected = 0.0
    ledger.optimal = 0.0
    for arm in range(len(means)):
        ledger.gains[arm] = rounds * means[arm]
        ledger.expected += ledger.plays[arm] * means[arm]
        if means[arm] == best:
            ledger.optimal += ledger.plays[arm]


def _lai_robbins(means: Sequence[float]) -> float:
    best = max(means)
    return sum((best - mean) / _divergence(mean, best) for mean in means if mean < best)


def _divergence(mean: float, other: float) -> float:
    """The Kullback-Leibler divergence between two coins, of which `other` is the likelier."""
    if other == 1:
        return math.inf
    divergence = sum(p * math.log(p / q) for p, q in ((mean, other), (1 - mean, 1 - other)) if p > 0)
    return max(divergence, 2 * (other - mean) ** 2, math.ulp(0))  # Pinsker's bound, where rounding has eaten the sum
