"""The board of a tournament: who met whom, and what each earned in each repetition."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.errors import InputError
from arena.ratings.board import OUTCOMES, PAIRED, Board, quantity_range
from arena.ratings.intervals import TAIL, Mean, centre_samples, critical, mean_of
from arena.ratings.profiles import Profiles
from arena.ratings.resampling import Estimate, draw_means_allowing, estimate_means
from arena.ratings.unseen import Allowance, Limits, allow_for_unseen, measure_agreement

MAX_COMPARISONS = 300_000_000


@dataclass(frozen=True, eq=False)
class Appearances:
    """What is known of each appearance, which is a seat in a match. The functions take the name of a quantity."""

    measure: Callable[[str], Floats]  # by appearance and repetition
    weighted: Callable[[str], Floats]  # the same for means, with each repetition weighed by its rounds
    limits: Callable[[str], Limits]
    chance: NDArray[np.bool_]  # whether it was in play


@dataclass(frozen=True, eq=False)
class Average:
    """Weighted means of some `rows` of an array: one for each number that occurs in `targets`, in order."""

    rows: Ints
    targets: Ints
    weights: Floats

    @functools.cached_property
    def _sorted(self) -> tuple[Ints, Floats, Ints]:
        """The rows and their weights in the order of the targets, and where each target's rows begin."""
        order = np.argsort(self.targets, kind="stable")
        return self.rows[order], self.weights[order], np.flatnonzero(np.diff(self.targets[order], prepend=-1))

    def mean(self, values: Floats) -> Floats:
        """By target, and the second axis of the values."""
        rows, weights, starts = self._sorted
        chosen = values[rows]
        if len(starts) == len(rows):
            return chosen
        chosen *= weights[:, None]
        return np.asarray(np.add.reduceat(chosen, starts) / np.add.reduceat(weights, starts)[:, None])

    def error(self, errors: Floats) -> Floats:
        """The standard errors of the means of independent rows."""
        rows, weights, starts = self._sorted
        squares = np.add.reduceat((errors[rows] * weights[:, None]) ** 2, starts)
        return np.asarray(np.sqrt(squares) / np.add.reduceat(weights, starts)[:, None])

    def any(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each target, whether one of its rows is flagged."""
        rows, _, starts = self._sorted
        return np.asarray(np.logical_or.reduceat(flags[rows], starts))

    def allowance(self, unseen: Allowance) -> Allowance:
        """The rule of three bounds the unseen events of all rows together, so the greatest effect counts, once."""
        rows, weights, starts = self._sorted
        totals = np.add.reduceat(weights, starts)
        down, up = (np.maximum.reduceat(reach[rows] * weights, starts) / totals for reach in unseen)
        return Allowance(down, up)


@dataclass(frozen=True, eq=False)
class Pairings:
    """Pairings of appearances whose payoffs are compared, each with its cell of the table and its weight there."""

    own: Ints
    rival: Ints
    cell: Ints
    weights: Floats

    @classmethod
    def side_by_side(cls, appearances: Ints) -> "Pairings":
        """Players that appear once, and face the same in each repetition: a bandit, or another role's players."""
        cell = np.arange(len(appearances) ** 2)
        own, rival = np.divmod(cell, len(appearances))
        return cls(appearances[own], appearances[rival], cell, np.ones(len(cell)))


def _no_handicap() -> float:
    return 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class TournamentBoard(Board):
    """A board whose uncertainty comes from its repetitions."""

    evidence: Appearances
    by_player: Average  # of the appearances that count towards each player's score
    pairings: Callable[[], Pairings]
    handicap: Callable[[], float] = _no_handicap  # the seat's own lead; NaN if payoffs cannot be compared
    profiles: Profiles | None = None  # in a game with roles
    seat: int = 0

    def judged_on(self, quantity: str) -> "TournamentBoard":
        """Where a seat cannot win, its players compete on their mean payoffs."""
        if quantity not in PAIRED or not math.isnan(self.handicap()):
            return self
        players = np.arange(len(self.players))
        limits = Limits.for_all(len(players), *self.payoff_range)
        evidence = Appearances(
            measure=lambda quantity: self.by_player.mean(self.evidence.measure(quantity)),
            weighted=self.scores,
            limits=lambda _: limits,
            chance=self.by_player.any(self.evidence.chance),
        )
        return dataclasses.replace(
            self,
            opponents=self.players,
            square=True,
            evidence=evidence,
            by_player=Average(players, players, np.ones(len(players))),
            pairings=functools.partial(Pairings.side_by_side, players),
            handicap=_no_handicap,
        )

    @property
    def is_exact(self) -> bool:
        return not self.by_player.any(self.evidence.chance).any() and not self._chance_in_cells.any()

    def scores(self, quantity: str) -> Floats:
        """Each player's mean over its matches, by repetition."""
        return self.by_player.mean(self.evidence.weighted(quantity))

    def unseen_in_scores(self, quantity: str) -> Allowance:
        """What each player's mean must allow for."""
        return self.by_player.allowance(self._unseen_in_appearances(quantity))

    def agreement(self, quantity: str) -> Floats:
        """How far the repetitions of each player's mean agree."""
        low, high = self.evidence.limits(quantity)
        spans = self.by_player.mean((high - low)[:, None])[:, 0]
        return measure_agreement(self.by_player.mean(self.evidence.measure(quantity)), spans)

    def estimate_mean(self, quantity: str) -> Estimate:
        samples = self.scores(quantity)
        if np.isnan(samples).any():
            raise InputError(f"{self.game} does not measure {quantity}; rank by another method.")
        return estimate_means(samples).allow_for(self.unseen_in_scores(quantity), self.agreement(quantity))

    def estimate_wins(self) -> Estimate:
        row, column = np.divmod(self.cells, len(self.opponents))
        is_rivalry = (row != column) | (not self.square)
        firsts = np.flatnonzero(np.diff(row, prepend=-1))
        wins = estimate_means(np.add.reduceat(self._samples("wins") * is_rivalry[:, None], firsts))
        # The rule of three: what was never seen in n repetitions may still happen in 3/n of them.
        unseen = 3 / self.repetitions * np.logical_or.reduceat(self._chance_in_cells & is_rivalry, firsts)
        low = np.maximum(wins.score - np.hypot(wins.score - wins.low, unseen), 0)
        high = np.minimum(wins.score + np.hypot(wins.high - wins.score, unseen), np.bincount(row, is_rivalry))
        noise = np.random.default_rng(1).normal(0, unseen / critical(np.inf) / 2, wins.draws.shape)
        return Estimate(wins.score, low, high, wins.draws + noise)

    @property
    def cells(self) -> Ints:
        return self._cells

    def means(self, quantity: str) -> Floats:
        return centre_samples(self._samples(quantity))[0]

    def intervals(self, quantity: str, tail: float = TAIL) -> Mean:
        return self._unseen_in_cells(quantity).widen(mean_of(self._samples(quantity), tail))

    def draw_cells(self, quantity: str, count: int) -> Iterator[Floats]:
        return draw_means_allowing(self._samples(quantity), self._unseen_in_cells(quantity), count, self.draw_noise)

    @functools.cached_property
    def _pairings(self) -> Pairings:
        pairings = self.pairings()
        if len(pairings.own) * self.repetitions > MAX_COMPARISONS:
            raise InputError(
                f"Comparing these players in pairs passes the limit of {MAX_COMPARISONS:,} comparisons; rank by payoff."
            )
        return pairings

    @functools.cached_property
    def _cells(self) -> Ints:
        return np.flatnonzero(np.bincount(self._pairings.cell))

    @functools.cached_property
    def _by_cell(self) -> Average:
        """Of the pairings."""
        return Average(np.arange(len(self._pairings.cell)), self._pairings.cell, self._pairings.weights)

    @functools.cached_property
    def _chance_in_pairings(self) -> NDArray[np.bool_]:
        return np.asarray(self.evidence.chance[self._pairings.own] | self.evidence.chance[self._pairings.rival])

    @property
    def _chance_in_cells(self) -> NDArray[np.bool_]:
        return self._by_cell.any(self._chance_in_pairings)

    def _samples(self, quantity: str) -> Floats:
        """A quantity by cell and repetition."""
        if quantity not in PAIRED:
            return self._by_cell.mean(self.evidence.weighted(quantity)[self._pairings.own])
        if quantity == "margin":
            return self._by_cell.mean(self._leads(self.evidence.weighted("payoff")))
        return self._by_cell.mean(self._outcomes(quantity))

    def _outcomes(self, quantity: str) -> Floats:
        """By pairing and repetition: 1 for a win and 0 for a draw. A loss is 0 as "wins", and -1 as "win_margin"."""
        signs: Floats = np.sign(self._leads(self.evidence.measure("payoff")))
        return np.maximum(signs, 0) if quantity == "wins" else signs

    def _leads(self, payoffs: Floats) -> Floats:
        """By pairing and repetition."""
        leads = payoffs[self._pairings.own]
        leads -= payoffs[self._pairings.rival]
        leads -= np.nan_to_num(self.handicap())
        leads[np.abs(leads) <= self.tolerance] = 0
        return leads

    def _unseen_in_appearances(self, quantity: str) -> Allowance:
        return allow_for_unseen(self.evidence.measure(quantity), self.evidence.chance, self.evidence.limits(quantity))

    def _unseen_in_cells(self, quantity: str) -> Allowance:
        own = self._pairings.own
        rival = self._pairings.rival
        if quantity in OUTCOMES:
            limits = Limits.for_all(len(own), *quantity_range(quantity, self.payoff_range))
            return self._by_cell.allowance(allow_for_unseen(self._outcomes(quantity), self._chance_in_pairings, limits))
        if quantity == "margin":
            down, up = self._unseen_in_appearances("payoff")
            return self._by_cell.allowance(Allowance(down[own] + up[rival], up[own] + down[rival]))
        down, up = self._unseen_in_appearances(quantity)
        return self._by_cell.allowance(Allowance(down[own], up[own]))
