"""What the engine is given to play, and what it gives back."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from arena.bots import chance
from arena.bots.faults import Fault
from arena.bots.sources import PlayerSource, names_used_by
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.arrays import Curves, ResultArrays
from arena.engine.metrics import METRICS
from arena.engine.noise import NEVER
from arena.engine.recording import POLICY, Recording
from arena.engine.sample_points import SamplePoints
from arena.engine.transcript import Columns
from arena.notes import Note
from arena.specs.registry import is_built_in

PYTHON = 1
COMPILED = 2
ENGINES = ("unknown", "python", "compiled", "both")  # by the sum of those two


@dataclass(frozen=True, eq=False)
class Job:
    """What all batches of a schedule share. `players` are by their index in its labels."""

    game: Game
    seats: tuple[Seat, ...]
    players: Mapping[int, PlayerSource]
    rounds: int
    is_geometric: bool
    points: SamplePoints
    game_key: int  # the first word of every stream's key
    stops_early: bool = False
    recording: Recording = field(default_factory=Recording)
    kept_rounds: range = range(0)  # whose moves are kept
    most_rounds: int = NEVER  # after which a repetition is broken off, though the players are not told

    @property
    def needs_policies(self) -> bool:
        """Whether the players' probabilities are a part of the results."""
        return POLICY in self.recording.names or any(seat.expected for seat in self.seats)

    @functools.cached_property
    def is_game_closed(self) -> bool:
        """Whether the game can get chance only from generators that the arena watches."""
        return is_built_in(type(self.game)) or chance.is_closed(names_used_by([self.game]))

    def find_closed(self, blocks: "Blocks") -> NDArray[np.bool_]:
        """By block: whether the arena sees every source of chance that its game and its players have."""
        return np.asarray(self.by_seat(blocks, lambda player: self.is_game_closed and player.is_closed).all(axis=1))

    def by_seat(self, blocks: "Blocks", question: Callable[[PlayerSource], bool]) -> NDArray[np.bool_]:
        """By block and seat: the answer for its player."""
        answers = np.zeros(max(self.players) + 1, bool)
        for player in np.unique(blocks.players).tolist():
            answers[player] = question(self.players[player])
        return np.asarray(answers[blocks.players])

    def recorded_sizes(self, blocks: "Blocks") -> Ints:
        """By block, owner and name: how many numbers are recorded."""
        seated, seating = np.unique(blocks.players, return_inverse=True)
        labels = [self.players[player].label for player in seated.tolist()]
        return self.recording.sizes(labels, seating.reshape(blocks.players.shape))

    def empty_arrays(self, blocks: "Blocks", curves: Curves | None = None) -> ResultArrays:
        """Room for what these blocks give. It begins with a copy of the `curves` that they already have."""
        curves = curves.apply(np.copy) if curves else Curves.zeros(len(blocks), self.points, len(self.seats))
        return empty_arrays(blocks.n_repetitions, self.seats, self.recording, len(self.kept_rounds), curves)


def empty_arrays(n_rows: int, seats: Sequence[Seat], recording: Recording, n_kept: int, curves: Curves) -> ResultArrays:
    """Room for so many repetitions, with the moves of `n_kept` rounds each."""
    return ResultArrays(
        records=np.empty((n_rows, len(seats), len(METRICS))),
        frequencies=np.empty((n_rows, sum(seat.n_sites for seat in seats))),
        recorded=np.full((n_rows, *recording.shape), np.nan),
        moves=np.full((n_rows, n_kept, len(seats), Columns(seats).count), np.nan),
        curves=curves,
    )


@dataclass(frozen=True, eq=False)
class Blocks:
    """A block is the repetitions of one match from `first` up to `last`. The keys name its random streams."""

    first: Ints
    last: Ints
    players: Ints  # by block and seat
    seat_keys: Ints  # by block and seat
    noise_keys: Ints

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, part: slice) -> "Blocks":
        return Blocks(
            self.first[part], self.last[part], self.players[part], self.seat_keys[part], self.noise_keys[part]
        )

    @property
    def n_repetitions(self) -> int:
        """Of all blocks together."""
        return int((self.last - self.first).sum())


@dataclass(frozen=True)
class Batch:
    """Blocks to play in one go, with the curves of the repetitions that they already have."""

    blocks: Blocks
    curves: Curves | None
    compiled: bool

    def __getitem__(self, part: slice) -> "Batch":
        return Batch(self.blocks[part], self.curves and self.curves[part], self.compiled)


@dataclass(frozen=True)
class BatchResult:
    """The first `done` blocks of a batch. A `fault` lies in block `failed`; an `error` without one is the game's."""

    done: int = 0
    arrays: ResultArrays | None = None
    engines: int | Ints = PYTHON  # of all the blocks, or of each
    notes: tuple[Note, ...] = ()
    fault: Fault | None = None
    failed: int = 0
    error: BaseException | None = None
    files: Mapping[str, str] = field(default_factory=dict)  # that a worker has opened, with their digests
