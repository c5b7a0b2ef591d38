"""A batch of blocks as named arrays, which is how it is stored, and its way back into a tally."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.engine.arrays import Curves
from arena.engine.batch import empty_arrays
from arena.engine.metrics import GAPS, METRICS
from arena.engine.recording import Recording
from arena.engine.sample_points import SamplePoints
from arena.scheduling.tally import Tally, ranges

Piece = dict[str, NDArray[Any]]


def make_piece(tally: Tally, blocks: Ints, player_keys: Sequence[str]) -> Piece:
    """What is done of these blocks."""
    schedule = tally.schedule
    counts = tally.done[blocks]
    matches, first, _ = schedule.locate(blocks)
    seated, seating = np.unique(schedule.seating[matches], return_inverse=True)
    rows = tally.rows(blocks, np.zeros_like(counts), counts)
    curves = tally.arrays.curves[blocks]
    return {
        "players": np.array([player_keys[player] for player in seated], "S"),
        "seating": seating.reshape(len(blocks), -1),
        "first": first,
        "counts": counts,
        "engines": tally.engines[blocks],
        "records": tally.arrays.records[rows],
        "metric_names": np.array(METRICS),
        "frequencies": tally.arrays.frequencies[rows],
        "recorded": tally.arrays.recorded[rows],
        "recorded_rounds": np.array(schedule.recording.rounds, np.int64),
        "recorded_keys": schedule.recording.column_keys,
        "moves": tally.arrays.moves[rows],
        "curve_rounds": schedule.points.curve_rounds,
        "curve_counts": curves.counts,
        "quantities": curves.quantities,
        "quantity_names": np.array(schedule.points.quantities),
        "gap_rounds": schedule.points.gap_rounds,
        "gaps": curves.gaps,
        "gap_names": np.array(GAPS),
    }


def from_format_1(piece: Piece) -> Piece:
    """Format 1 names no axes, and has a point of a curve as one row: its count, its gaps, and its quantities."""
    metrics = ["rounds", "payoff", "believed_payoff", "lies", "regret", "optimal", "nash_gap", "late_nash_gap"]
    curves = piece["curves"]
    blocks_and_points = curves.shape[:2]
    quantities = curves[..., 7:].reshape(*blocks_and_points, -1, piece["seating"].shape[1], 2)
    quantity_names = ["payoff", "regret", "recent_payoff", "believed_payoff", "optimal"]
    return piece | {
        "engines": np.zeros_like(piece["counts"]),
        "metric_names": np.array([*metrics, "swap_regret"]),
        "frequencies": piece["plays"],
        "curve_rounds": piece["marks"],
        "curve_counts": curves[..., 0],
        "quantities": quantities,
        "quantity_names": np.array(quantity_names[: quantities.shape[2]]),
        "gap_rounds": piece["marks"],
        "gaps": curves[..., 1:7].reshape(*blocks_and_points, 3, 2),
        "gap_names": np.array(["nash_gap", "cce_gap", "ce_gap"]),
    }


class PieceReader:
    """Finds the stored blocks of a tally by the keys of their players."""

    def __init__(self, tally: Tally, player_keys: Sequence[str]) -> None:
        self._tally = tally
        self._players = {key.encode(): player for player, key in enumerate(player_keys)}
        seatings = _as_sortable(tally.schedule.seating)
        self._matches = np.argsort(seatings)
        self._seatings = seatings[self._matches]

    def enter(self, piece: Piece) -> None:
        """Put into the tally whatever it lacks of a piece."""
        schedule = self._tally.schedule
        points = schedule.points
        if not _has_all_points(piece, points) or not np.isin(schedule.recording.rounds, _recorded_rounds(piece)).all():
            return
        blocks, is_useful = self._find_blocks(piece)
        counts = piece["counts"][is_useful]
        rows = ranges((np.cumsum(piece["counts"]) - piece["counts"])[is_useful], counts)
        curves = _read_curves(piece, points)[is_useful]
        arrays = empty_arrays(len(rows), schedule.seats, schedule.recording, schedule.kept_rounds, curves)
        arrays.records[:] = _by_names(piece["records"][rows], piece["metric_names"], METRICS)
        arrays.frequencies[:] = piece["frequencies"][rows]
        if schedule.recording.names:
            _read_recorded(piece, rows, schedule.recording, arrays.recorded)
        if schedule.kept_rounds:
            n_rounds = min(schedule.kept_rounds, piece["moves"].shape[1])  # that of the longest repetition, at the time
            arrays.moves[:, :n_rounds] = piece["moves"][rows, :n_rounds]
        self._tally.enter(blocks[is_useful], np.zeros_like(counts), counts, arrays, piece["engines"][is_useful])

    def _find_blocks(self, piece: Piece) -> tuple[Ints, NDArray[np.bool_]]:
        """For each block of a piece: the nearest in the tally, and whether it is that one and has more of it."""
        schedule = self._tally.schedule
        players = np.array([self._players.get(key, -1) for key in piece["players"].tolist()])
        seatings = _as_sortable(players[piece["seating"]])
        nearest = np.minimum(np.searchsorted(self._seatings, seatings), len(self._matches) - 1)
        blocks_per_match = len(schedule.bounds) - 1
        within_match = np.minimum(np.searchsorted(schedule.bounds, piece["first"]), blocks_per_match - 1)
        blocks = self._matches[nearest] * blocks_per_match + within_match
        _, first, last = schedule.locate(blocks)
        is_same = (self._seatings[nearest] == seatings) & (first == piece["first"])
        return blocks, is_same & (self._tally.done[blocks] < piece["counts"]) & (piece["counts"] <= last - first)


def _has_all_points(piece: Piece, points: SamplePoints) -> bool:
    """The thin curves of a large field cannot serve a small one."""
    is_thin = "recent_payoff" not in piece["quantity_names"]
    return bool(np.isin(points.curve_rounds, piece["curve_rounds"]).all()) and (points.thin or not is_thin)


def _recorded_rounds(piece: Piece) -> Ints:
    return piece.get("recorded_rounds", np.zeros(0, np.int64))


def _read_recorded(piece: Piece, rows: Ints, recording: Recording, recorded: Floats) -> None:
    """Other players may have come or gone since, and with them columns."""
    _, columns, stored_columns = np.intersect1d(recording.column_keys, piece["recorded_keys"], return_indices=True)
    points = np.flatnonzero(np.isin(_recorded_rounds(piece), recording.rounds))
    recorded[:, :, columns] = piece["recorded"][np.ix_(rows, points, stored_columns)]


def _read_curves(piece: Piece, points: SamplePoints) -> Curves:
    is_curve_round = np.isin(piece["curve_rounds"], points.curve_rounds)
    is_gap_round = np.isin(piece["gap_rounds"], points.gap_rounds)
    return Curves(
        counts=piece["curve_counts"][:, is_curve_round],
        quantities=_by_names(piece["quantities"][:, is_curve_round], piece["quantity_names"], points.quantities),
        gaps=_by_names(piece["gaps"][:, is_gap_round], piece["gap_names"], GAPS),
    )


def _by_names(array: Floats, stored_names: NDArray[np.str_], names: Sequence[str]) -> Floats:
    """An array with its third axis in the order of the names. It has NaN for those that were not stored."""
    stored = stored_names.tolist()
    if stored == list(names):
        return array
    ordered = np.full((*array.shape[:2], len(names), *array.shape[3:]), np.nan)
    for place, name in enumerate(names):
        if name in stored:
            ordered[:, :, place] = array[:, :, stored.index(name)]
    return ordered


def _as_sortable(seating: Ints) -> NDArray[np.bytes_]:
    """Each row as one value."""
    return np.ascontiguousarray(seating + 1, ">u4").view(f"S{4 * seating.shape[1]}").ravel()
