"""Scores adversaries by the goal of an attack."""

from arena.attacks.budget import Budget
from arena.attacks.problem import Problem
from arena.core.strategy import Strategy
from arena.evaluator import Evaluator


class Scorer(Evaluator):
    """Plays each adversary against the victim with the same luck, and spends those rounds. Use it in a `with` block."""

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
        )
        self.problem = problem
        self.budget = budget
        self.cost = settings.rounds * repetitions

    def __call__(self, adversary: Strategy) -> float:
        """The adversary's payoff per round or, where the goal is to hurt, the victim's with a minus sign."""
        self.budget.spend(self.cost)
        if self.problem.goal == "hurt":
            return -self.score(adversary, role=self.problem.role)
        return self.score(adversary)
