"""The board of results from elsewhere, which are known for each pair of players and not by repetition."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.ratings.board import ANY_ROLE, Board, find_groups, quantity_range
from arena.ratings.intervals import TAIL, Mean, critical
from arena.ratings.resampling import DRAWS, Estimate

MAX_NUMBERS = 20_000_000  # that are drawn for a mean's plausible ranks


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each cell's `row` and `column` among the `players`, row by row, with the means of each quantity.

    `errors` are the standard errors of the means, and `games` how often each cell was played, where they are known.
    """

    players: tuple[str, ...]
    row: Ints
    column: Ints
    payoff_range: tuple[float, float]
    means: Mapping[str, Floats]
    errors: Mapping[str, Floats] | None = None
    games: Floats | None = None

    def among(self, members: Ints) -> "Pairs":
        """The results of a group of the players."""
        if len(members) == len(self.players):
            return self
        kept = np.isin(self.row, members)
        return Pairs(
            tuple(self.players[member] for member in members),
            np.searchsorted(members, self.row[kept]),
            np.searchsorted(members, self.column[kept]),
            self.payoff_range,
            {name: means[kept] for name, means in self.means.items()},
            None if self.errors is None else {name: errors[kept] for name, errors in self.errors.items()},
            None if self.games is None else self.games[kept],
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class PairBoard(Board):
    """A board whose cells were played independently."""

    pairs: Pairs

    @property
    def cells(self) -> Ints:
        return self.pairs.row * len(self.players) + self.pairs.column

    @property
    def games(self) -> Floats | None:
        return self.pairs.games

    def means(self, quantity: str) -> Floats:
        return self.pairs.means[quantity]

    def intervals(self, quantity: str, tail: float = TAIL) -> Mean:
        means = self.means(quantity)
        reach = critical(np.inf, tail) * self._errors(quantity)
        least, most = quantity_range(quantity, self.payoff_range)
        return Mean(means, np.maximum(means - reach, least), np.minimum(means + reach, most))

    def draw_cells(self, quantity: str, count: int) -> Iterator[Floats]:
        rng = np.random.default_rng(0)
        for _ in range(count):
            yield self.means(quantity) + self._errors(quantity) * self.draw_noise(rng)

    def estimate_mean(self, quantity: str) -> Estimate:
        is_counted = (self.pairs.row != self.pairs.column) | (len(self.players) == 1)
        return self._estimate_sums(quantity, is_counted, np.bincount(self.pairs.row, is_counted))

    def estimate_wins(self) -> Estimate:
        return self._estimate_sums("wins", self.pairs.row != self.pairs.column, np.ones(len(self.players)))

    def _estimate_sums(self, quantity: str, is_counted: NDArray[np.bool_], divisors: Floats | Ints) -> Estimate:
        def add_up(by_cell: Floats | float) -> Floats:
            return np.asarray(np.bincount(self.pairs.row, is_counted * by_cell) / divisors)

        score = add_up(self.means(quantity))
        if self.pairs.errors is None:
            return Estimate.without_interval(score)
        reach = critical(np.inf) * np.sqrt(add_up(self._errors(quantity) ** 2) / divisors)
        least, most = quantity_range(quantity, self.payoff_range)
        count = min(DRAWS, max(200, MAX_NUMBERS // len(is_counted)))
        draws = np.array([add_up(means) for means in self.draw_cells(quantity, count)])
        return Estimate(score, np.maximum(score - reach, add_up(least)), np.minimum(score + reach, add_up(most)), draws)

    def _errors(self, quantity: str) -> Floats | float:
        return math.nan if self.pairs.errors is None else self.pairs.errors[quantity]


def boards_of(pairs: Pairs, name: str) -> list[PairBoard]:
    """A board for each group of players."""
    groups = find_groups(pairs.row, pairs.column, len(pairs.players))
    boards = []
    for group in range(1, groups.max() + 1):
        part = pairs.among(np.flatnonzero(groups == group))
        size = len(part.players)
        board = PairBoard(
            game=name,
            role=ANY_ROLE,
            players=part.players,
            opponents=part.players,
            square=True,
            repetitions=1 if pairs.errors is None else math.inf,
            payoff_range=pairs.payoff_range,
            same_opponents=int((part.row != part.column).sum()) == size * (size - 1),
            group=group,
            pairs=part,
        )
        boards.append(board)
    return boards
