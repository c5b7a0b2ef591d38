"""What every rating reads: players, their opponents, and what is known of each pair that met."""

import abc
import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.ratings.intervals import TAIL, Mean
from arena.ratings.resampling import Estimate

ANY_ROLE = "any"
OUTCOMES = ("wins", "win_margin")  # the quantities that tell only who won
PAIRED = (*OUTCOMES, "margin")  # those that compare two payoffs


@dataclass(frozen=True, eq=False, kw_only=True)
class Board(abc.ABC):
    """The players of one role in one game. A cell is a player against an opponent that it met.

    Where the board is `square`, the opponents are the players themselves. Players that no chain of matches links
    are on the boards of different groups, which count from 1.
    """

    game: str
    role: str
    players: tuple[str, ...]
    opponents: tuple[str, ...]
    square: bool
    repetitions: float  # infinite where the errors are known
    payoff_range: tuple[float, float]
    same_opponents: bool  # whether every player met all the others, or all of the other role
    group: int = 1

    @property
    @abc.abstractmethod
    def cells(self) -> Ints:
        """The places of the cells in the flattened table, in order."""

    @abc.abstractmethod
    def means(self, quantity: str) -> Floats:
        """The mean of a quantity in each cell."""

    @abc.abstractmethod
    def intervals(self, quantity: str, tail: float = TAIL) -> Mean:
        """The means with their intervals."""

    @abc.abstractmethod
    def draw_cells(self, quantity: str, count: int) -> Iterator[Floats]:
        """Other means that the cells might have had."""

    @abc.abstractmethod
    def estimate_mean(self, quantity: str) -> Estimate:
        """Each player's mean over its opponents."""

    @abc.abstractmethod
    def estimate_wins(self) -> Estimate:
        """Each player's sum of its shares of wins against its opponents."""

    @property
    def is_exact(self) -> bool:
        """Whether chance is known to have played no part."""
        return False

    @property
    def games(self) -> Floats | None:
        """How often each cell was played, unless all were played equally often."""
        return None

    def judged_on(self, quantity: str) -> "Board":
        """The board for ranking by a quantity."""
        return self

    @property
    def tolerance(self) -> float:
        """Payoffs that are closer than this differ only by rounding."""
        return payoff_tolerance(*self.payoff_range)

    def spread_out(self, by_cell: Floats) -> Floats:
        """One value for each cell, as a table with NaN where nobody met."""
        table = np.full((len(self.players), len(self.opponents)), np.nan)
        table.flat[self.cells] = by_cell
        return table

    def table(self, quantity: str = "payoff") -> Floats:
        """The mean of a quantity, by player and opponent."""
        return self.spread_out(self.means(quantity))

    def table_of_games(self) -> Floats | None:
        """`games` by player and opponent."""
        return None if self.games is None else self.spread_out(self.games)

    def draw_noise(self, rng: np.random.Generator) -> Floats:
        """A standard normal number for each cell. On a square board, one player's luck is its opponent's bad luck."""
        pair, sign = self._pairs
        return np.asarray(sign * rng.standard_normal(len(pair))[pair])

    @functools.cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        """For each cell, the first cell of its pair, and -1 if that is the other one."""
        row, column = np.divmod(self.cells, len(self.opponents))
        is_second = (row > column) & self.square
        firsts = np.where(is_second, column * len(self.opponents) + row, self.cells)
        return np.searchsorted(self.cells, firsts), np.where(is_second, -1, 1)


def payoff_tolerance(low: float, high: float) -> float:
    """How far payoffs in this range may differ by rounding alone."""
    return 1e-11 * (high - low) + 1e-14 * max(abs(low), abs(high))


def quantity_range(quantity: str, payoff_range: tuple[float, float]) -> tuple[float, float]:
    """The least and the most that the payoff, or a quantity that compares two payoffs, can be."""
    low, high = payoff_range
    ranges = {"payoff": (low, high), "margin": (low - high, high - low), "wins": (0, 1), "win_margin": (-1, 1)}
    return ranges[quantity]


def without_self_play(table: Floats, square: bool) -> Floats:
    """A table with NaN for self-play, unless there is no other."""
    if not square:
        return table
    others = np.where(np.eye(len(table), dtype=bool), np.nan, table)
    return table if np.isnan(others).all() else others


def find_groups(players: Ints, opponents: Ints, count: int) -> Ints:
    """For each of `count` players, its group: those that a chain of these matches links have the same, from 1."""
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(players), bool), (players, opponents)), (count, count))
    return np.asarray(csgraph.connected_components(links, directed=False)[1] + 1, np.int64)
