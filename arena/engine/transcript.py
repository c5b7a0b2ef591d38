"""Keeps every move of some rounds. This is compiled with the loop."""

from collections.abc import Sequence

from arena.compiler.types import in_place
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.engine.match import Match
from arena.engine.seat_state import SeatState

PAYOFF = 0
PICKS = 1  # the first of them; an action counts as one pick


class Columns:
    """Where each thing that is kept of a seat in a round lies. Most games need only the payoff and the picks."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        most_picks = max(seat.n_picks for seat in seats)
        self.has_extras = any(seat.n_contexts > 1 or seat.reports_to is not None for seat in seats)
        self.context = PICKS + most_picks
        self.believed_payoff = self.context + 1
        self.lie = self.context + 2
        self.hits = self.context + 3  # for each pick, whether the seat was told that it had hit
        self.count = self.hits + most_picks if self.has_extras else self.context


class Transcript:
    """`moves` is by row, round from the `first` on, seat and column."""

    def __init__(self, moves: Floats, first: int, seats: Sequence[Seat]) -> None:
        self.columns = Columns(seats)
        self.moves = in_place(moves)
        self.first = first
        self.lies = [0] * moves.shape[2]  # by seat, before the last round
        self.deception = [0.0] * moves.shape[2]

    def take_note(self, match: Match, row: int, round_number: int) -> None:
        """Keep the round that was just played."""
        for seat in match.seats:
            if round_number == 0:
                self.lies[seat.index] = 0
                self.deception[seat.index] = 0.0
            if round_number >= self.first:
                self._write(match, seat, row, round_number - self.first)
            self.lies[seat.index] = seat.meter.lies
            self.deception[seat.index] = seat.meter.deception

    def repeat(self, row: int) -> None:
        """Keep the moves of the row before once more."""
        for place in range(self.moves.shape[1]):
            for seat in range(self.moves.shape[2]):
                for kept in range(self.moves.shape[3]):
                    self.moves[row, place, seat, kept] = self.moves[row - 1, place, seat, kept]

    def _write(self, match: Match, seat: SeatState, row: int, place: int) -> None:
        ledger = seat.ledger
        index = seat.index
        self.moves[row, place, index, PAYOFF] = seat.turn.payoff - (seat.meter.deception - self.deception[index])
        for pick in range(len(ledger.picks)):
            self.moves[row, place, index, PICKS + pick] = float(ledger.picks[pick] if seat.has_sites else ledger.action)
        columns = self.columns
        if not columns.has_extras:
            return
        is_lie = seat.meter.lies > self.lies[index]
        self.moves[row, place, index, columns.context] = float(seat.turn.context)
        self.moves[row, place, index, columns.believed_payoff] = seat.turn.payoff
        self.moves[row, place, index, columns.lie] = float(is_lie)
        hits = ledger.hits
        for reporter in match.seats:
            if is_lie and reporter.listener == index:
                hits = reporter.told
        for pick in range(len(ledger.picks)):
            self.moves[row, place, index, columns.hits + pick] = float(hits[pick])
