"""The arrays that the loop writes. `metrics` names what lies along their axes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.engine.metrics import GAPS
from arena.engine.sample_points import SamplePoints

SUM = 0
SQUARES = 1
Selection = slice | Ints | NDArray[np.bool_]


@dataclass(frozen=True)
class Curves:
    """Sums over the repetitions of each block, or match. A last axis of two holds the `SUM` and the `SQUARES`."""

    counts: Floats  # by block and curve round: how many repetitions lasted so long
    quantities: Floats  # by block, curve round, quantity and seat
    gaps: Floats  # by block, gap round and gap

    @classmethod
    def zeros(cls, n_blocks: int, points: SamplePoints, n_seats: int) -> "Curves":
        """The curves of blocks of which nothing is played."""
        n_points = len(points.curve_rounds)
        return cls(
            np.zeros((n_blocks, n_points)),
            np.zeros((n_blocks, n_points, len(points.quantities), n_seats, 2)),
            np.zeros((n_blocks, len(points.gap_rounds), len(GAPS), 2)),
        )

    @property
    def numbers_per_block(self) -> int:
        """How many numbers the first block has."""
        return int(self.counts[0].size + self.quantities[0].size + self.gaps[0].size)

    def apply(self, function: Callable[[Floats], Floats]) -> "Curves":
        """The curves with the same done to each array."""
        return Curves(function(self.counts), function(self.quantities), function(self.gaps))

    def __getitem__(self, blocks: Selection) -> "Curves":
        return self.apply(lambda array: array[blocks])

    def __setitem__(self, blocks: Selection, other: "Curves") -> None:
        self.counts[blocks] = other.counts
        self.quantities[blocks] = other.quantities
        self.gaps[blocks] = other.gaps


@dataclass(frozen=True)
class ResultArrays:
    """The `curves` are by block. The other arrays have a row for each repetition, and NaN where nothing is kept."""

    records: Floats  # by row, seat and metric
    frequencies: Floats  # by row, and action or site of each seat in turn
    recorded: Floats  # by row, recorded round and column of the `Recording`
    moves: Floats  # by row, round, seat and what a `Transcript` keeps
    curves: Curves

    @property
    def by_row(self) -> dict[str, Floats]:
        """The arrays that have a row for each repetition, by name."""
        return {name: array for name, array in vars(self).items() if name != "curves"}
