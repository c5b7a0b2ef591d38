"""Who meets whom in one game, in which blocks, and with which random streams."""

import functools
import hashlib
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.metrics import BLOCK_HEAD, CURVE_HEAD, N_COLUMNS, QUANTITIES
from arena.engine.sample_points import SamplePoints
from arena.errors import InputError
from arena.scheduling.settings import MatchSettings
from arena.specs.parser import format_value

MAX_MATCHES = 5_000_000
MAX_NUMBERS = 10**9  # that the results of one game keep, at 8 bytes each
COPIES_IN_ANALYSIS = 2  # the memory of a leaderboard and its findings, over that of the results
SURELY_FREE = 10**8  # bytes
MAX_ROUNDS = 10**13  # in all matches of one game


@dataclass(frozen=True, eq=False)
class Schedule:
    """The matches of one game. `seating[match, seat]` is an index into `labels`, which are sorted.

    Where `pooled`, the seats are interchangeable and share one leaderboard.
    """

    game: Game
    seats: tuple[Seat, ...]
    settings: MatchSettings
    labels: tuple[str, ...]
    seating: Ints
    pooled: bool
    points: SamplePoints

    def check_size(self) -> None:
        """Refuse a job that is past the limits."""
        rows = len(self.seating) * self.settings.repetitions
        job = f"{len(self.seating):,} matches of {self.settings.repetitions:,} repetitions"
        if rows * self.settings.rounds > MAX_ROUNDS:
            raise InputError(f"{job} and {self.settings.rounds:,} rounds pass the limit of {MAX_ROUNDS:.0e} rounds.")
        numbers = rows * (len(self.seats) * N_COLUMNS + self.n_options)
        if (
            numbers > MAX_NUMBERS
            or numbers + self.n_blocks * len(self.points.curve_rounds) * self.curve_width > MAX_NUMBERS
        ):
            raise InputError(
                f"The results of {job} pass the limit of {MAX_NUMBERS * 8 // 10**9} GB; ask for fewer of either."
            )
        needed = 8 * numbers * COPIES_IN_ANALYSIS
        if needed > SURELY_FREE and needed > (free := _free_memory()):
            raise InputError(
                f"The results of {job} need about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free; "
                "ask for fewer of either."
            )

    @property
    def n_options(self) -> int:
        """The number of actions, or sites, of all seats together."""
        return sum(seat.n_sites for seat in self.seats)

    @functools.cached_property
    def bounds(self) -> Ints:
        """The repetitions at which a match's blocks begin, and its number of repetitions.

        Blocks grow with their position, so that their number, and the memory of their curves, stays small.
        """
        rounds, bounds = self.settings.rounds, [0]
        least, most = max(1, min(16, 2**16 // rounds)), max(1, 2**25 // (rounds + 50))
        while bounds[-1] < self.settings.repetitions:
            bounds.append(bounds[-1] + min(most, max(least, bounds[-1] // 3)))
        return np.minimum(bounds, self.settings.repetitions)

    @property
    def n_blocks(self) -> int:
        """The number of blocks. Those of one match have consecutive numbers."""
        return len(self.seating) * (len(self.bounds) - 1)

    def locate(self, blocks: Ints) -> tuple[Ints, Ints, Ints]:
        """Each block's match, first repetition and end."""
        match, place = np.divmod(blocks, len(self.bounds) - 1)
        return match, self.bounds[place], self.bounds[place + 1]

    @property
    def is_large(self) -> bool:
        """Whether there are so many matches that results are shown for each player, and not for each match."""
        return self.points.thin

    @property
    def curve_width(self) -> int:
        """The numbers in one point of a block's curves."""
        return CURVE_HEAD + 2 * len(self.seats) * (2 if self.is_large else len(QUANTITIES))

    @functools.cached_property
    def _label_keys(self) -> NDArray[np.uint64]:
        return np.array([_key(label) for label in self.labels], np.uint64)

    @functools.cached_property
    def _game_key(self) -> int:
        return _key(f"{self.settings.seed} {rules_of(self.game)}")

    def describe(self, match: Ints, first: Ints, last: Ints) -> Ints:
        """Blocks as the loop reads them. Streams are keyed by seed, game, labels and seat, and by nothing else."""
        seating = self.seating[match]
        blocks = np.empty((len(match), BLOCK_HEAD + 2 * len(self.seats)), np.int64)
        key = np.zeros(len(match), np.uint64)
        for players in seating.T:
            key = _mix(key + self._label_keys[players])
        keys = _mix(key[:, None] + np.arange(1 + len(self.seats), dtype=np.uint64)) >> np.uint64(1)
        blocks[:, 0], blocks[:, 1], blocks[:, 2], blocks[:, 3] = first, last, self._game_key, keys[:, 0]
        blocks[:, BLOCK_HEAD::2], blocks[:, BLOCK_HEAD + 1 :: 2] = seating, keys[:, 1:]
        return blocks


def _free_memory() -> int:
    """The bytes that this process can still take, within any cap on its address space."""
    process = psutil.Process()
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if hasattr(process, "rlimit") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        return min(free, max(0, cap - process.memory_info().vms))
    return free


def rules_of(game: Game) -> str:
    """A text that is the same for equal games, however they are named or were entered."""
    if isinstance(game, MatrixGame):
        return f"{game.payoffs.shape} {hashlib.sha256((game.payoffs + 0.0).data).hexdigest()}"
    return f"{game._registered} {[format_value(getattr(game, name, None)) for name in game._parameters]}"


def pairings(candidates: Sequence[Sequence[int]], pooled: bool) -> Ints:
    """Every match between the candidates for each seat; where seats are `pooled`, in one order only."""
    seats, first = len(candidates), candidates[0]
    count = math.comb(len(first) + seats - 1, seats) if pooled else math.prod(map(len, candidates))
    if count > MAX_MATCHES:
        raise InputError(
            f"These players make {count:,} matches; the limit is {MAX_MATCHES:,}. Enter fewer, or by role."
        )
    matches = itertools.combinations_with_replacement(first, seats) if pooled else itertools.product(*candidates)
    return np.fromiter(itertools.chain.from_iterable(matches), np.int64, count * seats).reshape(count, seats)


def _key(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="backslashreplace")).digest()[:8]) >> 1


def _mix(words: NDArray[Any]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64."""
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(words ^ (words >> np.uint64(31)), np.uint64)
