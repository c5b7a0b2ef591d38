"""The gaps of every repetition, beside what the tolerance and luck allow."""

import functools
import math

import numpy as np

from arena.analysis import trends
from arena.analysis.curves import gap_curves
from arena.analysis.noise import has_contexts
from arena.analysis.trends import Flags
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.engine.metrics import late_stretch
from arena.scheduling.tally import GameResult

TOLERANCE = 0.02  # of a seat's payoff range
QUORUM = 0.9  # of the repetitions, each weighed by its rounds
FEW = 5  # repetitions, which may all agree by chance


def rounding_error(seat: Seat) -> float:
    """A difference between two of a seat's mean payoffs that may be only the rounding of floats."""
    return 1e-12 * max(abs(seat.low), abs(seat.high))


def is_of_first_format(result: GameResult) -> Flags:
    """By match: whether any repetition was stored in format 1, which has no record of patterns."""
    return np.asarray(np.isnan(result.metric("pattern")).any(axis=(1, 2)))


def is_mixed(result: GameResult) -> Flags:
    """By match and repetition: whether any seat played more than one action."""
    return np.asarray(((result.frequencies > 0) & (result.frequencies < 1)).any(axis=2))


def has_outdated_gaps(result: GameResult) -> Flags:
    """By match: whether its gaps ignore the noise or the contexts, as those of format 1 do."""
    if result.schedule.settings.noise > 0 or has_contexts(result.schedule.game):
        return is_of_first_format(result)
    return np.zeros(len(result.records), bool)


