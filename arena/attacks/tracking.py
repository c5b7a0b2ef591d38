"""Searches for the tables of a tracker, which runs its own copy of the victim or of a player like it."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.built_ins import make
from arena.attacks.cross_entropy import cross_entropy
from arena.attacks.descriptions import name_actions
from arena.attacks.problem import Candidate, Problem
from arena.attacks.simple_players import ENDINGS
from arena.core.numerics import Floats, Ints
from arena.core.strategy import Strategy

PHASES = 3
MAX_REPLY_TABLES = 81
MAX_CONSTANTS = 6  # that open a pair
LEADERS = 7  # the best single tables, which are tried in pairs
SWITCHES = (0.015, 0.1, 0.25, 0.5, 0.75, 0.9)  # shares of the match
SAMPLES = 36  # of a generation of the cross-entropy search
GENERATIONS = 25
MAX_FOUND = 60
MAX_LAPS = 20
CHECKS = 6  # of a simpler table, each with other luck
FINE_TILT = 0.05  # for a victim whose chances stay close to uniform
DECIMALS = 4
NEGLIGIBLE = 2e-5  # of the payoff range: what a simpler table may cost


class Phased(NamedTuple):
    """A table for each phase, and the rounds after which the phases but the last end."""

    tables: Floats
    ends: Ints


Score = Callable[[Phased], float]


class TableSearch:
    """Tries simple tables, then pairs of the best, and moves the best of those by the cross-entropy method."""

    def __init__(self, problem: Problem, budget: Budget, rng: np.random.Generator) -> None:
        self._problem = problem
        self._budget = budget
        self._rng = rng
        self._horizon = problem.horizon
        objective = problem.objective(problem.payoffs)
        self._span = float(np.ptp(objective))
        self._shape = objective.shape
        self._greedy = _normalise(objective)
        self._constants = [self._constant(action) for action in range(min(len(objective), MAX_CONSTANTS))]
        self.first_guess = self._pair(self._greedy, self._greedy, 1)

    def _pair(self, first: Floats, second: Floats, switch: float) -> Phased:
        """The last phase is greedy, and empty until a later search moves its start."""
        return Phased(np.array([first, second, self._greedy]), np.array([round(switch * self._horizon), self._horizon]))

    def _constant(self, action: int) -> Floats:
        return self._replies([action] * self._shape[1])

    def _replies(self, actions: Ints | list[int] | tuple[int, ...]) -> Floats:
        """The table that answers each action of the victim with one of these."""
        return np.asarray(np.arange(self._shape[0])[:, None] == np.array(actions), float)

    def _list_tables(self) -> list[Floats]:
        n_actions, n_others = self._shape
        theirs = _normalise(self._problem.payoffs[1])
        tables = [_normalise(self._greedy + care * theirs) for care in (0, -2, -0.5, 0.5, 2)]
        if n_actions**n_others <= MAX_REPLY_TABLES:
            replies = list(map(self._replies, itertools.product(range(n_actions), repeat=n_others)))
            return tables + replies + [1 - table for table in replies]  # which avoid each reply instead
        tables += map(self._constant, range(min(n_actions, MAX_REPLY_TABLES)))
        for _ in range(MAX_REPLY_TABLES):
            strays = self._rng.random(n_others) < self._rng.random()
            drawn = self._rng.integers(n_actions, size=n_others)
            tables.append(self._replies(np.where(strays, drawn, self._greedy.argmax(axis=0))))
        return tables

    def _rank(self, score: Score, guesses: list[Phased], share: float) -> list[Phased]:
        return self._budget.rank(score, guesses, share) or guesses[:1]

    def run(self, score: Score, change_luck: Callable[[], None]) -> Phased:
        """The best tables that are found with what is left of the budget."""
        singles = self._rank(score, [self._pair(table, table, 0.5) for table in self._list_tables()], share=0.2)
        leaders = [single.tables[0] for single in singles[:LEADERS]]
        openers = leaders + self._constants
        pairs = [self._pair(first, second, switch) for second in leaders for first in openers for switch in SWITCHES]
        pairs = self._rank(score, [singles[0], *pairs], share=0.3)
        found = [singles[0], pairs[0]]
        starts = [(pairs[0], 1.0), (singles[0], FINE_TILT), (pairs[min(len(pairs) - 1, LEADERS)], 1.0)]
        with self._budget.part(0.65):
            while self._budget.left and len(found) < MAX_FOUND:
                for place, (start, tilt) in enumerate(starts):
                    with self._budget.part(1 / (len(starts) - place)):
                        found += self._refine(score, change_luck, start, 0.3, tilt)
                starts = [(pairs[self._rng.integers(len(pairs) // 4 + 1)], tilt) for tilt in (1, FINE_TILT, 0.2)]
        best = self._race(score, change_luck, found, share=0.2)
        with self._budget.part(0.65):
            found = [best, *self._refine(score, change_luck, best, 0.15, 0.5)]
        best = self._race(score, change_luck, found, share=0.3)
        best = self._race(score, change_luck, [best, *self._list_endings(best)], share=0.4)
        return self._simplify(score, change_luck, best)

    def _race(self, score: Score, change_luck: Callable[[], None], guesses: list[Phased], share: float) -> Phased:
        """The best of the guesses, over as many changes of luck as that share of the budget allows."""
        totals = np.zeros(len(guesses))
        with self._budget.part(share), self._budget.until_interrupted():
            for _ in itertools.takewhile(lambda _: self._budget.left, range(MAX_LAPS)):
                change_luck()
                totals += [score(guess) for guess in guesses]
        return guesses[totals.argmax()]

    def _refine(
        self, score: Score, change_luck: Callable[[], None], start: Phased, spread: float, tilt: float
    ) -> list[Phased]:
        """Search the steps away from `start`. `tilt` scales those that favour an action against every move."""

        def step(vector: Floats) -> Phased:
            ends = np.sort(np.clip(start.ends + vector[: PHASES - 1] * self._horizon / 3, 0, self._horizon))
            change = vector[PHASES - 1 :].reshape(start.tables.shape)
            tables = start.tables + change - (1 - tilt) * change.mean(axis=2, keepdims=True)
            return Phased(tables.round(DECIMALS), ends.round().astype(int))

        best = cross_entropy(
            lambda vector: score(step(vector)),
            np.zeros(PHASES - 1 + start.tables.size),
            spread,
            self._budget,
            self._rng,
            samples=SAMPLES,
            generations=GENERATIONS,
            after_generation=change_luck,
        )
        return [step(best.vector), step(best.centre)]

    def _list_endings(self, phased: Phased) -> list[Phased]:
        """The first two phases, and then the last few rounds played greedily."""
        tables = np.array([*phased.tables[:-1], self._greedy])
        ends = [max(0, self._horizon - length) for length in (*ENDINGS, self._horizon // 32)]
        return [Phased(tables, np.array([min(phased.ends[0], end), end])) for end in ends]

    def _simplify(self, score: Score, change_luck: Callable[[], None], phased: Phased) -> Phased:
        """Put a table that is quickly told in the place of each that is no better, whatever the luck."""

        def does_as_well(simpler: Phased) -> bool:
            change_luck()
            return self._budget.left > 0 and score(simpler) >= score(phased) - NEGLIGIBLE * self._span

        with self._budget.until_interrupted():
            if all(does_as_well(self.first_guess) for _ in range(CHECKS)):
                phased = self.first_guess
            for phase in range(PHASES):
                for table in [*self._constants, self._greedy]:
                    simpler = Phased(phased.tables.copy(), phased.ends)
                    simpler.tables[phase] = table
                    if all(does_as_well(simpler) for _ in range(CHECKS)):
                        phased = simpler
                        break
        return phased

    def to_candidate(self, phased: Phased, copied: Strategy, **options: object) -> Candidate:
        """The tracker of `copied` with these tables, without the phases that are empty or repeat the one before."""
        tables: list[Floats] = []
        starts: list[int] = []
        for table, (start, end) in zip(
            phased.tables, itertools.pairwise([0, *phased.ends, self._horizon]), strict=True
        ):
            if start < end and not (tables and np.array_equal(table, tables[-1])):
                tables.append(table)
                starts.append(int(start))
        words = list(map(self._describe, tables))
        changes = zip(itertools.pairwise(words), starts[1:], strict=True)
        parts = [f"{before} until round {end:,}" for (before, after), end in changes if before != after]
        told = ", then ".join([*parts, words[-1]])
        if all(map(_is_constant, tables)):
            moves = [f"{table[:, 0].argmax()} until {end}" for table, end in zip(tables, starts[1:], strict=False)]
            machine = make("timed_machine", states=", ".join([*moves, f"{tables[-1][:, 0].argmax()} -> 0"]))
            return Candidate(machine, f"It plays {told}{'' if parts else ' throughout'}.")
        tracker = make_tracker(self._problem, copied, Phased(np.array(tables), np.array(starts[1:], int)), **options)
        return Candidate(tracker, f"It runs a copy of {copied.label}, and plays {told}.")

    def _describe(self, table: Floats) -> str:
        if _is_constant(table):
            return name_actions(self._problem.attacker_seat)[table[:, 0].argmax()]
        if np.array_equal(table, self._greedy):
            return "the best reply to it" if self._problem.goal == "exploit" else "the reply that leaves it least"
        return "replies that the search has tuned"


def make_tracker(problem: Problem, copied: Strategy, phased: Phased, **options: object) -> Strategy:
    """A `tracker` of a player in the victim's seat. `options` are its other parameters."""
    if len(phased.ends):
        options["ends"] = phased.ends.tolist()
    if problem.victim_seat.feedback == "bandit":
        options["sees"] = "bandit"
    tracker: Strategy = make("tracker", victim=copied, tables=phased.tables.tolist(), **options)
    return tracker


def _is_constant(table: Floats) -> bool:
    """Whether one action is the reply to everything."""
    return len(set(table.argmax(axis=0))) == 1


def _normalise(table: Floats) -> Floats:
    return np.asarray(((table - table.min()) / (np.ptp(table) or 1)).round(DECIMALS))
