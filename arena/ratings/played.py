"""The board of a tournament: who met whom, and what each earned in each repetition."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.errors import InputError
from arena.ratings.board import PAIRED, Board
from arena.ratings.intervals import TAIL, Mean, centred, critical, mean_of
from arena.ratings.profiles import Profiles
from arena.ratings.resampling import Estimate, draw_means, estimate_means
from arena.ratings.unseen import Allowance, Limits, allow_for_unseen, measure_agreement

MAX_COMPARISONS = 300_000_000


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of each sitting, which is a seat in a match. The functions take the name of a quantity."""

    measure: Callable[[str], Floats]  # by sitting and repetition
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
class Meetings:
    """Pairs of sittings whose payoffs are compared, each with its place in the flattened table and its weight there."""

    own: Ints
    rival: Ints
    cell: Ints
    weights: Floats

    @classmethod
    def side_by_side(cls, sittings: Ints) -> "Meetings":
        """Players with a sitting each, that face the same in each repetition: a bandit, or another role's players."""
        cell = np.arange(len(sittings) ** 2)
        own, rival = np.divmod(cell, len(sittings))
        return cls(sittings[own], sittings[rival], cell, np.ones(len(cell)))


@dataclass(frozen=True, eq=False, kw_only=True)
class PlayedBoard(Board):
    """A board whose uncertainty comes from its repetitions."""

    evidence: Evidence
    by_player: Average  # of the sittings that count towards each player's score
    meetings: Callable[[], Meetings]
    handicap: Callable[[], float] = float  # the lead that the seat itself gives; NaN if payoffs cannot be compared
    profiles: Profiles | None = None  # in a game with roles
    seat: int = 0

    def judged_on(self, quantity: str) -> "PlayedBoard":
        """Where a seat cannot win, its players compete on their mean payoffs."""
        if quantity not in PAIRED or not math.isnan(self.handicap()):
            return self
        players = np.arange(len(self.players))
        limits = Limits(*(np.full(len(players), end) for end in self.payoff_range))
        evidence = Evidence(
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
            meetings=functools.partial(Meetings.side_by_side, players),
            handicap=float,
        )

    @property
    def is_exact(self) -> bool:
        return not self.by_player.any(self.evidence.chance).any() and not self._chance_in_cells.any()

    def scores(self, quantity: str) -> Floats:
        """Each player's mean over its matches, by repetition."""
        return self.by_player.mean(self.evidence.weighted(quantity))

    def unseen_in_scores(self, quantity: str) -> Allowance:
        """What each player's mean must allow for."""
        return self.by_player.allowance(self._unseen_in_sittings(quantity))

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
        counts = (row != column) | (not self.square)
        firsts = np.flatnonzero(np.diff(row, prepend=-1))
        wins = estimate_means(np.add.reduceat(self._samples("wins") * counts[:, None], firsts))
        # The rule of three: what was never seen in n repetitions may still happen in 3/n of them.
        unseen = 3 / self.repetitions * np.logical_or.reduceat(self._chance_in_cells & counts, firsts)
        low = np.maximum(wins.score - np.hypot(wins.score - wins.low, unseen), 0)
        high = np.minimum(wins.score + np.hypot(wins.high - wins.score, unseen), np.bincount(row, counts))
        noise = np.random.default_rng(1).normal(0, unseen / critical(np.inf) / 2, wins.draws.shape)
        return Estimate(wins.score, low, high, wins.draws + noise)

    @property
    def cells(self) -> Ints:
        return self._cells

    def means(self, quantity: str) -> Floats:
        return centred(self._samples(quantity))[0]

    def intervals(self, quantity: str, tail: float = TAIL) -> Mean:
        return self._unseen_in_cells(quantity).widen(mean_of(self._samples(quantity), tail))

    def draw_cells(self, quantity: str, count: int) -> Iterator[Floats]:
        samples = self._samples(quantity)
        extra = self._unseen_in_cells(quantity).beyond(samples.std(axis=1) / math.sqrt(self.repetitions))
        rng = np.random.default_rng(1)
        for means in itertools.chain.from_iterable(draw_means(samples, count)):
            noise = self.draw_noise(rng)
            yield means + noise * np.where(noise > 0, extra.up, extra.down)

    @functools.cached_property
    def _met(self) -> Meetings:
        met = self.meetings()
        if len(met.own) * self.repetitions > MAX_COMPARISONS:
            raise InputError(
                f"Comparing these players in pairs passes the limit of {MAX_COMPARISONS:,} comparisons; rank by payoff."
            )
        return met

    @functools.cached_property
    def _cells(self) -> Ints:
        return np.flatnonzero(np.bincount(self._met.cell))

    @functools.cached_property
    def _by_cell(self) -> Average:
        """Of the meetings."""
        return Average(np.arange(len(self._met.cell)), self._met.cell, self._met.weights)

    @functools.cached_property
    def _chance_in_meetings(self) -> NDArray[np.bool_]:
        return np.asarray(self.evidence.chance[self._met.own] | self.evidence.chance[self._met.rival])

    @property
    def _chance_in_cells(self) -> NDArray[np.bool_]:
        return self._by_cell.any(self._chance_in_meetings)

    def _samples(self, quantity: str) -> Floats:
        """A quantity by cell and repetition."""
        if quantity not in PAIRED:
            return self._by_cell.mean(self.evidence.weighted(quantity)[self._met.own])
        if quantity == "margin":
            return self._by_cell.mean(self._leads(self.evidence.weighted("payoff")))
        outcomes = np.sign(self._leads(self.evidence.measure("payoff")))
        return self._by_cell.mean(np.maximum(outcomes, 0) if quantity == "wins" else outcomes)

    def _leads(self, payoffs: Floats) -> Floats:
        """By meeting and repetition."""
        leads = payoffs[self._met.own]
        leads -= payoffs[self._met.rival]
        leads -= np.nan_to_num(self.handicap())
        leads[np.abs(leads) <= self.tolerance] = 0
        return leads

    def _unseen_in_sittings(self, quantity: str) -> Allowance:
        return allow_for_unseen(self.evidence.measure(quantity), self.evidence.chance, self.evidence.limits(quantity))

    def _unseen_in_cells(self, quantity: str) -> Allowance:
        own = self._met.own
        rival = self._met.rival
        if quantity == "win_margin":
            outcomes = np.sign(self._leads(self.evidence.measure("payoff")))
            limits = Limits(-np.ones(len(own)), np.ones(len(own)))
            return self._by_cell.allowance(allow_for_unseen(outcomes, self._chance_in_meetings, limits))
        if quantity == "margin":
            down, up = self._unseen_in_sittings("payoff")
            return self._by_cell.allowance(Allowance(down[own] + up[rival], up[own] + down[rival]))
        down, up = self._unseen_in_sittings(quantity)
        return self._by_cell.allowance(Allowance(down[own], up[own]))
