"""A match that is reset and stepped from outside, with exactly the draws that a tournament makes."""

import copy
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.engine.batch import Batch
from arena.engine.runner import Runner


class OutsidePlayer(Strategy):
    """Plays the picks that it is handed. In a game without sites, the one pick is the action."""

    def start(self, seat: Seat) -> None:
        self.picks = np.zeros(seat.n_picks, np.int64)

    def pick(self) -> Ints:
        return self.picks


class SteppedMatch:
    """The repetitions of a batch, a round at a time. The moves of the `outside_seats` are given to `step`.

    Each repetition that is played to its end gets the next row of `arrays`.
    """

    def __init__(self, runner: Runner, batch: Batch, outside_seats: Collection[int] = ()) -> None:
        self._runner = runner
        self._outside = {seat: runner.parts.start_player(OutsidePlayer(), seat) for seat in outside_seats}
        self.arrays = runner.job.empty_arrays(batch.blocks, batch.curves)
        self._loop = runner.python.build_loop(batch.blocks, self.arrays, self._outside)
        runner.status.rewind()

    def reset(self, repetition: int, block: int = 0) -> None:
        """Stand before the first round of a repetition."""
        self.close()
        self.match = self._loop.begin(block, repetition)
        self.round = 0

    @property
    def is_over(self) -> bool:
        """Whether the repetition has had its last round."""
        return self.round == self._loop.recorder.length

    def context(self, seat: int) -> int:
        """The context of a seat's next move."""
        return self.match.ledgers[seat].next_context

    def step(self, picks: Mapping[int, Sequence[int] | Ints]) -> list[Turn]:
        """Play a round with these picks, by outside seat. Returns each seat's turn."""
        for seat, started in self._outside.items():
            assert isinstance(started.player, OutsidePlayer)
            started.player.picks[:] = picks[seat]
        self._loop.advance(self.match, self.round, self.round + 1)
        self.round += 1
        turns = [copy.copy(seat.turn) for seat in self.match.seats]
        if self.is_over:
            self._loop.finish(self.match)
        return turns

    def close(self) -> None:
        """Undo what a repetition that was left unfinished did outside its players."""
        self._runner.bots.end_repetition()
