"""The numbers that play has produced so far."""

import dataclasses
import functools
import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.faults import Fault, LeftOut
from arena.core.numerics import Floats, Ints
from arena.core.strategy import Strategy
from arena.engine.metrics import DREW, METRICS, N_COLUMNS, PAYOFF
from arena.errors import InputError
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions

PYTHON = 1
COMPILED = 2
ENGINES = ("unknown", "python", "compiled", "both")


@dataclass(frozen=True)
class ResultArrays:
    """What the loop writes: a row of `records` and `plays` for each repetition, and `curves` for each block."""

    records: Floats  # by row, seat and column
    frequencies: Floats  # by row, and action or site of each seat in turn
    curves: Floats  # by block, mark and column


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The numbers of several ranges, one after another."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


class Tally:
    """The sheets of one schedule. `done` is how many repetitions of each block they hold."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, rows = schedule, len(schedule.seating) * schedule.settings.repetitions
        self.done = np.zeros(schedule.n_blocks, np.int64)
        self.engines = np.zeros(schedule.n_blocks, np.int64)  # PYTHON and COMPILED as bits; 0 where it is not known
        self.sheets = ResultArrays(
            np.empty((rows, len(schedule.seats), N_COLUMNS)),
            np.empty((rows, schedule.n_options)),
            np.zeros((schedule.n_blocks, len(schedule.points.curve_rounds), schedule.curve_width)),
        )

    def pending(self) -> Ints:
        """The blocks that are not whole."""
        sizes = np.diff(self.schedule.bounds)
        return np.flatnonzero(self.done.reshape(-1, len(sizes)) < sizes)

    def rows(self, blocks: Ints, skipped: Ints, counts: Ints) -> Ints:
        """The rows of `counts` repetitions of these blocks, after the `skipped` ones."""
        match, first, _ = self.schedule.locate(blocks)
        return ranges(match * self.schedule.settings.repetitions + first + skipped, counts)

    def enter(self, blocks: Ints, skipped: Ints, counts: Ints, sheets: ResultArrays, engines: int | Ints) -> None:
        """Take in some repetitions of these blocks. The curves hold the `skipped` ones too."""
        rows = self.rows(blocks, skipped, counts)
        self.sheets.records[rows], self.sheets.frequencies[rows] = (
            sheets.records[: len(rows)],
            sheets.frequencies[: len(rows)],
        )
        self.sheets.curves[blocks] = sheets.curves[: len(blocks)]
        self.engines[blocks] = np.where(skipped > 0, self.engines[blocks], 0) | engines
        self.done[blocks] = skipped + counts


@dataclass(frozen=True, eq=False)
class GameResult:
    """A finished schedule: all that results are computed from."""

    schedule: Schedule
    records: Floats  # by match, repetition, seat and column
    frequencies: Floats  # by match, repetition, and action or site of each seat in turn
    curves: Floats  # by match, mark and column
    engines: Ints  # by match, as in a tally

    @classmethod
    def of(cls, tally: Tally, dropped: Collection[str] = ()) -> "GameResult":
        """The tally, without the matches of the `dropped` players."""
        schedule, sheets = tally.schedule, tally.sheets
        matches = len(schedule.seating)
        records, plays, blocks = (
            sheet.reshape(matches, -1, *sheet.shape[1:])
            for sheet in (sheets.records, sheets.frequencies, sheets.curves)
        )
        curves = blocks[:, 0] if blocks.shape[1] == 1 else blocks.sum(axis=1)
        engines = np.bitwise_or.reduce(tally.engines.reshape(matches, -1), axis=1)
        out = np.array([label in dropped for label in schedule.labels])
        if out.any():
            kept = ~out[schedule.seating].any(axis=1)
            rivalries = kept & (np.ptp(schedule.seating, axis=1) > 0)
            played = schedule.seating[rivalries if schedule.pooled and rivalries.any() else kept]
            out = ~np.isin(np.arange(len(out)), played)  # with those whose only opponents are gone
            kept = ~out[schedule.seating].any(axis=1)
            labels = tuple(itertools.compress(schedule.labels, ~out))
            seating = (np.cumsum(~out) - 1)[schedule.seating[kept]]
            schedule = dataclasses.replace(schedule, labels=labels, seating=seating)
            records, plays, curves = records[kept], plays[kept], curves[kept]
            engines = engines[kept]
        return cls(schedule, records, plays, curves, engines)

    @functools.cached_property
    def chance(self) -> NDArray[np.bool_]:
        """By match: whether chance played a part. Format 1 does not tell who drew, so its settings must."""
        settings = self.schedule.settings
        drew = (self.records[:, :, 0, DREW] > 0).any(axis=1)
        differ = (self.records[..., PAYOFF] != self.records[:, :1, :, PAYOFF]).any(axis=(1, 2))
        differ |= (self.frequencies != self.frequencies[:, :1]).any(axis=(1, 2))
        return np.asarray(drew | differ | (settings.noise > 0 or settings.length == "geometric"))

    def metric(self, name: str) -> Floats:
        """One of the engine's metrics, by match, repetition and seat."""
        return self.records[..., METRICS.index(name)]

    def shares(self, seat: int) -> Floats:
        """One seat's frequencies, by match, repetition and action or site."""
        sizes = [its.n_sites for its in self.schedule.seats]
        return self.frequencies[..., sum(sizes[:seat]) : sum(sizes[: seat + 1])]


@dataclass(frozen=True, eq=False)
class Run:
    """What was played. `recipe` is its experiment, as plain data.

    A run that was loaded has no `players`, but knows their `identities` and those of its games, if this same
    arena stored it.
    """

    games: Sequence[GameResult]
    faults: Sequence[Fault]
    notes: Sequence[str]
    players: Mapping[str, Strategy]
    options: ExecutionOptions
    recipe: Mapping[str, Any]
    left_out: Sequence[LeftOut] = ()
    specs: Mapping[str, str] = dataclasses.field(default_factory=dict)  # by label, of those that differ from it
    identities: Collection[str] = ()

    def with_matches(self) -> "Run":
        """The run without the games in which every match was dropped."""
        if not (games := [played for played in self.games if len(played.records)]):
            raise InputError("\n".join(["No match is left to show.", *(f"Dropped {fault}" for fault in self.faults)]))
        return dataclasses.replace(self, games=games)
