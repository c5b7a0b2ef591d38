"""Where a running loop is. Other threads and processes read that, and can ask the loop to stop."""

import ctypes
from typing import NamedTuple

NO_SEAT = -1
BEFORE_PLAY = -1
CACHE_LINE = 64
STATUS_BYTES = 4 * CACHE_LINE  # with room at both ends, so that no two loops write to one cache line


class Position(NamedTuple):
    """A loop's place at one moment."""

    block: int
    row: int
    round: int
    seat: int


class LoopStatus(ctypes.Structure):
    """Lies in memory that machine code, and another process, can reach."""

    _fields_ = (
        ("block", ctypes.c_int64),  # within the batch
        ("row", ctypes.c_int64),  # how many repetitions of the batch are done
        ("repetition", ctypes.c_int64),  # within the match
        ("round", ctypes.c_int64),
        ("point", ctypes.c_int64),  # how often the repetition's values have been recorded
        ("seat", ctypes.c_int64),  # whose code is running
        ("line", ctypes.c_int64),  # of that code, where a worker has found it out
        ("drew", ctypes.c_int64),  # whether a player may have drawn from a generator that is not its stream
        ("stop", ctypes.c_int64),  # set from outside
    )

    def rewind(self) -> None:
        """Stand before the first round of a batch."""
        self.block = 0
        self.row = 0
        self.round = BEFORE_PLAY
        self.seat = NO_SEAT

    def position(self) -> Position:
        """Where the loop is now."""
        return Position(self.block, self.row, self.round, self.seat)


def new_status(memory: memoryview | None = None) -> LoopStatus:
    """A status in `STATUS_BYTES` of shared memory, or in memory of its own."""
    status = LoopStatus.from_buffer(bytearray(STATUS_BYTES) if memory is None else memory, CACHE_LINE)
    status.rewind()
    return status


class Stopped(Exception):
    """The loop was asked to stop."""
