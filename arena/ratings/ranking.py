"""A leaderboard, and what there is to say about its first place."""

import contextlib
import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.core.numerics import Floats, Ints
from arena.errors import InputError
from arena.ratings import estimates
from arena.ratings.board import Board, without_self_play
from arena.ratings.intervals import TAIL, critical
from arena.ratings.methods import METHODS, Method, Parameters
from arena.ratings.profiles import QUICK_PROFILES
from arena.ratings.resampling import Estimate

MAX_SIDE_BY_SIDE = 300  # players
MAX_REFITS = 40  # players, up to which a method that is no mean is fitted again without each of them


@dataclass(frozen=True, eq=False)
class Ranking:
    """One board, rated by one method."""

    board: Board
    method: Method
    parameters: Parameters

    @functools.cached_property
    def _estimate(self) -> Estimate:
        return estimates.estimate(self.board, self.method, self.parameters)

    @property
    def _resolution(self) -> float:
        return self.method.resolution or self.method.blur * self.board.tolerance

    def ranks(self) -> pd.arrays.IntegerArray:
        """The players' ranks, in the board's order, without the cost of intervals. A weight of 0 has none."""
        scores = estimates.estimate(self.board, self.method, self.parameters, intervals=False).score
        weightless = (scores <= self._resolution) & self.method.is_weight
        return pd.arrays.IntegerArray(ranks(self.method.sign * scores, self._resolution), weightless)

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """The leaderboard."""
        board = self.board
        table = rank_players(board.players, self._estimate, board.repetitions, self._resolution, self.method.sign)
        return name_rows(table, board.game, board.role, board.group)

    def upsets(self) -> dict[str, str]:
        """The opponents without whom the first place would clearly go to another player, each with that player."""
        board = self.board
        sign = self.method.sign
        fewest_opponents = 3 if board.square else 2
        if len(board.opponents) < fewest_opponents or estimates.profiles_for(board, self.method):
            return {}
        leading = ranks(sign * self._estimate.score, self._resolution) == 1
        doubt = np.nan_to_num(self._estimate.high - self._estimate.low)[leading].max() / 2
        without_each = self._rate_without_each() if self.method.rate else self._average_without_each()
        winners = {}
        for gone, scores in enumerate(without_each):
            scores = np.nan_to_num(sign * scores, nan=-np.inf, neginf=-np.inf)
            is_leader = board.square and leading[gone]
            to_beat = scores[leading].max() + self._resolution + doubt
            if not is_leader and scores.max() > to_beat > -np.inf:
                winners[board.opponents[gone]] = board.players[scores.argmax()]
        return winners

    def _average_without_each(self) -> Floats:
        """The scores by opponent left out, and player."""
        square = self.board.square
        table = without_self_play(self.board.table(self.method.quantity), square)
        left = np.isfinite(table).sum(axis=1) - np.isfinite(table).T
        totals = np.nansum(table, axis=1) - np.nan_to_num(table).T
        divisors = 1 if self.method.is_total else left
        return without_self_play(totals / np.where(left > 0, divisors, np.nan), square)

    def _rate_without_each(self) -> Floats:
        """The scores by opponent left out, and player; NaN unless the field is small and all pairs have met."""
        board = self.board
        scores = np.full((len(board.opponents), len(board.players)), np.nan)
        if max(scores.shape) > MAX_REFITS or not board.same_opponents:
            return scores
        table = board.table(self.method.quantity)
        all_games = board.table_of_games()
        for gone in range(len(board.opponents)):
            columns = np.arange(len(board.opponents)) != gone
            rows = columns if board.square else np.ones(len(table), bool)
            kept = np.ix_(rows, columns)
            games = None if all_games is None else all_games[kept]
            scores[gone, rows] = estimates.rate(table[kept], board.square, games, self.method, self.parameters)
        return scores


