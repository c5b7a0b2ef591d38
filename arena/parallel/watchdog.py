"""The limits of time and memory that contained players have."""

import collections
import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from arena.bots.sources import PlayerSource
from arena.engine.status import BEFORE_PLAY, NO_SEAT, Position
from arena.scheduling.settings import ExecutionOptions

POLL = 0.05  # seconds
LOADING_ALLOWANCE = 3  # times the limit, for importing and starting
GIGABYTE = 2**30
Cause = Literal["time", "memory", "crash"]


class Breach(NamedTuple):
    """A limit that was passed."""

    cause: Cause
    message: str


class Watchdog:
    """Is shown a worker every `POLL` seconds. It counts those, and not the clock, so that a suspend is no hang.

    `find_contained` gives the player at a position, if the limits hold for it. `patience` multiplies those of time.
    """

    def __init__(
        self, options: ExecutionOptions, find_contained: Callable[[Position], PlayerSource | None], patience: int = 1
    ) -> None:
        self._options = options
        self._find_contained = find_contained
        self._patience = patience
        self._last: Position | None = None
        self._waited = 0.0
        self._spent = collections.defaultdict[tuple[int, int], float](float)  # by row and seat

    def check(self, position: Position, memory: int) -> Breach | None:
        """The limit that the player at this position has passed, if it has."""
        self._waited = self._waited + POLL if position == self._last else 0.0
        self._last = position
        if position.seat == NO_SEAT or not (player := self._find_contained(position)):
            return None
        is_playing = position.round != BEFORE_PLAY
        limit = self._options.time_limit * (1 if is_playing else LOADING_ALLOWANCE)
        if self._waited >= limit * self._patience:
            return Breach("time", f"it took more than {limit:g} s without a move; is there an endless loop?")
        self._spent[position.row, position.seat] += POLL if is_playing else 0.0
        budget = self._match_budget(player, position.round)
        if self._spent[position.row, position.seat] > budget * self._patience:
            moves = f"its first {position.round + 1:,} moves of a match"
            return Breach("time", f"it took more than {budget:.3g} s for {moves}; match_time_limit allows more")
        if memory > self._options.memory_limit * GIGABYTE:
            return Breach("memory", f"it used more than {self._options.memory_limit:g} GB of memory")
        return None

    def _match_budget(self, player: PlayerSource, round_number: int) -> float:
        """By default 10 s, and 10 ms more for each move; but other libraries' players have none."""
        if self._options.match_time_limit:
            return self._options.match_time_limit
        return math.inf if player.is_built_in else self._options.time_limit * (2 + round_number / 500)
