"""Which blocks of a schedule are still to be played, and who has been disqualified."""

import threading
from collections.abc import Callable, Collection

import numpy as np

from arena.bots.faults import Fault
from arena.core.numerics import Ints
from arena.engine.runner import Batch, BatchResult
from arena.scheduling.tally import COMPILED, PYTHON, Tally

MAX_BATCH_NUMBERS = 2_000_000


class BlockQueue:
    """Hands out blocks to lanes, and takes in what they played. `out` are the players that failed earlier.

    Faults count in the order of the schedule, not of their discovery: one counts if no player of its match has an
    earlier fault that counts. So who is disqualified does not depend on the number of workers.
    """

    def __init__(self, tally: Tally, out: Collection[str], keep: Callable[[Ints], None]) -> None:
        self.tally, self._keep, self._lock = tally, keep, threading.Lock()
        self._out = [index for index, label in enumerate(tally.schedule.labels) if label in out]
        self._found: dict[int, Fault] = {}
        self._queue = np.zeros(0, np.int64)
        self._judge()

    def _judge(self) -> None:
        schedule = self.tally.schedule
        out_from = np.full(len(schedule.labels), schedule.n_blocks)  # the block from which each player is out
        out_from[self._out] = 0
        faults = []
        for block, fault in sorted(self._found.items()):
            if (out_from[schedule.seating[schedule.locate(np.array(block))[0]]] > block).all():
                out_from[schedule.labels.index(fault.player)] = block
                faults.append(fault)
        self._out_from, self.faults = out_from, faults

    def wanted(self, blocks: Ints) -> Ints:
        """Those of the blocks that are not whole, and whose players are still in."""
        match, first, last = self.tally.schedule.locate(blocks)
        playing = self._out_from[self.tally.schedule.seating[match]].min(axis=1, initial=2**62) > blocks
        return blocks[playing & (first + self.tally.done[blocks] < last)]  # type: ignore[no-any-return]

    def repetitions(self, blocks: Ints) -> Ints:
        """How many repetitions each block lacks."""
        _, first, last = self.tally.schedule.locate(blocks)
        return last - first - self.tally.done[blocks]

    def queue(self, blocks: Ints) -> None:
        """Line blocks up for `take`."""
        self._queue, self._position = blocks, 0
        self._passed = np.concatenate([[0], np.cumsum(self.repetitions(blocks))])

    def take(self, repetitions: float, lanes: int) -> Ints:
        """The next blocks in line: about that many repetitions, but fewer at the end, so that lanes end together."""
        schedule = self.tally.schedule
        with self._lock:
            start, passed = self._position, self._passed
            most = MAX_BATCH_NUMBERS / (schedule.n_options + 10 * len(schedule.seats))
            amount = min(repetitions, most, (passed[-1] - passed[start]) / (2 * lanes - 1))
            end = max(start + 1, int(np.searchsorted(passed, passed[start] + int(amount), side="right")) - 1)
            self._position = min(
                end, len(self._queue), start + 1 + MAX_BATCH_NUMBERS // self.tally.sheets.curves[0].size
            )
            return self._queue[start : self._position]

    def rest(self) -> Ints:
        """The blocks that are still in line."""
        return self._queue[self._position :]

    def batch(self, blocks: Ints, compiled: bool) -> Batch:
        """What these blocks lack."""
        schedule = self.tally.schedule
        match, first, last = schedule.locate(blocks)
        described = schedule.describe(match, first + self.tally.done[blocks], last)
        return Batch(described, self.tally.sheets.curves[blocks], compiled)

    def enter(self, blocks: Ints, outcome: BatchResult) -> None:
        """Take in the outcome of their batch."""
        if outcome.done and outcome.sheets:
            done = blocks[: outcome.done]
            engine = COMPILED if outcome.compiled else PYTHON
            self.tally.enter(done, self.tally.done[done], self.repetitions(done), outcome.sheets, engine)
            with self._lock:
                self._keep(done)
        if outcome.fault:
            with self._lock:
                self._found[int(blocks[outcome.failed])] = outcome.fault
                self._judge()
