"""Payoffs, regrets and gaps over time, from the sums that the loop kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis import matches
from arena.analysis.nearest_equilibrium import values
from arena.core.numerics import Floats, Ints
from arena.engine.arrays import SQUARES, SUM
from arena.engine.metrics import GAPS
from arena.ratings.intervals import critical
from arena.ratings.tournament_board import Average, TournamentBoard
from arena.scheduling.tally import GameResult


@dataclass(frozen=True, eq=False)
class CurveEstimate:
    """A quantity by match and round, over the `count` repetitions that lasted so long. `error` is the mean's."""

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


def gap_curves(result: GameResult) -> dict[str, CurveEstimate]:
    """Each gap of the seat with most to gain, by match and gap round."""
    points = result.schedule.points
    lengths = result.metric("rounds")[:, :, 0]
    counts = np.stack([(lengths >= rounds).sum(axis=1) for rounds in points.gap_rounds], axis=1).astype(float)
    sums = result.curves.gaps
    return {
        name: CurveEstimate.of(sums[:, :, gap, SUM], sums[:, :, gap, SQUARES], counts) for gap, name in enumerate(GAPS)
    }


def gaps(result: GameResult) -> pd.DataFrame:
    """See `Results.gaps`."""
    curves = gap_curves(result)
    match, point = np.indices(curves["nash_gap"].mean.shape).reshape(2, -1)
    named = matches.match_columns(result.schedule, match) | {"round": result.schedule.points.gap_rounds[point]}
    return _table(named, curves, {})


def _quantity_curves(result: GameResult) -> dict[str, CurveEstimate]:
    """Each quantity that the game has: by match and seat, flattened, and curve round."""
    counts = result.curves.counts.repeat(len(result.schedule.seats), axis=0)
    absent = {"believed_payoff", "optimal"} - set(matches.particulars(result))
    curves = {}
    for quantity, name in enumerate(result.schedule.points.quantities):
        if name not in absent:
            sums = result.curves.quantities[:, :, quantity].swapaxes(1, 2).reshape(*counts.shape, 2)
            curves[name] = CurveEstimate.of(sums[..., SUM], sums[..., SQUARES], counts)
    return curves


def by_match(result: GameResult) -> pd.DataFrame:
    """A row for each match, seat and curve round."""
    rounds = result.schedule.points.curve_rounds
    match, seat, point = np.indices((*result.schedule.seating.shape, len(rounds))).reshape(3, -1)
    named = matches.seat_columns(result.schedule, match, seat) | {"round": rounds[point]}
    return _table(named, _quantity_curves(result), _yardsticks(result, seat, rounds[point]))


def by_player(result: GameResult, boards: list[TournamentBoard]) -> pd.DataFrame:
    """A row for each player of each board and each curve round, over the matches that count on its leaderboard."""
    rounds = result.schedule.points.curve_rounds
    curves = _quantity_curves(result)
    tables = []
    for seat, board in enumerate(boards):
        player, point = np.indices((len(board.players), len(rounds))).reshape(2, -1)
        named = {"game": board.game, "role": board.role, "player": matches.texts(board.players, player)}
        named |= {"opponent": "all", "round": rounds[point]}
        pooled = {name: _pool(curve, board.by_player) for name, curve in curves.items()}
        tables.append(_table(named, pooled, _yardsticks(result, np.full_like(point, seat), rounds[point])))
    return pd.concat(tables, ignore_index=True)


def _pool(curve: CurveEstimate, average: Average) -> CurveEstimate:
    return CurveEstimate(
        average.mean(curve.mean),
        average.mean(curve.variance),
        average.error(curve.error),
        average.mean(curve.count),
    )


def _yardsticks(result: GameResult, seat: Ints, rounds: Ints) -> dict[str, Floats]:
    schedule = result.schedule
    value = values(schedule.game, schedule.settings.noise)[seat]
    return {"value": value} | matches.lai_robbins(result, rounds)


def _table(named: dict[str, Any], curves: dict[str, CurveEstimate], yardsticks: dict[str, Floats]) -> pd.DataFrame:
    count = next(iter(curves.values())).count.ravel()
    columns = named | {"repetitions": count.round().astype(np.int64)}
    for name, curve in curves.items():
        columns |= curve.columns(name)
        if name in matches.SHARES:
            columns |= {end: np.clip(columns[end], 0, 1) for end in (f"{name}_low", f"{name}_high")}
    return pd.DataFrame(columns | yardsticks)[count > 0].reset_index(drop=True)
