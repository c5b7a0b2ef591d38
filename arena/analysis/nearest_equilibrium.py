"""What play is compared with: a game's value, and the equilibrium that is nearest to each repetition."""

import weakref
from dataclasses import dataclass

import numpy as np

from arena.analysis.noise import Targets, add_noise, find_targets, noisy_game
from arena.core.game import Game, Profile
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Floats, Ints
from arena.equilibria import minimax, verification
from arena.equilibria.continua import corners_of, find_continua
from arena.equilibria.solution import Solution
from arena.scheduling.tally import GameResult

QUICK_CELLS = 64
CHUNK = 2_000_000  # distances that are held at once

_values: weakref.WeakKeyDictionary[Game, dict[float, Floats]] = weakref.WeakKeyDictionary()


def is_quick_to_solve(game: Game) -> bool:
    """Whether the equilibria may be looked for without being asked to."""
    return not isinstance(game, MatrixGame) or game.payoffs[0].size <= QUICK_CELLS


def values(game: Game, noise: float = 0.0) -> Floats:
    """What each seat can guarantee itself, in a constant-sum game for two or a game for one; otherwise NaN."""
    by_noise = _values.setdefault(game, {})
    if noise not in by_noise:
        by_noise[noise] = _find_values(game, noise)
    return by_noise[noise]


def _find_values(game: Game, noise: float) -> Floats:
    unknown = np.full(len(game.seats), np.nan)
    has_value = len(game.seats) == 1 or (game.constant_sum and len(game.seats) == 2)
    if not has_value:
        return unknown
    profile = _optimal_frequencies(game, noise)
    if profile is None:
        return unknown
    expected = Solution(game, [], False, "").expected(profile)
    if expected is None:
        return unknown
    rounding = 1e-12 * max(seat.span for seat in game.seats)
    return np.where(np.abs(expected) < rounding, 0.0, expected)


def _optimal_frequencies(game: Game, noise: float) -> Profile | None:
    """The frequencies of optimal play, after noise."""
    if isinstance(game, MatrixGame) and len(game.seats) == 2 and not is_quick_to_solve(game):
        table = verification.normalised(noisy_game(game, noise).payoffs)
        for profile in minimax.candidates(table[0]):
            if verification.is_equilibrium(table, profile):
                return add_noise(game, profile, noise)
        return None
    return next(iter(find_targets(game, noise).equilibria), None)


@dataclass(frozen=True, eq=False)
class Nearest:
    """The nearest equilibrium, by match and repetition. Without equilibria, `index` is -1 and the rest NaN.

    `index` is the nearest in the solution's list. `point` may lie between listed ones, where those mix to equilibria.
    """

    index: Ints
    region: Ints
    point: Floats  # laid out as `GameResult.frequencies`
    distance: Floats  # the largest difference in any action's probability
    weight: Floats  # a repetition's rounds, over the mean in its match

    @property
    def usual(self) -> Floats:
        """The `weight` of the repetitions that ended by the most common equilibrium of their match; 0 for the rest."""
        region = _renumber(self.region)
        match = np.arange(len(region))[:, None]
        group = _renumber(match * (region.max() + 1) + region)
        support = np.bincount(group.ravel(), self.weight.ravel())[group]
        has_most_support = support == support.max(axis=1, keepdims=True)
        most_common = np.where(has_most_support, region, region.max()).min(axis=1)
        return np.asarray(self.weight * (region == most_common[:, None]))


def _renumber(numbers: Ints) -> Ints:
    """Each number's place among the distinct ones."""
    _, places = np.unique(numbers, return_inverse=True)
    return places.reshape(numbers.shape)


def nearest(result: GameResult, quick: bool = False) -> Nearest:
    """The equilibria nearest to the frequencies of each repetition; with `quick`, none in a large game."""
    game = result.schedule.game
    rounds = result.metric("rounds")[:, :, 0]
    weight = rounds / rounds.mean(axis=1, keepdims=True)
    shape = rounds.shape
    targets = None
    if not quick or is_quick_to_solve(game):
        targets = find_targets(game, result.schedule.settings.noise)
    if targets is None or not targets.equilibria:
        nowhere = np.full(shape, -1)
        no_point = np.broadcast_to(np.nan, result.frequencies.shape)
        return Nearest(index=nowhere, region=nowhere, point=no_point, distance=np.full(shape, np.nan), weight=weight)
    frequencies = result.frequencies.reshape(-1, result.frequencies.shape[2])
    index, region, point = _locate(frequencies, targets)
    distance = np.abs(frequencies - point).max(axis=1)
    return Nearest(
        index.reshape(shape),
        region.reshape(shape),
        point.reshape(result.frequencies.shape),
        distance.reshape(shape),
        weight,
    )


def _locate(frequencies: Floats, targets: Targets) -> tuple[Ints, Ints, Floats]:
    """For each row of frequencies: the nearest listed equilibrium, the nearest region, and the nearest point."""
    listed = np.array([np.concatenate(profile) for profile in targets.equilibria])
    index = _closest(frequencies, listed)
    region = index.copy()
    point = listed[index]
    least_squares = ((frequencies - point) ** 2).sum(axis=1)
    seat_ends = np.cumsum([len(shares) for shares in targets.equilibria[0]])
    by_seat = np.split(frequencies, seat_ends[:-1], axis=1)
    for number, continuum in enumerate(find_continua(targets.equilibria) or (), len(listed)):
        corners = corners_of(targets.equilibria, continuum)
        inside = np.hstack([_project(*pair) for pair in zip(by_seat, corners, strict=True)])
        squares = ((frequencies - inside) ** 2).sum(axis=1)
        nearer = squares <= least_squares + 1e-12
        region[nearer] = number
        point[nearer] = inside[nearer]
        least_squares[nearer] = squares[nearer]
    return index, region, point


def _closest(points: Floats, candidates: Floats) -> Ints:
    lengths = (candidates**2).sum(axis=1)
    parts = np.array_split(points, 1 + len(points) * len(candidates) // CHUNK)
    return np.concatenate([(lengths - 2 * part @ candidates.T).argmin(axis=1) for part in parts])


def _project(points: Floats, corners: Floats) -> Floats:
    """The nearest mixtures of the corners, by pairwise Frank–Wolfe steps."""
    weights = np.eye(len(corners))[_closest(points, corners)]
    moving = np.arange(len(points))
    for _ in range(500):
        slopes = (weights[moving] @ corners - points[moving]) @ corners.T
        towards = slopes.argmin(axis=1)
        away = np.where(weights[moving] > 0, slopes, -np.inf).argmax(axis=1)
        rows = np.arange(len(moving))
        gain = slopes[rows, away] - slopes[rows, towards]
        improves = gain > 1e-7
        if not improves.any():
            break
        moving = moving[improves]
        towards = towards[improves]
        away = away[improves]
        squared_length = ((corners[towards] - corners[away]) ** 2).sum(axis=1)
        step = np.minimum(gain[improves] / squared_length, weights[moving, away])
        weights[moving, towards] += step
        weights[moving, away] -= step
    return np.asarray(weights @ corners)
