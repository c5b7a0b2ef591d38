"""Ends a repetition when the game, or every learner in it, says so. This is compiled with the loop."""

from collections.abc import Sequence

from arena.core.composition import answers
from arena.core.game import Game
from arena.core.ledger import Ledger
from arena.engine.metrics import late_stretch
from arena.engine.seat_state import SeatState
from arena.engine.statistics import Mark
from arena.engine.status import NO_SEAT, LoopStatus


class EarlyEnd:
    """The length is not known in advance, so the last stretch of play begins at the last mark but one."""

    def __init__(self, game: Game, seats: Sequence[SeatState], status: LoopStatus) -> None:
        self.game = game
        self.ending_game = game if answers(type(game), "is_over") else None
        self.seats = seats
        self.status = status
        self.marks = tuple(Mark(seat.meter.statistics.n_contexts, seat.ledger.n_sites) for seat in seats)
        self.late_start = 0
        self.marked_round = 0
        self.next_mark = 1

    def has_come(self) -> bool:
        """Whether the round that was just played is the last."""
        if self.ending_game is not None and self.ending_game.is_over():
            return True
        has_learner = False
        for seat in self.seats:
            if seat.can_converge:
                self.status.seat = seat.index
                has_converged = seat.player.has_converged()
                self.status.seat = NO_SEAT
                if not has_converged:
                    return False
                has_learner = True
        return has_learner

    def go_on(self, ledgers: Sequence[Ledger], played: int) -> None:
        """After a round that is not the last: move the last stretch on, if that is due."""
        if played == self.next_mark:
            self.game.settle(ledgers)
            for seat in self.seats:
                statistics = seat.meter.statistics
                statistics.early.copy(self.marks[seat.index])
                self.marks[seat.index].set(seat.ledger, statistics.by_context)
            self.late_start = self.marked_round
            self.marked_round = played
            self.next_mark = played + late_stretch(played)