def side_by_side(board: Board) -> pd.DataFrame:
    """The ranks by each method that the board allows, and that is quick at its size."""
    table = pd.DataFrame({"player": board.players})
    for name, method in METHODS.items():
        if _is_quick(board, method):
            with contextlib.suppress(InputError):
                table[name] = Ranking(board.judged_on(method.quantity), method, {}).ranks()
    return name_rows(table.sort_values(["payoff", "player"], ignore_index=True), board.game, board.role, board.group)


def _is_quick(board: Board, method: Method) -> bool:
    if profiles := estimates.profiles_for(board, method):
        return profiles.n_matches <= QUICK_PROFILES
    return method.rate is None or len(board.players) + len(board.opponents) <= 2 * MAX_SIDE_BY_SIDE


def name_rows(table: pd.DataFrame, game: str, role: str, group: int) -> pd.DataFrame:
    """A board's table, after the columns that tell it from other boards'."""
    return table.assign(game=game, role=role, group=group)[["game", "role", "group", *table.columns]]


def join_tables(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The tables of several boards as one, with a column `group` only if there are several."""
    table = pd.concat(tables, ignore_index=True)
    return table if table.group.max() > 1 else table.drop(columns="group")


def ranks(scores: Floats, resolution: float) -> Ints:
    """1 for the highest score. Tied players share a rank, and the next ranks are left out."""
    return 1 + len(scores) - np.searchsorted(np.sort(scores), scores + resolution, side="right")


def rank_players(
    players: tuple[str, ...], estimate: Estimate, repetitions: float, resolution: float, sign: int = 1
) -> pd.DataFrame:
    """The rows of a leaderboard, best first."""
    scores = sign * estimate.score
    draws = sign * estimate.draws
    if len(draws):
        best, worst = _plausible_ranks(scores, draws, repetitions, resolution)
        best_rank = pd.array(best, "Int64")
        worst_rank = pd.array(worst, "Int64")
        chance_first = _chances_first(scores, draws, repetitions, resolution)
    else:
        best_rank = worst_rank = pd.array([pd.NA] * len(players), "Int64")
        chance_first = np.full(len(players), np.nan)
    table = pd.DataFrame(
        {
            "rank": ranks(scores, resolution),
            "player": players,
            "score": estimate.score,
            "low": estimate.low,
            "high": estimate.high,
            "best_rank": best_rank,
            "worst_rank": worst_rank,
            "chance_first": chance_first,
        }
    )
    return table.sort_values(["rank", "player"], ignore_index=True)


def _chances_first(scores: Floats, draws: Floats, repetitions: float, resolution: float) -> Floats:
    # Few repetitions vary in few directions, which would rule most players out; the rest is drawn independently.
    unseen = max(0, 1 - (repetitions - 1) / len(scores))
    apart = np.random.default_rng(0).permuted(draws - scores, axis=0)
    draws = scores + np.sqrt(1 - unseen) * (draws - scores) + np.sqrt(unseen) * apart
    first = draws >= draws.max(axis=1, keepdims=True) - resolution
    return np.asarray((first / first.sum(axis=1, keepdims=True)).mean(axis=0))


def _plausible_ranks(scores: Floats, draws: Floats, repetitions: float, resolution: float) -> tuple[Ints, Ints]:
    """A player ranks behind all who are surely better, and ahead of all who are surely not.

    Each of its comparisons is held to a share of the 5% (Bonferroni), so that the range covers the true rank.
    """
    unit = np.abs(draws - scores).max() or 1.0
    deviations = (draws - scores) / unit
    products = deviations.T @ deviations / len(draws)
    errors = unit * np.sqrt(np.maximum(np.diag(products)[:, None] + np.diag(products) - 2 * products, 0))
    widening = critical(repetitions, TAIL / max(1, len(scores) - 1)) / critical(repetitions)
    errors[errors <= 1e-6 * unit] = 0
    reach = errors * critical(np.inf) * widening
    leads = scores - scores[:, None]  # of each column's player over each row's
    surely_better = (leads - reach > resolution).sum(axis=1)
    maybe_better = (leads + reach > resolution).sum(axis=1)
    return 1 + surely_better, 1 + maybe_better
