"""An attack from beginning to end: work the best reply out or search for one, and then measure it."""

import contextlib
import dataclasses
from collections.abc import Iterator

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.descriptions import describe_plan
from arena.attacks.inspection import find_model, find_workload
from arena.attacks.listing.states import ALLOWANCE
from arena.attacks.machines import follow_plan
from arena.attacks.planning import TOLERANCE, Plan, Planner
from arena.attacks.problem import Candidate, Problem
from arena.attacks.result import Attack
from arena.attacks.scorer import CHOOSING_SEED, MEASURING_SEED, Scorer, estimate_payoffs
from arena.attacks.search import Search
from arena.attacks.simple_players import constant_candidate
from arena.errors import InputError
from arena.ratings.intervals import Mean

FINAL_SHARE = 0.12  # of the search's rounds, once for choosing among the finalists and once for measuring the winner
LEAST_REPETITIONS = 20  # in which the winner is measured
MOST_REPETITIONS = 10_000
CHECKED_ROUNDS = 40_000
CHECK_MARGIN = 3  # times the reach of a 95% interval


class Attacker:
    """`thoroughness` scales the default effort, and `allowance` limits the listing of the victim's states.

    After `run`, `plan` is the best against the states that were listed, unless none were or play has belied them.
    """

    def __init__(self, problem: Problem, thoroughness: float = 1.0, allowance: int = ALLOWANCE) -> None:
        self.problem = problem
        self.plan: Plan | None = None
        self._thoroughness = thoroughness
        self._allowance = allowance
        self._reason = "the player's states were not listed"  # why the attack is not exact
        self._least_measured = 0  # rounds, so that a brief search too chooses well and gets a useful interval
        self._budget = Budget(1, f"Attacking {problem.victim.label}")

    def run(self) -> Attack:
        """The attack. Ctrl-C ends its search, but not the measuring of the winner."""
        finalists = []
        with refusing_faults(self.problem.victim.isolated), self._budget.show_progress():
            with self._budget.until_interrupted():
                if plan := self._find_plan():
                    machine = follow_plan(plan, self.problem.attacker_seat)
                    candidate = Candidate(machine.to_strategy(), describe_plan(plan, self.problem, len(machine.moves)))
                    finalists.append(candidate)
                    if plan.is_solved and self._is_borne_out(plan, candidate):
                        return self._conclude(candidate, Mean(plan.payoffs, plan.payoffs, plan.payoffs))
                self._search(finalists)
            self._reason = self._reason or "its check was interrupted"
            winner = self._choose(finalists)
            least = max(LEAST_REPETITIONS, self._least_measured // (winner.cost * self.problem.settings.rounds))
            payoffs = self._measure(winner, max(least, self._count_repetitions(winner.cost)))
            return self._conclude(winner, payoffs)

    def _find_plan(self) -> Plan | None:
        model = find_model(self.problem, self._allowance)
        if isinstance(model, str):
            self._reason = model
            return None
        self.plan = Planner(self.problem, model).plan()
        self._reason = self.plan.doubt
        return self.plan

    def _is_borne_out(self, plan: Plan, candidate: Candidate) -> bool:
        """Whether real matches give the payoffs that were computed. Users' code may have found a way to hide."""
        if self.problem.victim.is_trusted:
            return True
        repetitions = max(LEAST_REPETITIONS, CHECKED_ROUNDS // self.problem.settings.rounds)
        mean, low, high = self._measure(candidate, repetitions)
        margin = CHECK_MARGIN * np.maximum(high - mean, mean - low) + TOLERANCE * np.abs(self.problem.payoffs).max()
        if (np.abs(plan.payoffs - mean) <= margin).all():
            return True
        self.plan = None
        self._reason = "the player does not play as its listed states say"
        return False

    def _search(self, finalists: list[Candidate]) -> None:
        """Add to the finalists. The most promising come first."""
        with Scorer(self.problem, self._budget, repetitions=1) as scorer:
            workload = find_workload(scorer, "uniform")
        self._least_measured = min(CHECKED_ROUNDS, round(FINAL_SHARE * workload.default_effort))
        effort = self.problem.effort or max(1, round(self._thoroughness * workload.default_effort))
        self._budget.begin(round(effort / (1 + 2 * FINAL_SHARE)))
        finalists[:0] = Search(dataclasses.replace(self.problem, effort=effort), workload, self._budget).run()

    def _choose(self, finalists: list[Candidate]) -> Candidate:
        finalists = list({repr(finalist.strategy): finalist for finalist in finalists}.values())
        if len(finalists) < 2:
            return finalists[0] if finalists else constant_candidate(self.problem, 0)
        least = self._least_measured // (sum(finalist.cost for finalist in finalists) * self.problem.settings.rounds)
        repetitions = max(2, least, self._count_repetitions(len(finalists)))
        scorer = Scorer(self.problem, Budget(0), repetitions, self.problem.seed + CHOOSING_SEED)
        with scorer, self._budget.until_interrupted():
            return max(finalists, key=lambda finalist: scorer(finalist.strategy))
        return finalists[0]

    def _count_repetitions(self, shared_by: int) -> int:
        """After Ctrl-C, they are in proportion to the search so far."""
        rounds = min(self._budget.spent, self._budget.rounds) if self._budget.was_interrupted else self._budget.rounds
        return min(MOST_REPETITIONS, int(FINAL_SHARE * rounds / (shared_by * self.problem.settings.rounds)))

    def _measure(self, candidate: Candidate, repetitions: int) -> Mean:
        """The attacker's payoff and the victim's, on seeds that no search has seen."""
        problem = self.problem
        with Scorer(problem, Budget(0), repetitions, problem.seed + MEASURING_SEED) as scorer:
            return estimate_payoffs(scorer.measure(candidate.strategy), [problem.attacker_seat, problem.victim_seat])

    def _conclude(self, winner: Candidate, payoffs: Mean) -> Attack:
        problem = self.problem
        mean, low, high = (part.tolist() for part in payoffs)
        return Attack(
            game=problem.game.label,
            victim=problem.victim.label,
            role=problem.role,
            goal=problem.goal,
            adversary=winner.strategy,
            description=winner.description,
            payoff=mean[0],
            payoff_low=low[0],
            payoff_high=high[0],
            victim_payoff=mean[1],
            victim_payoff_low=low[1],
            victim_payoff_high=high[1],
            exact=not self._reason,
            reason=self._reason,
            interrupted=self._budget.was_interrupted,
        )


@contextlib.contextmanager
def refusing_faults(is_contained: bool = True) -> Iterator[None]:
    """The fault of a contained player is a reason to refuse it. The error of a user's object is raised as it is."""
    try:
        yield
    except BaseException as error:
        if not is_contained or not hasattr(error, "fault"):
            raise
        raise InputError(f"A player cannot be attacked until its fault is mended: {error.fault}") from None
