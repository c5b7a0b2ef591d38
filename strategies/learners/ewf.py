"""Exponential weights, for a player that sees what every action would have earned."""

import math
from collections.abc import Sequence

import numpy as np

import arena

from ..feedback import check_sees_rewards
from .prior import check_prior


@arena.register("hedge")
@arena.register(groups=["learners"], examples=["ewf(eta=5)", "ewf(prior=[0.9, 0.1])"])
class Ewf(arena.Strategy, compiled=True):
    """The exponentially weighted forecaster: plays `softmax(eta·S)`, where S sums each action's rewards so far.

    The learning rate `eta` defaults to `sqrt(8 ln K / T)`, which keeps the expected regret within `sqrt(T ln K / 2)`
    times the payoff range. Where the length is hidden, the current round takes the place of T.

    `prior` holds its first probabilities, or weights in proportion to them; it then plays `softmax(eta·S + ln prior)`.
    The bound above is for the default, which is uniform.

    Littlestone and Warmuth, The weighted majority algorithm, 1994; Freund and Schapire's Hedge, 1997.
    """

    eta: arena.NonNegative | None = None
    prior: Sequence[arena.Positive] | None = None

    def fits(self, seat: arena.Seat) -> str | None:
        return check_sees_rewards(seat) or check_prior(self.prior, seat.n_actions)

    def start(self, seat: arena.Seat) -> None:
        self.scores = np.zeros(seat.n_actions)
        self.chances = np.zeros(seat.n_actions)
        self.log_prior = np.log(self.prior or ())
        self.rounds = seat.rounds
        self.played = 0
        self.tuning = 8 * math.log(seat.n_actions)
        self.rate = math.sqrt(self.tuning / (seat.rounds or 1)) if self.eta is None else self.eta

    def act(self) -> int:
        return arena.draw(self.probabilities(), self.rng)

    def probabilities(self) -> arena.Floats:
        _weigh(self.scores, self.rate, self.log_prior, self.chances)
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.scores += turn.rewards
        self.played += 1
        if self.eta is None and self.rounds is None:
            self.rate = math.sqrt(self.tuning / (self.played + 1))


@arena.register(groups=["learners"], examples=["optimistic_ewf(eta=0.5, block=1)", "optimistic_ewf(prior=[0.9, 0.1])"])
class OptimisticEwf(arena.Strategy, compiled=True):
    """Exponential weights that expects the latest rewards to come again: plays `softmax(eta·(S + latest))`.

    Counting them twice damps the cycles of `ewf`, so that in a zero-sum game the current strategy converges, and not
    only its time average. That needs the opponent's mixed strategy, of which a single move says too little. So the
    strategy changes only between blocks of rounds, the n-th lasting n, and `latest` sums the last block's rewards.
    `block` fixes the length instead, and 1 gives the textbook rule. That is the default under expected feedback,
    which shows the mixed strategy.

    The learning rate `eta` defaults to `sqrt(2 ln K / (B² + E))`, where B is the length of the block and E sums the
    squared range of each block's errors of prediction. Regret is of order `T^(1/2)` in self-play, `T^(3/4)` at worst.
    `prior` holds its first probabilities, as in `ewf`.

    Rakhlin and Sridharan, Optimization, learning, and games with predictable sequences, 2013; Daskalakis and Panageas,
    Last-iterate convergence, 2019. The blocks are an addition, which their theorems do not cover.
    """

    eta: arena.NonNegative | None = None
    block: arena.PositiveCount | None = None
    prior: Sequence[arena.Positive] | None = None

    def fits(self, seat: arena.Seat) -> str | None:
        return check_sees_rewards(seat) or check_prior(self.prior, seat.n_actions)

    def start(self, seat: arena.Seat) -> None:
        size = seat.n_actions
        self.tuning = 2 * math.log(size)
        self.length = self.block or 1
        self.blocks_grow = self.block is None and not seat.expected
        self.played = 0  # of this block
        self.scores = np.zeros(size)  # S + latest
        self.latest = np.zeros(size)
        self.current = np.zeros(size)
        self.errors = 0.0
        self.log_prior = np.log(self.prior or ())
        self.chances = np.zeros(size)
        _weigh(self.scores, 0.0, self.log_prior, self.chances)

    def act(self) -> int:
        return arena.draw(self.chances, self.rng)

    def probabilities(self) -> arena.Floats:
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.current += turn.rewards
        self.played += 1
        if self.played == self.length:
            self.end_block()

    def end_block(self) -> None:
        least, greatest = math.inf, -math.inf
        for action in range(len(self.scores)):
            error = self.current[action] - self.latest[action]
            least, greatest = min(least, error), max(greatest, error)
            self.scores[action] += self.current[action] + error
            self.latest[action] = self.current[action]
            self.current[action] = 0.0
        self.errors += (greatest - least) * (greatest - least)
        self.played = 0
        if self.blocks_grow:
            self.length += 1
        eta = math.sqrt(self.tuning / (self.length * self.length + self.errors)) if self.eta is None else self.eta
        _weigh(self.scores, eta, self.log_prior, self.chances)


def _weigh(scores: arena.Floats, rate: float, log_prior: arena.Floats, out: arena.Floats) -> None:
    """Fill `out` with `softmax(rate·scores + log_prior)`. An empty prior is uniform."""
    if len(log_prior) == 0:
        arena.softmax(scores, out, rate)
        return
    best = max(scores)
    for action in range(len(scores)):
        out[action] = rate * (scores[action] - best) + log_prior[action]
    arena.softmax(out, out)
