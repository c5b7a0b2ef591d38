"""Payoffs, regrets and gaps over time, from the sums that the loop kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis import matches
from arena.analysis.nearest_equilibrium import values
from arena.core.numerics import Floats, Ints
from arena.engine.metrics import CURVE_HEAD, GAPS, QUANTITIES
from arena.ratings.intervals import critical
from arena.ratings.played import Average, PlayedBoard
from arena.scheduling.tally import GameResult


@dataclass(frozen=True, eq=False)
class CurveEstimate:
    """A quantity by match and mark, over the `count` repetitions that lasted so long. `error` is the mean's."""

    mean: Floats
    variance: Floats
    error: Floats
    count: Floats

    @classmethod
    def of(cls, sums: Floats, squares: Floats, count: Floats) -> "CurveEstimate":
        with np.errstate(invalid="ignore", divide="ignore"):
            mean = sums / count
            spread = squares - sums * mean
            variance = np.where(spread < 1e-13 * squares, 0, spread) / np.where(count > 1, count - 1, np.nan)
            return cls(mean, variance, np.sqrt(variance / count), count)

    def columns(self, name: str) -> dict[str, Floats]:
        """The mean, the standard deviation between repetitions, and the mean's 95% interval."""
        counts, place = np.unique(self.count, return_inverse=True)
        reach = critical(counts)[place].reshape(self.count.shape) * self.error
        found = {"": self.mean, "_sd": np.sqrt(self.variance), "_low": self.mean - reach, "_high": self.mean + reach}
        return {name + end: column.ravel() for end, column in found.items()}


def gap_courses(played: GameResult) -> dict[str, CurveEstimate]:
    """Each gap of the seat with most to gain, by match and gauged mark."""
    points = played.curves[:, np.isin(played.schedule.points.curve_rounds, played.schedule.points.gap_rounds)]
    return {
        name: CurveEstimate.of(points[..., 1 + 2 * place], points[..., 2 + 2 * place], points[..., 0])
        for place, name in enumerate(GAPS)
    }


def gaps(played: GameResult) -> pd.DataFrame:
    """See `Results.gaps`."""
    courses = gap_courses(played)
    match, mark = np.indices(courses["nash_gap"].mean.shape).reshape(2, -1)
    named = matches.match_columns(played.schedule, match) | {"round": played.schedule.points.gap_rounds[mark]}
    return _table(named, courses, {})


def _courses(played: GameResult) -> dict[str, CurveEstimate]:
    """Each quantity that the game has, by sitting and mark."""
    n_matches, n_marks, _ = played.curves.shape
    seats = len(played.schedule.seats)
    kept = played.curves[..., CURVE_HEAD:].reshape(n_matches, n_marks, -1, seats, 2)
    kept = kept.transpose(2, 4, 0, 3, 1).reshape(-1, 2, n_matches * seats, n_marks)
    count, wanted = played.curves[..., 0].repeat(seats, axis=0), [*QUANTITIES[:3], *matches.particulars(played)]
    return {
        name: CurveEstimate.of(sums, squares, count)
        for name, (sums, squares) in zip(QUANTITIES, kept, strict=False)
        if name in wanted
    }


def by_match(played: GameResult) -> pd.DataFrame:
    """A row for each match, seat and mark."""
    match, seat, mark = np.indices((*played.schedule.seating.shape, len(played.schedule.points.curve_rounds))).reshape(
        3, -1
    )
    named = matches.seat_columns(played.schedule, match, seat) | {"round": played.schedule.points.curve_rounds[mark]}
    return _table(named, _courses(played), _yardsticks(played, seat, mark))


def by_player(played: GameResult, boards: list[PlayedBoard]) -> pd.DataFrame:
    """A row for each player of each board and each mark, over the matches that count on its leaderboard."""
    courses, tables = _courses(played), []
    for seat, board in enumerate(boards):
        player, mark = np.indices((len(board.players), len(played.schedule.points.curve_rounds))).reshape(2, -1)
        named = {"game": board.game, "role": board.role, "player": matches.texts(board.players, player)}
        pooled = {name: _pool(course, board.by_player) for name, course in courses.items()}
        yardsticks = _yardsticks(played, np.full_like(mark, seat), mark)
        tables.append(
            _table(named | {"opponent": "all", "round": played.schedule.points.curve_rounds[mark]}, pooled, yardsticks)
        )
    return pd.concat(tables, ignore_index=True)


def _pool(course: CurveEstimate, average: Average) -> CurveEstimate:
    return CurveEstimate(
        average.mean(course.mean),
        average.mean(course.variance),
        average.error(course.error),
        average.mean(course.count),
    )


def _yardsticks(played: GameResult, seat: Ints, mark: Ints) -> dict[str, Floats]:
    schedule = played.schedule
    value = values(schedule.game, schedule.settings.noise)[seat]
    return {"value": value} | matches.lai_robbins(played, schedule.points.curve_rounds[mark])


def _table(named: dict[str, Any], courses: dict[str, CurveEstimate], yardsticks: dict[str, Floats]) -> pd.DataFrame:
    count = next(iter(courses.values())).count.ravel()
    columns = named | {"repetitions": count.round().astype(np.int64)}
    for name, course in courses.items():
        columns |= course.columns(name)
        if name in matches.SHARES:
            columns |= {end: np.clip(columns[end], 0, 1) for end in (f"{name}_low", f"{name}_high")}
    return pd.DataFrame(columns | yardsticks)[count > 0].reset_index(drop=True)
