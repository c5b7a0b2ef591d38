"""Which blocks of a schedule are still to be played, and who has been disqualified."""

import threading
from collections.abc import Callable, Collection

import numpy as np

from arena.bots.faults import Fault
from arena.core.numerics import Ints
from arena.engine.batch import Batch, BatchResult
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import Tally

MAX_BATCH_NUMBERS = 2_000_000
Keep = Callable[[Ints], None]  # is given the blocks of each finished batch


class Disqualifications:
    """The faults in one schedule. The `dropped` players had theirs before it.

    Faults count in the order of the schedule, not of their discovery: one counts if no player of its match has an
    earlier fault that counts. So who is disqualified does not depend on the number of workers.
    """

    def __init__(self, schedule: Schedule, dropped: Collection[str]) -> None:
        self._schedule = schedule
        self._dropped = [index for index, label in enumerate(schedule.labels) if label in dropped]
        self._found: dict[int, Fault] = {}
        self._judge()

    def add(self, block: int, fault: Fault) -> None:
        """Take in a fault."""
        self._found[block] = fault
        self._judge()

    def _judge(self) -> None:
        schedule = self._schedule
        out_from = np.full(len(schedule.labels), schedule.n_blocks)  # the block from which each player is out
        out_from[self._dropped] = 0
        faults = []
        for block, fault in sorted(self._found.items()):
            match, _, _ = schedule.locate(np.array(block))
            if (out_from[schedule.seating[match]] > block).all():
                out_from[schedule.labels.index(fault.player)] = block
                faults.append(fault)
        self._out_from = out_from
        self.faults = faults

    def allowed(self, blocks: Ints) -> Ints:
        """Those of the blocks whose players are still in."""
        matches, _, _ = self._schedule.locate(blocks)
        first_out = self._out_from[self._schedule.seating[matches]].min(axis=1, initial=self._schedule.n_blocks)
        return np.asarray(blocks[first_out > blocks])


class BlockQueue:
    """Hands out blocks to executors, and takes in what they played."""

    def __init__(self, tally: Tally, dropped: Collection[str], keep: Keep | None) -> None:
        self.tally = tally
        self.disqualifications = Disqualifications(tally.schedule, dropped)
        self._keep = keep
        self._lock = threading.Lock()
        self.line_up(np.zeros(0, np.int64))

    def wanted(self, blocks: Ints) -> Ints:
        """Those of the blocks that are not whole, and whose players are still in."""
        return self.disqualifications.allowed(blocks[self.tally.lacking(blocks) > 0])

    def count_repetitions(self, blocks: Ints) -> int:
        """How many repetitions the blocks lack in all."""
        return int(self.tally.lacking(blocks).sum())

    def line_up(self, blocks: Ints) -> None:
        """Put blocks in line for `take`."""
        self._line = blocks
        self._position = 0
        self._repetitions_before = np.concatenate([[0], np.cumsum(self.tally.lacking(blocks))])

    def take(self, repetitions: float, n_executors: int) -> Ints:
        """The next blocks in line: about that many repetitions, but fewer at the end, so that all end together."""
        arrays = self.tally.arrays
        most_repetitions = MAX_BATCH_NUMBERS / sum(array[0].size for array in arrays.by_row.values())
        most_blocks = 1 + MAX_BATCH_NUMBERS // arrays.curves.numbers_per_block
        with self._lock:
            start = self._position
            before = self._repetitions_before
            amount = min(repetitions, most_repetitions, (before[-1] - before[start]) / (2 * n_executors - 1))
            end = int(np.searchsorted(before, before[start] + int(amount), side="right")) - 1
            self._position = min(max(start + 1, end), start + most_blocks, len(self._line))
            return self._line[start : self._position]

    def __len__(self) -> int:
        return len(self._line) - self._position

    def make_batch(self, blocks: Ints, compiled: bool) -> Batch:
        """What these blocks lack."""
        schedule = self.tally.schedule
        matches, first, last = schedule.locate(blocks)
        done = self.tally.done[blocks]
        curves = self.tally.arrays.curves[blocks] if done.any() else None
        return Batch(schedule.make_blocks(matches, first + done, last), curves, compiled)

    def enter(self, blocks: Ints, result: BatchResult) -> None:
        """Take in the result of their batch."""
        tally = self.tally
        if result.done and result.arrays:
            done = blocks[: result.done]
            engines = np.resize(result.engines, result.done)
            tally.enter(done, tally.done[done], tally.lacking(done), result.arrays, engines)
            if self._keep:
                with self._lock:
                    self._keep(done)
        if result.fault:
            with self._lock:
                self.disqualifications.add(int(blocks[result.failed]), result.fault)
