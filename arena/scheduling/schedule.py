"""Who meets whom in one game, in which blocks, and with which random streams."""

import dataclasses
import functools
import hashlib
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from arena.bots.sources import PlayerSource
from arena.compiler.rng import KeyedGenerator
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.arrays import Curves
from arena.engine.batch import Blocks, Job
from arena.engine.metrics import METRICS
from arena.engine.noise import draw_length
from arena.engine.recording import Recording
from arena.engine.sample_points import SamplePoints
from arena.engine.transcript import Columns
from arena.errors import InputError
from arena.scheduling.settings import MatchSettings

MAX_MATCHES = 5_000_000
MAX_NUMBERS = 10**9  # that the results of one game keep, at 8 bytes each
MAX_RECORDED = 20_000_000  # numbers, each of which is a row of a table
MAX_KEPT = 10**8  # numbers, in the moves that are kept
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
    recording: Recording = dataclasses.field(default_factory=Recording)
    kept_rounds: int = 0  # for how many of each repetition's rounds the moves have room

    def check_size(self) -> None:
        """Refuse a job that is past the limits."""
        rows = len(self.seating) * self.settings.repetitions
        job = f"{len(self.seating):,} matches of {self.settings.repetitions:,} repetitions"
        if rows * self.settings.rounds > MAX_ROUNDS:
            raise InputError(f"{job} and {self.settings.rounds:,} rounds pass the limit of {MAX_ROUNDS:.0e} rounds.")
        self._check_recording(rows, job)
        numbers = rows * (len(self.seats) * len(METRICS) + self.n_options)
        curve_numbers = Curves.zeros(1, self.points, len(self.seats)).numbers_per_block
        if numbers > MAX_NUMBERS or numbers + self.n_blocks * curve_numbers > MAX_NUMBERS:
            raise InputError(
                f"The results of {job} pass the limit of {MAX_NUMBERS * 8 // 10**9} GB; ask for fewer of either."
            )
        needed = 8 * numbers * COPIES_IN_ANALYSIS
        if needed > SURELY_FREE and needed > (free := _free_memory()):
            raise InputError(
                f"The results of {job} need about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free; "
                "ask for fewer of either."
            )

    def _check_recording(self, rows: int, job: str) -> None:
        n_points, n_columns = self.recording.shape
        if rows * n_points * n_columns > MAX_RECORDED:
            raise InputError(
                f"Recording {n_columns:,} numbers at {n_points:,} points in {job} passes the limit of "
                f"{MAX_RECORDED:,} numbers; ask for fewer points, repetitions or names."
            )

    def with_room_for_moves(self) -> "Schedule":
        """The schedule that keeps every move, of the longest repetition too."""
        repetitions = self.settings.repetitions
        limit = MAX_KEPT // (len(self.seats) * Columns(self.seats).count)
        room = limit // (len(self.seating) * repetitions)
        if self.settings.rounds > room or (longest := max(map(self.length_of, range(repetitions)))) > room:
            raise InputError(
                f"The moves of {self.game.label} can be kept for {limit:,} rounds in all, and these matches have more. "
                "Ask for fewer; a replay of players that are repeatable needs no kept moves."
            )
        return dataclasses.replace(self, kept_rounds=longest)

    def length_of(self, repetition: int) -> int:
        """The rounds of a repetition of any match, unless it is stopped early."""
        if self.settings.length != "geometric":
            return self.settings.rounds
        stream = KeyedGenerator()
        stream.restart(self._game_key, 0, repetition)
        return draw_length(self.settings.rounds, stream)

    @functools.cached_property
    def _game_key(self) -> int:
        return _key(f"{self.settings.seed} {self.game._rules_key()}")

    def without_extras(self) -> "Schedule":
        """The same play, of which no values and no moves are kept."""
        settings = dataclasses.replace(self.settings, record=None, keep_moves=False)
        return dataclasses.replace(self, settings=settings, recording=Recording(), kept_rounds=0)

    @property
    def n_options(self) -> int:
        """The number of actions, or sites, of all seats together."""
        return sum(seat.n_sites for seat in self.seats)

    @functools.cached_property
    def bounds(self) -> Ints:
        """The repetitions at which a match's blocks begin, and its number of repetitions.

        Blocks grow with their position, so that their number, and the memory of their curves, stays small.
        """
        rounds = self.settings.rounds
        least = max(1, min(16, 2**16 // rounds))
        most = max(1, 2**25 // (rounds + 50))
        bounds = [0]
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

    def select(self, matches: Ints) -> "Schedule":
        """The schedule of some matches, with only their players."""
        present, seating = np.unique(self.seating[matches], return_inverse=True)
        labels = tuple(self.labels[player] for player in present)
        return dataclasses.replace(self, labels=labels, seating=seating.reshape(len(matches), len(self.seats)))

    def involving(self, flags: Sequence[bool]) -> NDArray[np.bool_]:
        """By match: whether the flag of one of its players is set. The flags go with the labels."""
        return np.asarray(np.array(flags, bool)[self.seating].any(axis=1))

    @functools.cached_property
    def _label_keys(self) -> NDArray[np.uint64]:
        return np.array([_key(label) for label in self.labels], np.uint64)

    def make_job(self, players: Mapping[str, PlayerSource]) -> Job:
        """What the engine needs to play matches of these players, who are by label."""
        settings = self.settings
        return Job(
            game=self.game,
            seats=self.seats,
            players={index: players[label] for index, label in enumerate(self.labels) if label in players},
            rounds=settings.rounds,
            is_geometric=settings.length == "geometric",
            points=self.points,
            game_key=self._game_key,
            stops_early=settings.stop_early,
            recording=self.recording,
            kept_rounds=range(self.kept_rounds),
        )

    def make_blocks(self, matches: Ints, first: Ints, last: Ints) -> Blocks:
        """Streams are keyed by seed, game, labels and seat, and by nothing else."""
        seating = self.seating[matches]
        match_keys = np.zeros(len(matches), np.uint64)
        for players in seating.T:
            match_keys = _mix(match_keys + self._label_keys[players])
        streams = np.arange(1 + len(self.seats), dtype=np.uint64)
        keys = (_mix(match_keys[:, None] + streams) >> np.uint64(1)).astype(np.int64)
        return Blocks(first, last, seating, seat_keys=keys[:, 1:], noise_keys=keys[:, 0])


def _free_memory() -> int:
    """The bytes that this process can still take, within any cap on its address space."""
    process = psutil.Process()
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if hasattr(process, "rlimit") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        return min(free, max(0, cap - process.memory_info().vms))
    return free


def pairings(candidates: Sequence[Sequence[int]], pooled: bool) -> Ints:
    """Every match between the candidates for each seat; where seats are `pooled`, in one order only."""
    seats = len(candidates)
    first = candidates[0]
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