class Evidence:
    """Arrays are by match, repetition and seat, unless they are said to be otherwise. Gaps are per round."""

    def __init__(self, result: GameResult, tolerance: float | None) -> None:
        seats = result.schedule.seats
        self.result = result
        self.curves = gap_curves(result)
        self.rounds = result.metric("rounds")[:, :, :1]
        self.weights = self.rounds / self.rounds.sum(axis=1, keepdims=True)
        self.gaps = {
            "nash_gap": result.metric("nash_gap"),
            "cce_gap": result.metric("regret") / self.rounds,
            "ce_gap": result.metric("swap_regret") / self.rounds,
            "late_nash_gap": result.metric("late_nash_gap"),
            "policy_gap": result.metric("policy_gap"),
        }
        self.is_outdated = has_outdated_gaps(result)
        for name, gap in self.gaps.items():
            self.gaps[name] = np.where(self.is_outdated[:, None, None], np.nan, gap)
        # These are by seat. Each is held to its own range, or one with small stakes could play anyhow.
        self.spans = np.array([seat.span for seat in seats])
        self.tolerances = TOLERANCE * self.spans if tolerance is None else np.full(len(seats), tolerance)
        self.rounding = np.array([rounding_error(seat) for seat in seats])
        self.allowed = self.tolerances + self.rounding
        self.gaps["policy_gap"][self.gaps["policy_gap"] < self.rounding] = 0.0

    def widest(self, gap: str) -> Floats:
        """By match and repetition: the gap of the seat with most to gain."""
        return np.asarray(np.maximum(self.gaps[gap], 0).max(axis=2))

    def is_small(self, gap: str) -> Flags:
        """By match and repetition: whether every seat's gap is within the tolerance."""
        return np.asarray((self.gaps[gap] <= self.allowed).all(axis=2))

    def mean(self, per_round: Floats) -> Floats:
        """By match and seat: the total over the total rounds."""
        return np.asarray((self.weights * per_round).sum(axis=1))

    def share(self, holds: Flags) -> Floats:
        """By match: the share of all rounds that were played in the repetitions in which something holds."""
        rounds = self.rounds[..., 0]
        return np.asarray((rounds * holds).sum(axis=1) / rounds.sum(axis=1))

    def has_quorum(self, holds: Flags) -> Flags:
        """By match: whether something holds in enough repetitions."""
        return self.share(holds) >= QUORUM - 1e-12

    @functools.cached_property
    def stretch(self) -> Floats:
        """The rounds of the last stretch."""
        lengths, place = np.unique(self.rounds, return_inverse=True)
        stretches = np.array([late_stretch(int(length)) for length in lengths], float)
        return stretches[place].reshape(self.rounds.shape)

    @functools.cached_property
    def is_open_to_luck(self) -> Flags:
        """By match: whether luck can make a gap."""
        schedule = self.result.schedule
        # Random lengths make the records differ even where the moves are certain, but not the gaps at a given round.
        curve = self.curves["cce_gap"]
        varies = (curve.variance > self.rounding.max() ** 2).any(axis=1)
        if schedule.settings.length != "geometric":
            varies |= (self.result.frequencies != self.result.frequencies[:, :1]).any(axis=(1, 2))
        return np.asarray(self.result.chance & (varies | (curve.count[:, 0] < FEW)))

    @functools.cached_property
    def spread(self) -> Floats:
        """In equilibrium, a bound on the standard deviation of one round's gain from deviating."""
        spreads = [_spread(self.result, seat) for seat in self.result.schedule.seats]
        return np.where(self.is_open_to_luck[:, None, None], spreads, 0.0)

    @functools.cached_property
    def luck(self) -> Floats:
        """Over the root of the rounds, a bound on the mean gap of exact equilibrium play.

        That gap is the largest of as many sample means as there are ways to give each context an action.
        """
        log_choices = np.array([seat.n_contexts * math.log(seat.n_actions) for seat in self.result.schedule.seats])
        return np.asarray(self.spread * np.sqrt(log_choices / 2))

    def error(self, rounds: Floats) -> Floats:
        """By match and seat: a bound on the standard error of a `mean` of gaps, each taken over so many rounds."""
        return np.asarray(np.sqrt((self.weights**2 * self.spread**2 / rounds).sum(axis=1)))

    def exceeds_luck(self, gap: str, rounds: Floats) -> Flags:
        """By match and seat: whether the mean of a gap over so many rounds is more than tolerance and luck explain."""
        excess = self.mean(self.gaps[gap] - self.luck / np.sqrt(rounds))
        return np.asarray(excess > self.allowed + self.error(rounds))

    def may_be_luck(self) -> Flags:
        """By match: whether the external regret is no more than equilibrium play might show in so few rounds."""
        by_luck = (self.luck + 2 * self.spread) / np.sqrt(self.rounds)
        is_narrow = (self.gaps["cce_gap"] <= self.allowed + by_luck).all(axis=2)
        is_lasting = trends.outlasts_luck(self.curves["cce_gap"], self.result)
        return np.asarray(self.is_open_to_luck & self.has_quorum(is_narrow) & ~is_lasting)

    def gain_from_links(self) -> Floats:
        """By match: the most that a seat clearly earns beyond what independent moves of the same frequencies would."""
        if len(self.spans) == 1:
            return np.zeros(len(self.rounds))
        gain = self.mean(self.gaps["nash_gap"] - self.gaps["cce_gap"])
        return np.asarray(np.where(gain > self.allowed + 2 * self.error(self.rounds), gain, 0).max(axis=1))


def _spread(result: GameResult, seat: Seat) -> float:
    """A gain from deviating varies with the others' moves, and with the seat's own slips."""
    game = result.schedule.game
    span = seat.span
    if isinstance(game, MatrixGame):
        by_action = np.moveaxis(game.payoffs[seat.index], seat.index, 0).reshape(seat.n_actions, -1)
        from_others = 2 * np.ptp(by_action - by_action.mean(axis=0), axis=1).max()
        if (by_action == by_action.max(axis=0)).all(axis=1).any():
            from_others = 0.0  # no luck makes it pay to leave a dominant action
        cost_of_slip = np.ptp(by_action, axis=0).max()
    elif seat.n_seats == 1 and not np.isnan(result.metric("optimal")[0, 0, 0]):
        from_others = 0.0  # a bandit that knows its best arm measures regret by the means
        cost_of_slip = span
    else:
        return span
    return min(span, math.hypot(from_others, 2 * cost_of_slip * math.sqrt(seat.noise)))
