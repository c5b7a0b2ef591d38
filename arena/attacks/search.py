"""Finds good adversaries where the best cannot be worked out."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.built_ins import make, make_holder
from arena.attacks.descriptions import count
from arena.attacks.file_copies import try_copy_of_file
from arena.attacks.inspection import Workload
from arena.attacks.liars import find_liars
from arena.attacks.machines import can_evolve, evolve_machine
from arena.attacks.problem import Candidate, Problem
from arena.attacks.rehearsal import Rehearsal
from arena.attacks.scorer import Scorer
from arena.attacks.simple_players import keep_fitting, list_endings, list_simple_players
from arena.attacks.tracking import Phased, TableSearch, make_tracker
from arena.bots.reach import Reach
from arena.bots.seeding import GlobalRandom, globals_restored
from arena.bots.slots import Slot
from arena.bots.sources import StrategySource
from arena.compiler.types import CannotCompile
from arena.core.strategy import Strategy

LOOK_ALIKES = ("fictitious_play", "best_response", "ewf", "regret_matching", "ucb1", "q_learning")
MAX_TRACKED_CELLS = 10_000
MAX_GENERALIST_CELLS = 25
GENERALIST_FROM = 2_000  # matches of effort
GENERALIST_COST = 10
STATES = 8  # of an evolved machine
REHEARSALS = 4_000  # of tables, that the effort is divided into
TRIALS = 2_500  # of players in real matches, likewise
SLOW_TRIALS = 600  # where each trial needs a session of its own


class Search:
    """Each stage spends a share of what is left of the budget, and adds to the finalists."""

    def __init__(self, problem: Problem, workload: Workload, budget: Budget) -> None:
        if problem.settings.length == "hidden" and not problem.game.fits(None):
            problem = dataclasses.replace(problem, settings=dataclasses.replace(problem.settings, length="geometric"))
        self._problem = problem
        self._workload = workload
        self._budget = budget
        self._rng = np.random.default_rng(problem.seed % 2**64)
        self._seat = problem.attacker_seat
        cells = self._seat.n_actions * problem.victim_seat.n_actions
        self._can_track = problem.is_matrix and cells <= MAX_TRACKED_CELLS

    def run(self) -> list[Candidate]:
        """The finalists, when the budget is spent."""
        finalists: list[Candidate] = []
        with self._budget.until_interrupted():
            with self._budget.part(0.75):
                finalists += self._track_victim()
            is_tracked = bool(finalists)
            with self._budget.part(0.9):
                finalists += find_liars(self._problem, self._budget, self._rng)
            is_quick = self._workload.is_compiled and not self._problem.victim.isolated
            repetitions = self._count_repetitions(TRIALS if is_quick else SLOW_TRIALS, self._problem.settings.rounds)
            with Scorer(self._problem, self._budget, repetitions) as self._scorer:
                simple = self._rank(list_simple_players(self._problem, with_learners=not is_tracked), 0.3)[:2]
                finalists += simple
                if self._can_track and not is_tracked:
                    finalists += self._track_file()
                    with self._budget.part(0.4):
                        finalists += self._track_look_alike()
                with self._budget.part(0.8):
                    found = self._climb_contexts() if self._seat.n_contexts > 1 else self._evolve()
                finalists += found
                finalists += self._try_endings(simple + found)
            if not is_tracked and not is_quick:
                finalists += self._list_generalist()
        return finalists

    def _count_repetitions(self, trials: int, rounds: int) -> int:
        return max(1, self._budget.rounds // (trials * rounds))

    def _rank(self, players: list[Candidate], share: float) -> list[Candidate]:
        return self._budget.rank(lambda player: self._scorer(player.strategy), players, share)

    def _track_victim(self) -> list[Candidate]:
        """Nothing, unless an adversary can run a copy of the victim."""
        victim = self._problem.victim
        if not self._can_track or not isinstance(victim, StrategySource) or victim.isolated:
            return []
        ways: list[dict[str, object]] = [{}] if victim.gives_policy else []
        if not (victim.is_built_in and victim.gives_policy):  # a user's probabilities may not be true
            ways.append({"uses": "moves"})
        if victim.strategy.compiled and not self._workload.is_compiled:
            ways = [way | {"interpreted": True} for way in ways]
        # A copy is shown moves that it did not choose. A user's that cannot bear that is attacked from outside.
        failure = CannotCompile if victim.is_built_in else Exception
        found: list[Candidate] = []
        with _guarding_outside_state(victim, self._problem.seed) as changes:
            for place, way in enumerate(ways):
                with contextlib.suppress(failure), self._budget.part(1 / (len(ways) - place)):
                    found.append(self._rehearse(victim.strategy, way))
        return [] if changes else found  # a copy must not share its state with the victim

    def _rehearse(self, victim: Strategy, options: dict[str, object]) -> Candidate:
        search = TableSearch(self._problem, self._budget, self._rng)
        tracker = make_tracker(self._problem, victim, search.first_guess, **options)
        repetitions = self._count_repetitions(REHEARSALS, self._problem.horizon)
        rehearsal = Rehearsal(self._problem, tracker, self._budget, repetitions)
        found = search.run(rehearsal.score, functools.partial(rehearsal.change_luck, self._rng))
        return search.to_candidate(found, victim, **options)

    def _track_file(self) -> list[Candidate]:
        """Reply in each round to a copy of a class in a file. Tuning the tables would need a worker for each trial."""
        problem = self._problem
        tables = [problem.objective(problem.payoffs).tolist()]
        sees = "bandit" if problem.victim_seat.feedback == "bandit" else "full"
        description = f"It runs a copy of {problem.victim.label}, and plays the best reply to it."
        found = []
        for uses in ["moves", "chances"] if problem.victim.gives_policy else ["moves"]:
            make_copier = functools.partial(make_holder, "tracker", "victim", tables=tables, sees=sees, uses=uses)
            found += try_copy_of_file(self._scorer, make_copier, description)
        return found

    def _track_look_alike(self) -> list[Candidate]:
        """Track the built-in learner that foretells the victim best."""
        search = TableSearch(self._problem, self._budget, self._rng)

        def score(model: Strategy, phased: Phased = search.first_guess) -> float:
            return self._scorer(search.to_candidate(phased, model).strategy)

        models = self._budget.rank(score, keep_fitting(LOOK_ALIKES, self._problem.victim_seat))
        found = []
        for model in models[:1]:
            tables = search.run(functools.partial(score, model), change_luck=lambda: None)
            found += [search.to_candidate(search.first_guess, model), search.to_candidate(tables, model)]
        return found

    def _list_generalist(self) -> list[Candidate]:
        """It is too slow for the stages, and for the matches that the effort allows against a compiled victim."""
        is_small = self._seat.n_actions * self._seat.n_opponent_actions <= MAX_GENERALIST_CELLS
        if (
            not is_small
            or self._budget.was_interrupted
            or self._budget.rounds < GENERALIST_FROM * self._problem.horizon
        ):
            return []
        players = keep_fitting(["generalist"], self._seat)
        return [Candidate(player, "It plays as generalist.", GENERALIST_COST) for player in players]

    def _evolve(self) -> list[Candidate]:
        if not can_evolve(self._seat):
            return []
        return [
            Candidate(machine.to_strategy(), f"It is an evolved machine of {count(len(machine.moves), 'state')}.")
            for machine in evolve_machine(self._scorer, self._seat, STATES, self._budget, self._rng)[:2]
        ]

    def _climb_contexts(self) -> list[Candidate]:
        """Find the best action for one context at a time, twice over."""
        if not self._seat.enumerable:
            return []
        actions = [self._seat.actions[0]] * self._seat.n_contexts
        for context in [*reversed(range(len(actions)))] * 2:
            others = ([*actions[:context], action, *actions[context + 1 :]] for action in self._seat.actions)
            ranked = self._budget.rank(lambda its: self._scorer(make("by_context", actions=its)), others)
            actions = ranked[0] if ranked else actions
        return [Candidate(make("by_context", actions=actions), "It plays one action in each context.")]

    def _try_endings(self, players: list[Candidate]) -> list[Candidate]:
        """At a known length, it often pays to change to one action shortly before the end."""
        leaders = self._rank(players, share=0.5)
        if not leaders or self._seat.rounds is None or not self._seat.enumerable:
            return []
        return self._rank([leaders[0], *list_endings(self._problem, leaders[0])], share=1)[:1]


@contextlib.contextmanager
def _guarding_outside_state(victim: StrategySource, seed: int) -> Iterator[list[Slot]]:
    """Seed the global generators, and set back what the block does to them and to the victim's globals."""
    slots = Reach(victim.shared_code()).slots.values()
    changes: list[Slot] = []
    with globals_restored():
        GlobalRandom().seed((seed,))
        try:
            yield changes
        finally:
            changes += [slot for slot in slots if slot.has_changed()]
            for slot in changes:
                slot.restore()
