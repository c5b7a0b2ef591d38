"""Scores adversaries by the goal of an attack."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.problem import Adversary, Problem
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.evaluator import Evaluator
from arena.ratings.intervals import Mean, mean_of, weigh_samples
from arena.ratings.unseen import Allowance, Limits, allow_for_unseen

CHOOSING_SEED = 2**40  # added to the seed of a search, to choose among its finalists
MEASURING_SEED = 2**41  # likewise, to measure the winner


class Scorer(Evaluator):
    """Plays each adversary against the victim with the same luck, and spends those rounds. Use it in a `with` block."""

    _is_silent = True  # or each stage of an attack would repeat the notes

    def __init__(self, problem: Problem, budget: Budget, repetitions: int, seed: int | None = None) -> None:
        settings = problem.settings
        super().__init__(
            problem.game,
            {problem.role: problem.victim},
            settings.rounds,
            repetitions,
            role=problem.attacker_seat.role,
            seed=problem.seed if seed is None else seed,
            noise=settings.noise,
            length=settings.length,
            feedback=settings.feedback,
            time_limit=problem.limits.time_limit,
            match_time_limit=problem.limits.match_time_limit,
            memory_limit=problem.limits.memory_limit,
        )
        self.problem = problem
        self.budget = budget
        self.cost = settings.rounds * repetitions

    def __call__(self, adversary: Adversary) -> float:
        """The adversary's payoff per round or, where the goal is to hurt, the victim's with a minus sign."""
        self.budget.spend(self.cost)
        if self.problem.goal == "hurt":
            return -self.score(adversary, role=self.problem.role)
        return self.score(adversary)


def sample_payoffs(measures: Mapping[str, Floats], seats: Sequence[Seat]) -> tuple[Floats, Allowance]:
    """From an evaluator's measures: each seat's payoff per round in each repetition, and room for unseen events."""
    places = [seat.index for seat in seats]
    rounds = measures["rounds"][..., places].sum(axis=0).T
    payoffs = (measures["payoff"] * measures["rounds"])[..., places].sum(axis=0).T / rounds
    has_chance = np.full(len(seats), measures["drew"].any())
    limits = Limits(*np.array([seat.payoff_range for seat in seats], float).T)
    return weigh_samples(payoffs, rounds), allow_for_unseen(payoffs, has_chance, limits)


def estimate_payoffs(measures: Mapping[str, Floats], seats: Sequence[Seat]) -> Mean:
    """Each seat's total payoff over the total rounds, with its interval."""
    samples, unseen = sample_payoffs(measures, seats)
    return unseen.widen(mean_of(samples))
