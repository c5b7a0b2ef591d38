"""Finds a strategy's best parameters, or evolves a finite-state machine, against a field."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.cross_entropy import cross_entropy
from arena.attacks.inspection import find_workload
from arena.attacks.machines import can_evolve, evolve_machine
from arena.attacks.ranges import Variations
from arena.attacks.result import show_estimate
from arena.attacks.scorer import CHOOSING_SEED, MEASURING_SEED, sample_payoffs
from arena.bots.sources import StrategySource
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.evaluator import Evaluator
from arena.inputs.players import resolve_players
from arena.ratings.intervals import Mean, mean_of
from arena.scheduling.settings import Length
from arena.specs.parameters import Interval, PositiveCount, validate

MACHINE = "machine"
TRIALS_PER_NUMBER = 150  # of candidates, that the effort is divided into
MACHINE_TRIALS = 3_000
MOST_STEPS = 50_000  # of a search, counting those that repeat a candidate
FINAL_SHARE = 0.1  # of the search's rounds, once for choosing among the finalists and for each of two measurements
FINALISTS = 6
LEAST_REPETITIONS = 10
MOST_REPETITIONS = 10_000

Score = Callable[[Strategy], float]
Finalist = tuple[Strategy, dict[str, Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The best `player` that was found, and its `parameters`. All figures are from seeds that the search did not see.

    `score` is its payoff per round against the field, and `gain` its lead over the player as it was given; that is
    NaN for a machine. Both have 95% intervals.
    """

    player: Strategy
    parameters: dict[str, Any]
    score: float
    low: float
    high: float
    gain: float
    gain_low: float
    gain_high: float
    interrupted: bool  # whether Ctrl-C ended the search

    def __repr__(self) -> str:
        text = f"{self.player!r} earns {show_estimate(self.score, self.low, self.high)} a round"
        if math.isnan(self.gain):
            return f"{text}."
        return f"{text}, a gain of {show_estimate(self.gain, self.gain_low, self.gain_high)}."


def tune(
    game: Any,
    player: Any,
    opponents: Any = (),
    parameters: Mapping[str, Any] | Iterable[str] | None = None,
    *,
    states: int = 8,
    role: str | None = None,
    rounds: int = 200,
    noise: float = 0.0,
    length: Length = "fixed",
    feedback: Any = None,
    seed: int = 0,
    effort: int | None = None,
) -> Tuning:
    """Find the parameters with which a player earns most against the `opponents`.

    player: a spec, a class or a strategy; or "machine", to evolve a finite-state machine of at most so many `states`.
    parameters: the names of those to tune, or a mapping from each to its range `(low, high)`. By default they are
        those that hold a fraction, and that the player leaves open.
    effort: the rounds that the search may simulate. The default takes about ten seconds.

    The other arguments are as for an `Evaluator`. Ctrl-C ends the search with the best player so far.
    """
    effort = validate("effort", effort, PositiveCount | None)
    states = validate("states", states, Annotated[int, Interval(1, 1000)])
    is_machine = isinstance(player, str) and player.strip() in (MACHINE, "timed_machine", "finite_state_machine")
    given = None if is_machine else _as_strategy(player)
    variations = None if given is None else Variations(given, parameters)
    settings = {"role": role, "noise": noise, "length": length, "feedback": feedback}
    opponents = list(opponents) if isinstance(opponents, Iterator) else opponents
    field = _Field(functools.partial(_QuietEvaluator, game, opponents, rounds, **settings), seed, given, effort)
    rng = np.random.default_rng(field.seed % 2**64)
    with field.budget.show_progress():
        if variations is None:
            finalists = field.search(MACHINE_TRIALS, functools.partial(_evolve, field, states, rng))
        else:
            trials = TRIALS_PER_NUMBER * (1 + variations.size)
            finalists = field.search(trials, functools.partial(_vary, field.budget, variations, rng))
        return field.conclude(finalists, given)


def _as_strategy(player: Any) -> Strategy:
    sources = [entry.player for entry in resolve_players([player])]
    if len(sources) != 1 or not isinstance(sources[0], StrategySource) or sources[0].interactive:
        raise InputError(f'Only one strategy with parameters, or "{MACHINE}", can be tuned, and not {player!r:.60}.')
    return sources[0].strategy


class _QuietEvaluator(Evaluator):
    _is_silent = True  # or each stage would repeat the notes


