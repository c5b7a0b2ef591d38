"""Writes the curves during a repetition, and its records at the end."""

import numpy as np

from arena.compiler.stubs import out_of_line
from arena.compiler.types import in_place
from arena.engine.arrays import SQUARES, SUM, ResultArrays
from arena.engine.match import Match
from arena.engine.metrics import Gaps, late_stretch
from arena.engine.noise import NEVER
from arena.engine.sample_points import SamplePoints


class Recorder:
    """Follows one repetition at a time. The loop stops at each round that `next_stop` names, and calls `take_note`."""

    def __init__(self, points: SamplePoints, arrays: ResultArrays) -> None:
        self.curve_rounds = in_place(np.append(points.curve_rounds, NEVER))
        self.gap_rounds = in_place(np.append(points.gap_rounds, NEVER))
        self.n_quantities = len(points.quantities)
        self.records = in_place(arrays.records)
        self.frequencies = in_place(arrays.frequencies)
        self.counts = in_place(arrays.curves.counts)
        self.quantities = in_place(arrays.curves.quantities)
        self.gaps = in_place(arrays.curves.gaps)
        self.own_quantities = in_place(np.zeros(arrays.curves.quantities.shape[1:-1]))  # of the last repetition alone
        self.own_gaps = in_place(np.zeros(arrays.curves.gaps.shape[1:-1]))
        self.begin(0, 1)

    def begin(self, block: int, length: int) -> None:
        """Stand before the first round of a repetition."""
        self.block = block
        self.length = length
        self.late_start = length - late_stretch(length)
        self.curve_point = 0
        self.gap_point = 0

    def next_stop(self, played: int) -> int:
        """After how many rounds there is next something to note."""
        stop = self.late_start if played < self.late_start else self.length
        return int(min(stop, self.curve_rounds[self.curve_point], self.gap_rounds[self.gap_point]))

    def end_after(self, played: int, late_start: int) -> None:
        """Make the round that was just played the last."""
        self.length = played
        self.late_start = late_start

    @out_of_line
    def take_note(self, match: Match, played: int) -> None:
        """Note whatever is due after so many rounds."""
        match.game.settle(match.ledgers)
        if played == self.late_start:
            match.begin_late_stretch()
        if played == self.curve_rounds[self.curve_point]:
            self._note_curve_point(match, played)
        if played == self.gap_rounds[self.gap_point]:
            self._note_gaps(match, played)

    def _note_curve_point(self, match: Match, played: int) -> None:
        point = self.curve_point
        since_point = played - self.curve_rounds[point - 1] if point > 0 else played
        for seat in match.seats:
            values = seat.meter.curve_point(played, since_point)
            for quantity in range(self.n_quantities):
                self.own_quantities[point, quantity, seat.index] = values[quantity]
        self.curve_point += 1

    def _note_gaps(self, match: Match, played: int) -> None:
        _update_nash_gaps(match, played, False)
        match.game.update_swap_regret(match.ledgers)
        nash_gap = 0.0
        regret = 0.0
        swap_regret = 0.0
        for seat in match.seats:
            nash_gap = _greater(nash_gap, seat.meter.nash_gap)
            regret = _greater(regret, seat.meter.statistics.regret(seat.ledger))
            swap_regret = _greater(swap_regret, seat.ledger.swap_regret)
        gaps = Gaps(nash_gap=nash_gap, cce_gap=regret / played, ce_gap=swap_regret / played)
        for gap, value in enumerate(gaps):
            self.own_gaps[self.gap_point, gap] = value
        self.gap_point += 1

    @out_of_line
    def finish(self, match: Match, row: int, drew: bool) -> None:
        """Write the records and the frequencies of a repetition that is over."""
        length = self.length
        _update_nash_gaps(match, length - self.late_start, True)
        for seat in match.seats:
            seat.meter.late_nash_gap = seat.meter.nash_gap
            seat.meter.recent.select(seat.meter.last_moves, length, late_stretch(length))
        _update_nash_gaps(match, length, False)
        match.game.update_swap_regret(match.ledgers)
        column = 0
        for seat in match.seats:
            record = seat.meter.record(length, match.seats[seat.index - 1].meter, drew)
            for metric, value in enumerate(record):
                self.records[row, seat.index, metric] = value
            for share in seat.ledger.shares:
                self.frequencies[row, column] = share
                column += 1
        self._add_curves(self.block)

    def repeat(self, block: int, row: int) -> None:
        """Record the repetition of the row before once more."""
        for seat in range(self.records.shape[1]):
            for metric in range(self.records.shape[2]):
                self.records[row, seat, metric] = self.records[row - 1, seat, metric]
        for column in range(self.frequencies.shape[1]):
            self.frequencies[row, column] = self.frequencies[row - 1, column]
        self._add_curves(block)

    @out_of_line
    def _add_curves(self, block: int) -> None:
        for point in range(self.curve_point):
            self.counts[block, point] += 1.0
            for quantity in range(self.n_quantities):
                for seat in range(self.records.shape[1]):
                    value = self.own_quantities[point, quantity, seat]
                    self.quantities[block, point, quantity, seat, SUM] += value
                    self.quantities[block, point, quantity, seat, SQUARES] += value * value
        for point in range(self.gap_point):
            for gap in range(self.gaps.shape[2]):
                value = self.own_gaps[point, gap]
                self.gaps[block, point, gap, SUM] += value
                self.gaps[block, point, gap, SQUARES] += value * value


@out_of_line
def _update_nash_gaps(match: Match, rounds: int, late: bool) -> None:
    """Set each seat's shares and Nash gap, over all `rounds` so far or over the last `rounds`."""
    for seat in match.seats:
        seat.meter.statistics.update_shares(seat.ledger, rounds, late)
    if len(match.seats) > 2:
        match.game.update_deviation_payoffs(match.ledgers)
    for seat in match.seats:
        seat.meter.nash_gap = seat.meter.statistics.nash_gap(seat.ledger, rounds, late)


def _greater(one: float, other: float) -> float:
    """The greater, or NaN if `other` is."""
    return one if one >= other else other
