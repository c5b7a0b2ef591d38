"""A seat's regret and Nash gap, from the totals in its ledger."""

import math

import numpy as np

from arena.compiler.stubs import out_of_line
from arena.core.ledger import Ledger
from arena.core.numerics import Floats, highest, total
from arena.core.seat import Seat
from arena.engine.features import Features


class BestMove:
    """Finds the most that one move can collect. The move is subject to noise, as every move is."""

    _switches = ("game_has_sites",)

    def __init__(self, seat: Seat, features: Features) -> None:
        self.game_has_sites = features.sites
        self.fidelity = seat.fidelity
        self.noisy_values = np.zeros(seat.n_sites if seat.noise else 0)
        self.sites = np.zeros(seat.n_picks, np.int64)

    @out_of_line
    def value(self, values: Floats) -> float:
        """`values` are those of the actions, or of the sites."""
        if self.fidelity == 1:
            return self._highest_sum(values)
        from_noise = (1 - self.fidelity) * total(values) / len(values)
        for action in range(len(values)):
            self.noisy_values[action] = self.fidelity * values[action] + from_noise
        return self._highest_sum(self.noisy_values)

    def _highest_sum(self, values: Floats) -> float:
        if self.game_has_sites and len(self.sites) > 1:
            highest(values, self.sites)
            best = 0.0
            for site in self.sites:
                best += values[site]
            return best
        best = values[0]
        for action in range(1, len(values)):
            best = max(best, values[action])
        return float(best)


class Totals:
    """A ledger's `plays` and `gains`, by context and action."""

    def __init__(self, n_contexts: int, n_sites: int) -> None:
        self.plays = np.zeros((n_contexts, n_sites))
        self.gains = np.zeros((n_contexts, n_sites))

    def enter(self, row: int, plays: Floats, gains: Floats) -> None:
        """Overwrite one row."""
        for action in range(len(plays)):
            self.plays[row, action] = plays[action]
            self.gains[row, action] = gains[action]

    def copy(self, other: "Totals") -> None:
        """Overwrite every row."""
        for row in range(len(self.plays)):
            self.enter(row, other.plays[row], other.gains[row])


class Mark:
    """A seat's totals at one moment: in all, and by context."""

    def __init__(self, n_contexts: int, n_sites: int) -> None:
        self.overall = Totals(1, n_sites)
        self.by_context = Totals(n_contexts, n_sites)

    def set(self, ledger: Ledger, by_context: Totals) -> None:
        """Move it to the present."""
        self.overall.enter(0, ledger.plays, ledger.gains)
        self.by_context.copy(by_context)

    def copy(self, other: "Mark") -> None:
        """Move it to another mark."""
        self.overall.copy(other.overall)
        self.by_context.copy(other.by_context)


class SeatStatistics:
    """Where a seat has contexts, a deviation may choose another move for each of them."""

    _switches = ("hindsight", "game_has_contexts")

    def __init__(self, seat: Seat, features: Features) -> None:
        self.hindsight = features.hindsight
        self.game_has_contexts = features.contexts
        self.n_contexts = seat.n_contexts if features.hindsight and seat.n_contexts > 1 else 0
        self.n_picks = seat.n_picks
        self.best_move = BestMove(seat, features)
        self.early = Mark(self.n_contexts, seat.n_sites)  # at the beginning of the last stretch
        self.by_context = Totals(self.n_contexts, seat.n_sites)
        self.last_round = Totals(min(self.n_contexts, 1), seat.n_sites)

    def add_to_context(self, ledger: Ledger, context: int) -> None:
        """Count what the ledger has gained since the round before under this round's context."""
        for action in range(len(ledger.plays)):
            self.by_context.plays[context, action] += ledger.plays[action] - self.last_round.plays[0, action]
            self.by_context.gains[context, action] += ledger.gains[action] - self.last_round.gains[0, action]
        self.last_round.enter(0, ledger.plays, ledger.gains)

    def begin_late_stretch(self, ledger: Ledger) -> None:
        """Note the totals from which the last stretch of play is measured."""
        self.early.set(ledger, self.by_context)

    def regret(self, ledger: Ledger) -> float:
        """How much more the best fixed move would have earned."""
        if not self.hindsight:
            return math.nan
        earned = ledger.total if math.isnan(ledger.expected) else ledger.expected
        if not self.game_has_contexts or self.n_contexts == 0:
            return self.best_move.value(ledger.gains) - earned
        best = 0.0
        for context in range(self.n_contexts):
            best += self.best_move.value(self.by_context.gains[context])
        return best - earned

    def update_shares(self, ledger: Ledger, rounds: int, late: bool) -> None:
        """Set the ledger's `shares` and `deviation_payoffs`, over all rounds or over the last stretch."""
        early = 1.0 if late else 0.0
        before = self.early.overall
        for action in range(len(ledger.plays)):
            ledger.shares[action] = (ledger.plays[action] - early * before.plays[0, action]) / rounds
            ledger.deviation_payoffs[action] = (ledger.gains[action] - early * before.gains[0, action]) / rounds

    def nash_gap(self, ledger: Ledger, rounds: int, late: bool) -> float:
        """How much more the best move earns against the others' shares than the seat's own shares do."""
        if not self.hindsight:
            return math.nan
        if self.game_has_contexts and self.n_contexts > 0:
            return max(0.0, self._gain_by_context(ledger.deviation_payoffs, late) / rounds)
        return self.gain_from_deviating(ledger)

    def gain_from_deviating(self, ledger: Ledger) -> float:
        """The same, for a seat without contexts."""
        earned = 0.0
        for action in range(len(ledger.shares)):
            earned += ledger.shares[action] * ledger.deviation_payoffs[action]
        return max(0.0, self.best_move.value(ledger.deviation_payoffs) - earned)

    def _gain_by_context(self, gains: Floats, late: bool) -> float:
        """The total gain from the best move of each context. `gains` is overwritten."""
        early = 1.0 if late else 0.0
        before = self.early.by_context
        gain = 0.0
        for context in range(self.n_contexts):
            picks = 0.0
            earned = 0.0
            for action in range(len(gains)):
                plays = self.by_context.plays[context, action] - early * before.plays[context, action]
                gains[action] = self.by_context.gains[context, action] - early * before.gains[context, action]
                picks += plays
                earned += plays * gains[action]
            if picks > 0:
                gain += self.best_move.value(gains) - earned * self.n_picks / picks
        return gain