class _Field:
    """Plays candidates against the opponents, with other seeds for searching, choosing and measuring."""

    def __init__(self, evaluate: Callable[..., Evaluator], seed: int, given: Strategy | None, effort: int | None):
        self._evaluate = evaluate
        with evaluate(1, seed=seed) as evaluator:
            schedule, _ = evaluator._plan(given or "uniform")
            self.seat: Seat = evaluator._seat
            effort = effort or find_workload(evaluator, given or "uniform").default_effort
        self.seed = schedule.settings.seed
        self._rounds = len(schedule.seating) * schedule.settings.rounds  # of one repetition of all the matches
        self.budget = Budget(max(1, round(effort / (1 + 3 * FINAL_SHARE))), "Tuning")

    def search(self, trials: int, find: Callable[[Score], list[Finalist]]) -> list[Finalist]:
        """What a search finds that is given a score with which the budget lasts for so many trials."""
        repetitions = max(1, self.budget.rounds // (trials * self._rounds))
        with self._evaluate(repetitions, seed=self.seed) as evaluator:

            def score(candidate: Strategy) -> float:
                self.budget.spend(repetitions * self._rounds)
                return evaluator.score(candidate)

            return find(score)

    def conclude(self, finalists: list[Finalist], given: Strategy | None) -> Tuning:
        """Choose among the finalists and the player as it was given, and measure the winner."""
        finalists = [(given, {}), *finalists] if given else finalists
        if not finalists:
            raise KeyboardInterrupt  # which came before the first candidate was scored
        repetitions = min(MOST_REPETITIONS, int(FINAL_SHARE * self.budget.spent / self._rounds))
        with self._evaluate(max(2, repetitions // len(finalists)), seed=self.seed + CHOOSING_SEED) as evaluator:
            player, values = max(finalists, key=lambda finalist: evaluator.score(finalist[0]))
        with self._evaluate(max(LEAST_REPETITIONS, repetitions), seed=self.seed + MEASURING_SEED) as evaluator:
            samples, unseen = sample_payoffs(evaluator.measure(player), [self.seat])
            gain = Mean(*np.full((3, 1), 0.0 if given else np.nan))
            if given and player is not given:
                before, its_unseen = sample_payoffs(evaluator.measure(given), [self.seat])
                gain = unseen.less(its_unseen).widen(mean_of(samples - before))
        figures = np.ravel([*unseen.widen(mean_of(samples)), *gain]).tolist()
        score, low, high, lead, lead_low, lead_high = figures
        return Tuning(player, values, score, low, high, lead, lead_low, lead_high, self.budget.was_interrupted)


def _evolve(field: _Field, states: int, rng: np.random.Generator, score: Score) -> list[Finalist]:
    if not can_evolve(field.seat):
        raise InputError(f"The {field.seat.role} has too many actions for a machine; tune a learner instead.")
    machines = evolve_machine(score, field.seat, states, field.budget, rng)[:FINALISTS]
    strategies: list[Any] = [machine.to_strategy() for machine in machines]
    return [(strategy, {"states": strategy.states}) for strategy in strategies]


def _vary(budget: Budget, variations: Variations, rng: np.random.Generator, score: Score) -> list[Finalist]:
    """The best values that two searches from different starts have tried."""
    scores: dict[str, tuple[float, dict[str, Any]]] = {}
    refusals: list[InputError] = []

    def score_vector(vector: Floats) -> float:
        values = variations.decode(vector)
        if repr(values) not in scores:
            try:
                scores[repr(values)] = score(variations.make(values)), values
            except InputError as error:
                if hasattr(error, "fault"):
                    raise
                refusals.append(error)
                scores[repr(values)] = -math.inf, values  # they do not go together
        budget.spend(budget.rounds // MOST_STEPS + 1)  # so that a search ends which finds nothing new
        return scores[repr(values)][0]

    for share in (0.5, 1):
        start = rng.uniform(0.25, 0.75, variations.size)
        samples = 18 + 6 * variations.size
        cross_entropy(score_vector, start, 0.35, budget, rng, share=share, low=0, high=1, samples=samples)
    if refusals and len(refusals) == len(scores):
        raise InputError(f"None of the values that were tried can play; give other ranges. {refusals[0]}")
    ranked = sorted(scores.values(), key=lambda pair: -pair[0])[:FINALISTS]
    return [(variations.make(values), values) for its_score, values in ranked if its_score > -math.inf]
