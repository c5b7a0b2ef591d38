"""How a gap changes as the rounds go by."""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.curves import CurveEstimate
from arena.core.numerics import Floats, Ints
from arena.ratings.intervals import critical
from arena.scheduling.tally import GameResult

FALLING = -0.1  # a steeper power of the rounds counts as still falling
LIKE_LUCK = -0.2  # a gap that luck made falls as the power -0.5, and so surely faster than this
TREND_MARKS = 3  # about a doubling apart

Flags = NDArray[np.bool_]


def rate(course: CurveEstimate, played: GameResult, marks: int) -> Floats:
    """The power of the rounds that a gap follows, by least squares on logarithms; NaN if it was ever 0."""
    span = max(seat.high - seat.low for seat in played.schedule.seats)
    wanted = _last_marks(course, marks)
    used = wanted & (course.mean > 1e-12 * span)
    with np.errstate(invalid="ignore", divide="ignore"):
        times = np.log(played.schedule.points.gap_rounds)
        times = used * (times - (used * times).sum(axis=1, keepdims=True) / used.sum(axis=1, keepdims=True))
        slope = (times * np.log(np.where(used, course.mean, 1))).sum(axis=1) / (times**2).sum(axis=1)
    return np.where((used == wanted).all(axis=1), slope, np.nan)


def is_falling(course: CurveEstimate, played: GameResult) -> Flags:
    """By match: whether a gap fell over the last two doublings, steeply and by more than chance explains."""
    match = np.arange(len(course.mean))
    first, last = _ends(course)
    early_error = course.error[match, first]
    late_error = course.error[match, last]
    variance = early_error**2 + late_error**2 - early_error * late_error  # the two means share their first rounds
    fall = course.mean[match, first] - course.mean[match, last]
    is_steep = rate(course, played, TREND_MARKS) < FALLING
    return np.asarray(is_steep & (fall > 2 * np.nan_to_num(np.sqrt(variance))))


def outlasts_luck(course: CurveEstimate, played: GameResult) -> Flags:
    """By match: whether a gap clearly stayed wider over the last two doublings than one that luck made would have."""
    match = np.arange(len(course.mean))
    first, last = _ends(course)
    marks = played.schedule.points.gap_rounds
    shrinkage = (marks[last] / marks[first]) ** LIKE_LUCK
    excess = course.mean[match, last] - shrinkage * course.mean[match, first]
    error = np.hypot(course.error[match, last], shrinkage * course.error[match, first])
    count = course.count[match, last]
    is_measured = (error > 0) | (count >= 10)  # a few repetitions may agree by chance
    return np.asarray(is_measured & (last > first) & (excess > critical(count, 0.001) * error))


def _last_marks(course: CurveEstimate, count: int) -> Flags:
    """By match and mark: whether it is one of the last that at least a third of the repetitions reached."""
    reached = course.count >= course.count[:, :1] / 3
    return np.asarray(reached & (reached[:, ::-1].cumsum(axis=1)[:, ::-1] <= count))


def _ends(course: CurveEstimate) -> tuple[Ints, Ints]:
    """By match: the first and the last mark of the trend."""
    used = _last_marks(course, TREND_MARKS)
    return used.argmax(axis=1), used.shape[1] - 1 - used[:, ::-1].argmax(axis=1)
