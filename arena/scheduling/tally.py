"""The numbers that play has produced: so far, and in the end."""

import dataclasses
import functools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.engine.arrays import Curves, ResultArrays, Selection
from arena.engine.batch import empty_arrays
from arena.engine.metrics import METRICS
from arena.scheduling.schedule import Schedule


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The numbers of several ranges, one after another."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


class Tally:
    """The arrays of one schedule. `done` is how many repetitions of each block they hold."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.done = np.zeros(schedule.n_blocks, np.int64)
        self.engines = np.zeros(schedule.n_blocks, np.int64)  # as places in `ENGINES`
        n_rows = len(schedule.seating) * schedule.settings.repetitions
        curves = Curves.zeros(schedule.n_blocks, schedule.points, len(schedule.seats))
        self.arrays = empty_arrays(n_rows, schedule.seats, schedule.recording, schedule.kept_rounds, curves)

    def pending(self) -> Ints:
        """The blocks that are not whole."""
        sizes = np.diff(self.schedule.bounds)
        return np.flatnonzero(self.done.reshape(-1, len(sizes)) < sizes)

    def lacking(self, blocks: Ints) -> Ints:
        """How many repetitions each block lacks."""
        _, first, last = self.schedule.locate(blocks)
        return last - first - self.done[blocks]

    def rows(self, blocks: Ints, skipped: Ints, counts: Ints) -> Ints:
        """The rows of `counts` repetitions of these blocks, after the `skipped` ones."""
        match, first, _ = self.schedule.locate(blocks)
        return ranges(match * self.schedule.settings.repetitions + first + skipped, counts)

    def enter(self, blocks: Ints, skipped: Ints, counts: Ints, arrays: ResultArrays, engines: int | Ints) -> None:
        """Take in some repetitions of these blocks. The curves hold the `skipped` ones too."""
        rows = self.rows(blocks, skipped, counts)
        for name, array in arrays.by_row.items():
            self.arrays.by_row[name][rows] = array[: len(rows)]
        self.arrays.curves[blocks] = arrays.curves[: len(blocks)]
        self.engines[blocks] = np.where(skipped > 0, self.engines[blocks], 0) | engines
        self.done[blocks] = skipped + counts

    def result(self, dropped: Collection[str] = ()) -> "GameResult":
        """The finished tally, without the matches of the `dropped` players."""
        n_matches = len(self.schedule.seating)

        def by_match(array: Floats) -> Floats:
            return array.reshape(n_matches, len(array) // n_matches, *array.shape[1:])

        def sum_blocks(array: Floats) -> Floats:
            return array if len(array) == n_matches else np.asarray(by_match(array).sum(axis=1))

        result = GameResult(
            self.schedule,
            **{name: by_match(array) for name, array in self.arrays.by_row.items()},
            curves=self.arrays.curves.apply(sum_blocks),
            engines=np.bitwise_or.reduce(self.engines.reshape(n_matches, -1), axis=1),
        )
        if set(dropped).isdisjoint(self.schedule.labels):
            return result
        kept = _matches_without(self.schedule, dropped)
        return dataclasses.replace(result.select(kept), schedule=self.schedule.select(kept))


def _matches_without(schedule: Schedule, dropped: Collection[str]) -> Ints:
    """The matches of neither the dropped players nor those whose only opponents they were."""
    is_kept = ~schedule.involving([label in dropped for label in schedule.labels])
    is_rivalry = is_kept & (np.ptp(schedule.seating, axis=1) > 0)
    remaining = schedule.seating[is_rivalry if schedule.pooled and is_rivalry.any() else is_kept]
    return np.flatnonzero(np.isin(schedule.seating, remaining).all(axis=1))


@dataclass(frozen=True, eq=False)
class GameResult:
    """A finished schedule: all that results are computed from."""

    schedule: Schedule
    records: Floats  # by match, repetition, seat and metric
    frequencies: Floats  # by match, repetition, and action or site of each seat in turn
    recorded: Floats  # by match, repetition, recorded round and column
    moves: Floats  # by match, repetition, round, seat and what a `Transcript` keeps
    curves: Curves  # by match
    engines: Ints  # by match, as in a tally

    def select(self, matches: Selection) -> "GameResult":
        """Some of the matches, with all the labels."""
        schedule = dataclasses.replace(self.schedule, seating=self.schedule.seating[matches])
        arrays = {field.name: getattr(self, field.name)[matches] for field in dataclasses.fields(self)[1:]}
        return GameResult(schedule, **arrays)

    @functools.cached_property
    def chance(self) -> NDArray[np.bool_]:
        """By match: whether chance played a part. Format 1 does not tell who drew, so its settings must."""
        settings = self.schedule.settings
        payoffs = self.metric("payoff")
        drew = (self.metric("drew")[:, :, 0] > 0).any(axis=1)
        differ = (payoffs != payoffs[:, :1]).any(axis=(1, 2))
        differ |= (self.frequencies != self.frequencies[:, :1]).any(axis=(1, 2))
        return np.asarray(drew | differ | (settings.noise > 0 or settings.length == "geometric"))

    def metric(self, name: str) -> Floats:
        """One of the engine's metrics, by match, repetition and seat."""
        return self.records[..., METRICS.index(name)]

    def shares(self, seat: int) -> Floats:
        """One seat's frequencies, by match, repetition and action or site."""
        sizes = [its.n_sites for its in self.schedule.seats]
        return self.frequencies[..., sum(sizes[:seat]) : sum(sizes[: seat + 1])]
