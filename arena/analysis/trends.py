"""How a gap changes as the rounds go by."""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.curves import CurveEstimate
from arena.core.numerics import Floats, Ints
from arena.ratings.intervals import critical
from arena.scheduling.tally import GameResult

FALLING = -0.1  # a steeper power of the rounds counts as still falling
LIKE_LUCK = -0.2  # a gap that luck made falls as the power -0.5, and so surely faster than this
TREND_POINTS = 3  # sample points, about a doubling apart

Flags = NDArray[np.bool_]


def rate(curve: CurveEstimate, result: GameResult, n_points: int) -> Floats:
    """The power of the rounds that a gap follows, by least squares on logarithms; NaN if it was ever 0."""
    span = max(seat.span for seat in result.schedule.seats)
    wanted = _last_points(curve, n_points)
    used = wanted & (curve.mean > 1e-12 * span)
    with np.errstate(invalid="ignore", divide="ignore"):
        log_rounds = np.log(result.schedule.points.gap_rounds)
        log_gaps = np.log(np.where(used, curve.mean, 1))
        centre = (used * log_rounds).sum(axis=1, keepdims=True) / used.sum(axis=1, keepdims=True)
        offsets = used * (log_rounds - centre)
        slope = (offsets * log_gaps).sum(axis=1) / (offsets**2).sum(axis=1)
    return np.where((used == wanted).all(axis=1), slope, np.nan)


def is_falling(curve: CurveEstimate, result: GameResult) -> Flags:
    """By match: whether a gap fell over the last two doublings, steeply and by more than chance explains."""
    match = np.arange(len(curve.mean))
    first, last = _ends(curve)
    early_error = curve.error[match, first]
    late_error = curve.error[match, last]
    variance = early_error**2 + late_error**2 - early_error * late_error  # the two means share their first rounds
    fall = curve.mean[match, first] - curve.mean[match, last]
    is_steep = rate(curve, result, TREND_POINTS) < FALLING
    return np.asarray(is_steep & (fall > 2 * np.nan_to_num(np.sqrt(variance))))


def outlasts_luck(curve: CurveEstimate, result: GameResult) -> Flags:
    """By match: whether a gap clearly stayed wider over the last two doublings than one that luck made would have."""
    match = np.arange(len(curve.mean))
    first, last = _ends(curve)
    rounds = result.schedule.points.gap_rounds
    shrinkage = (rounds[last] / rounds[first]) ** LIKE_LUCK
    excess = curve.mean[match, last] - shrinkage * curve.mean[match, first]
    error = np.hypot(curve.error[match, last], shrinkage * curve.error[match, first])
    count = curve.count[match, last]
    is_measured = (error > 0) | (count >= 10)  # a few repetitions may agree by chance
    return np.asarray(is_measured & (last > first) & (excess > critical(count, 0.001) * error))


def _last_points(curve: CurveEstimate, count: int) -> Flags:
    """By match and sample point: whether it is one of the last that at least a third of the repetitions reached."""
    reached = curve.count >= curve.count[:, :1] / 3
    place_from_end = reached[:, ::-1].cumsum(axis=1)[:, ::-1]
    return np.asarray(reached & (place_from_end <= count))


def _ends(curve: CurveEstimate) -> tuple[Ints, Ints]:
    """By match: the first and the last sample point of the trend."""
    used = _last_points(curve, TREND_POINTS)
    first = used.argmax(axis=1)
    last = used.shape[1] - 1 - used[:, ::-1].argmax(axis=1)
    return first, last
