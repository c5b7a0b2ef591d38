"""Keeps every move of some rounds. This is compiled with the loop."""

from collections.abc import Sequence

from arena.compiler.types import in_place
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.engine.match import Match
from arena.engine.seat_state import SeatState

# What is kept of a seat in a round. Its picks follow, and then for each whether it was told of a hit.
PAYOFF = 0
BELIEVED_PAYOFF = 1
LIE = 2
CONTEXT = 3
PICKS = 4


def numbers_per_move(seats: Sequence[Seat]) -> int:
    """The length of the last axis of a transcript."""
    return PICKS + 2 * max(seat.n_picks for seat in seats)


class Transcript:
    """`moves` is by row, round from the `first` on, seat and what is kept."""

    def __init__(self, moves: Floats, first: int) -> None:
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
        is_lie = seat.meter.lies > self.lies[index]
        self.moves[row, place, index, PAYOFF] = seat.turn.payoff - (seat.meter.deception - self.deception[index])
        self.moves[row, place, index, BELIEVED_PAYOFF] = seat.turn.payoff
        self.moves[row, place, index, LIE] = float(is_lie)
        self.moves[row, place, index, CONTEXT] = float(seat.turn.context)
        hits = ledger.hits
        for reporter in match.seats:
            if is_lie and reporter.listener == index:
                hits = reporter.told
        n_picks = len(ledger.picks)
        for pick in range(n_picks):
            self.moves[row, place, index, PICKS + pick] = float(ledger.picks[pick] if seat.has_sites else ledger.action)
            self.moves[row, place, index, PICKS + n_picks + pick] = float(hits[pick])
