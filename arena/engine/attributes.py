"""Reads recorded attributes from players and games in Python."""

import operator
from collections.abc import Mapping

import numpy as np

from arena.bots.checked import unwrap
from arena.core.numerics import Floats, Ints
from arena.core.strategy import Strategy
from arena.engine.match import Match
from arena.engine.recording import POLICY, Recording
from arena.engine.status import NO_SEAT, LoopStatus
from arena.errors import InputError


def read_numbers(owner: object, name: str) -> Floats | None:
    """An attribute as a flat array, in which None is NaN; or None if it holds anything but numbers."""
    value = operator.attrgetter(name)(owner)
    try:
        array = np.asarray(np.nan if value is None else value)
    except ValueError:  # its rows differ in length
        return None
    return array.astype(float).ravel() if array.dtype.kind in "biuf" else None


class AttributeReader:
    """`sizes` are by block, owner and name, and `values` by row, point and column."""

    def __init__(self, recording: Recording, sizes: Ints, values: Floats, status: LoopStatus) -> None:
        self._recording = recording
        self._sizes = sizes
        self._values = values
        self._status = status

    def read(self, match: Match) -> None:
        self.read_players({seat.index: seat.player for seat in match.seats})
        self._read_owner(len(match.seats), match.game)

    def read_players(self, players: Mapping[int, Strategy]) -> None:
        """Read the attributes of the players in some seats."""
        for seat, player in players.items():
            self._status.seat = seat
            self._read_owner(seat, unwrap(player))
        self._status.seat = NO_SEAT

    def _read_owner(self, place: int, owner: object) -> None:
        status = self._status
        sizes = self._sizes[status.block, place].tolist()
        for name, size, first in zip(self._recording.names, sizes, self._recording.starts[place], strict=True):
            if size == 0 or name == POLICY:
                continue
            numbers = read_numbers(owner, name)
            if numbers is None or len(numbers) != size:
                raise InputError(
                    f"The attribute {name} had {size:,} numbers before the first round, and no longer does. "
                    "Record a number, or an array that keeps its size."
                )
            self._values[status.row, status.point, first : first + size] = numbers
