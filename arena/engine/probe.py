"""Notes the recorded values during a repetition. This is compiled with the loop."""

from typing import Protocol

import numpy as np

from arena.compiler import stubs
from arena.compiler.reading import ADDRESS, IS_FLOAT, N_AXES
from arena.compiler.types import WORD, in_place
from arena.core.numerics import Floats, Ints
from arena.engine.callback import call
from arena.engine.match import Match
from arena.engine.noise import NEVER
from arena.engine.recording import POLICY, Recording
from arena.engine.status import NO_SEAT, LoopStatus


class Reader(Protocol):
    """Writes the recorded attributes at the status's block, row and point."""

    def read(self, match: Match) -> None: ...


class Probe:
    """`sizes` are by block, owner and name, and `values` by row, point and column."""

    def __init__(self, recording: Recording, sizes: Ints, values: Floats, reader: Reader, status: LoopStatus) -> None:
        self.rounds = in_place(np.array([*recording.rounds, NEVER]))
        policy_columns = np.full(sizes.shape[:2], -1)  # by block and owner
        if POLICY in recording.names:
            name = recording.names.index(POLICY)
            policy_columns = np.where(sizes[:, :, name] > 0, recording.starts[:, name], -1)
        self.policy_columns = in_place(np.ascontiguousarray(policy_columns))
        self.values = in_place(values)
        self.reader = reader
        self.status = status

    @property
    def next_stop(self) -> int:
        """After how many rounds there is next something to note."""
        return int(self.rounds[self.status.point])

    def take_note(self, match: Match, played: int) -> None:
        """Note the values, if that is due after so many rounds."""
        if played == self.next_stop:
            self._note(match)

    def take_last_note(self, match: Match, played: int) -> None:
        """After an early end: note the values in the place of the next point, unless they have just been noted."""
        point = self.status.point
        if self.next_stop != NEVER and (point == 0 or self.rounds[point - 1] != played):
            self._note(match)

    @stubs.out_of_line
    def _note(self, match: Match) -> None:
        status = self.status
        for seat in match.seats:
            first = self.policy_columns[status.block, seat.index]
            if first >= 0:
                status.seat = seat.index
                seat.require_policy()
                for site in range(len(seat.policy.chances)):
                    self.values[status.row, status.point, first + site] = seat.policy.chances[site]
        status.seat = NO_SEAT
        self.reader.read(match)
        status.point += 1

    def repeat(self) -> None:
        """Note the values of the row before once more."""
        row = self.status.row
        for point in range(self.values.shape[1]):
            for column in range(self.values.shape[2]):
                self.values[row, point, column] = self.values[row - 1, point, column]


class MemoryReader:
    """Reads attributes where machine code keeps them. `places` are by block, owner and name; see `reading.locate`.

    `read_others` is the `id` of the function that reads those of the players that stay in Python, or 0.
    """

    def __init__(
        self, recording: Recording, sizes: Ints, places: Ints, values: Floats, status: LoopStatus, read_others: int
    ) -> None:
        self.starts = in_place(recording.starts)
        self.sizes = in_place(np.where(places[..., ADDRESS] != 0, sizes, 0))
        self.places = in_place(places)
        self.values = in_place(values)
        self.status = status
        self.read_others = read_others

    def read(self, match: Match) -> None:
        for owner in range(self.starts.shape[0]):
            for name in range(self.starts.shape[1]):
                if self.sizes[self.status.block, owner, name] > 0:
                    self._read_attribute(owner, name)
        call(self.read_others)

    def _read_attribute(self, owner: int, name: int) -> None:
        status = self.status
        size = self.sizes[status.block, owner, name]
        address = self.places[status.block, owner, name, ADDRESS]
        n_axes = self.places[status.block, owner, name, N_AXES]
        if n_axes > 0:
            address = _find_data(address, n_axes, size)
        is_float = self.places[status.block, owner, name, IS_FLOAT]
        first = self.starts[owner, name]
        for position in range(size):
            word = address + WORD * position
            value = stubs.load_float(word) if is_float else float(stubs.load_word(word))
            self.values[status.row, status.point, first + position] = value


def _find_data(field: int, n_axes: int, size: int) -> int:
    """The field of an array holds the address of its data, its owner and its shape."""
    present_size = 1
    for axis in range(n_axes):
        present_size *= stubs.load_word(field + WORD * (2 + axis))
    if present_size != size:
        raise ValueError("the interpreter will say which attribute has changed its size")
    return stubs.load_word(field)
