"""The tables of a recorded value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.curves import CurveEstimate
from arena.analysis.matches import seat_columns, texts
from arena.core.numerics import Floats, Ints
from arena.engine.recording import POLICY
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult, ranges

GAME_ROLE = "game"


def recorded(result: GameResult, name: str) -> pd.DataFrame:
    """See `Results.recorded`."""
    sizes, starts = _find_columns(result.schedule, name)
    match, owner, repetition, point = np.nonzero((sizes > 0)[:, :, None, None] & _find_reached(result)[:, None])
    counts = sizes[match, owner]
    position = ranges(np.zeros_like(counts), counts)
    match, owner, repetition, point = (column.repeat(counts) for column in (match, owner, repetition, point))
    table = _owner_columns(result.schedule, match, owner)
    table["repetition"] = repetition
    table["round"] = np.minimum(
        np.array(result.schedule.recording.rounds)[point], _lengths(result)[match, repetition, 0]
    )
    table["position"] = position
    table["value"] = result.recorded[match, repetition, point, starts[owner] + position]
    return pd.DataFrame(table, copy=False)


def all_names(results: Sequence[GameResult]) -> pd.DataFrame:
    """Everything that was recorded, with its `name` in the first column."""
    names = results[0].schedule.recording.names
    by_name = {name: pd.concat([recorded(result, name) for result in results]) for name in names}
    return pd.concat(by_name, names=["name"]).reset_index("name").reset_index(drop=True)


def means(result: GameResult, name: str, max_owners: int, max_positions: int) -> pd.DataFrame:
    """The first owners' first positions, with means over the repetitions that reached each round."""
    sizes, starts = _find_columns(result.schedule, name)
    match, owner = (places[:max_owners] for places in np.nonzero(sizes))
    counts = np.minimum(sizes[match, owner], max_positions)
    position = ranges(np.zeros_like(counts), counts)
    match, owner = match.repeat(counts), owner.repeat(counts)
    values = result.recorded[match, :, :, starts[owner] + position]  # by line, repetition and point
    values[(result.schedule.recording.rounds > _lengths(result))[match]] = np.nan  # those of an early end
    count = (~np.isnan(values)).sum(axis=1).astype(float)
    with np.errstate(over="ignore"):
        curve = CurveEstimate.of(np.nansum(values, axis=1), np.nansum(values**2, axis=1), count)
    line, point = np.indices(count.shape).reshape(2, -1)
    table = _owner_columns(result.schedule, match[line], owner[line])
    table["round"] = np.array(result.schedule.recording.rounds)[point]
    table["position"] = position[line]
    return pd.DataFrame(table | curve.columns("value"))


def policy_path(result: GameResult, match: int, repetition: int, seat: int) -> Floats:
    """A seat's mixed strategy at each recorded round that it reached. It has no rows if it was not recorded."""
    sizes, starts = _find_columns(result.schedule, POLICY)
    size = sizes[match, seat]
    is_reached = _find_reached(result)[match, repetition] & (size > 0)
    return np.asarray(result.recorded[match, repetition, is_reached, starts[seat] : starts[seat] + size])


def _find_columns(schedule: Schedule, name: str) -> tuple[Ints, Ints]:
    """A name's size by match and owner, and its first column by owner."""
    recording = schedule.recording
    index = recording.names.index(name)
    return recording.sizes(schedule.labels, schedule.seating)[:, :, index], recording.starts[:, index]


def _lengths(result: GameResult) -> Ints:
    """The rounds, by match and repetition, along an axis of one."""
    return result.metric("rounds")[:, :, :1].astype(np.int64)


def _find_reached(result: GameResult) -> Any:
    """By match, repetition and point: whether it has values. After an early end, the next point has the last ones."""
    rounds = np.array(result.schedule.recording.rounds)
    if result.schedule.settings.stop_early:
        return np.append(-1, rounds[:-1]) < _lengths(result)
    return rounds <= _lengths(result)


def _owner_columns(schedule: Schedule, match: Ints, owner: Ints) -> dict[str, Any]:
    columns = seat_columns(schedule, match, owner % len(schedule.seats))
    columns["role"] = texts([*(seat.role for seat in schedule.seats), GAME_ROLE], owner)
    return columns
