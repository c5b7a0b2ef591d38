"""Looks ahead, to how the opponent will answer."""

import itertools
import math

import numpy as np

import arena

from .convention import Cycle, fair_cycle
from .opponent_model import ENDGAME, OpponentModel
from .stage import HIDDEN_ROUNDS, Stage, maxmin, rounds_after
from .summaries import Automaton, Reputation, Streak, Summary, Window, unfold
from .vectors import fade, fill

# The chance that the opponent keeps the convention, by whether oneself and the opponent did in the last round.
GOODWILL = {(True, True): 0.75, (True, False): 0.53, (False, True): 0.2, (False, False): 0.23}
LEARNING = ((0.33, 0.95), (1.7, 1.0))  # the prior's strength and the share of counts kept: quick, and steady
CURIOSITY = 0.57  # the bonus for a move that is new in a state, as a share of the stake
HALF_CURIOUS = 22  # the rounds left at which that bonus is halved, since there is little time to use what is found
TEMPERING = 0.7  # the power to which likelihoods are raised, since no model is quite right
EVIDENCE_KEPT = 0.999  # in each round
NEGLIGIBLE = 0.003  # a model that is less likely is not solved


def _summaries() -> dict[Summary, float]:
    """Each with the logarithm of its prior weight. Short ones weigh more, and so do those that heed the own moves."""
    summaries: dict[Summary, float] = {}
    for own, other in itertools.product(range(4), repeat=2):
        summaries[Window(own, other)] = -0.5 * (own + other) - (4.0 if own == 0 else 0.0)
    for counter in (Reputation(4), Streak((0,), 7), Streak((1,), 7), Streak((0, 1), 4)):
        summaries[counter] = -2.2
    return summaries


def _reciprocity(stage: Stage, automaton: Automaton, cycle: Cycle) -> arena.Floats:
    """The prior in each state: the opponent keeps the convention with some goodwill, and else does its worst."""
    punishment = 0.99 * maxmin(-stage.own_chosen.T).mixture + 0.01 / stage.n_other
    prior = np.tile(punishment, (len(automaton.states), 1))
    if cycle:
        for state, chances in zip(automaton.states, prior, strict=True):
            goodwill = GOODWILL[state.own_kept, state.other_kept]
            chances *= 1 - goodwill
            chances[cycle[state.phase][1]] += goodwill
    return np.asarray(prior @ stage.other_slips)


class Planner:
    """Weighs small models of the opponent by Bayes' rule, and plays the action that is worth most over them all.

    It starts from the belief that the opponent reciprocates. It explores in proportion to the `stake`, which is what
    the fair convention gains over the maxmin value. After `advise`, `outlook[own, other]` holds what each pair of moves
    is worth, now and later.
    """

    def __init__(self, seat: arena.Seat) -> None:
        stage = Stage(seat)
        cycle = fair_cycle(seat)
        self.models = []
        log_prior = []
        for summary, log_weight in _summaries().items():
            if automaton := unfold(summary, stage.n_own, stage.n_other, cycle):
                prior = _reciprocity(stage, automaton, cycle)
                for strength, kept in LEARNING:
                    self.models.append(OpponentModel(stage, automaton, prior, strength, kept))
                    log_prior.append(log_weight)
        self.log_prior = np.array(log_prior)
        self.evidence = np.zeros(len(self.models))
        self.posterior = np.zeros(len(self.models))
        value = maxmin(stage.own_chosen).value
        self.stake = float(np.mean([stage.own_chosen[cell] for cell in cycle])) - value if cycle else 0.0
        self.fidelity = seat.fidelity
        self.rounds = seat.rounds or 0
        self.round = 0
        self.is_frozen = False  # if it is, it neither learns nor explores
        self.worth = np.zeros(stage.n_own)
        self.outlook = np.zeros((stage.n_own, stage.n_other))

    def advise(self, chances: arena.Floats) -> None:
        """Overwrite the chances."""
        left = rounds_after(self.round, self.rounds) if self.rounds else HIDDEN_ROUNDS
        curiosity = 0.0
        if left >= ENDGAME and not self.is_frozen:
            curiosity = CURIOSITY * self.stake * left / (left + HALF_CURIOUS)
        self._weigh_models()
        fill(self.worth, 0.0)
        for own in range(len(self.outlook)):
            fill(self.outlook[own], 0.0)
        for index in range(len(self.models)):
            if self.posterior[index] >= NEGLIGIBLE:
                self.models[index].solve(left, curiosity)
                self._consult(self.models[index], self.fidelity * self.posterior[index], curiosity)
        arena.argmax_chances(self.worth, chances)

    def _consult(self, model: OpponentModel, weight: float, curiosity: float) -> None:
        forecast = model.forecast(model.state)
        for own in range(len(self.worth)):
            for other in range(len(forecast)):
                outlook = weight * model.outlook(model.state, own, other, curiosity)
                self.outlook[own, other] += outlook
                self.worth[own] += forecast[other] * outlook

    def _weigh_models(self) -> None:
        for index in range(len(self.models)):
            self.posterior[index] = self.log_prior[index] + TEMPERING * self.evidence[index]
        arena.softmax(self.posterior, self.posterior)

    def learn(self, turn: arena.Turn) -> None:
        own = turn.action
        other = turn.opponent_action
        if not self.is_frozen:
            fade(self.evidence, EVIDENCE_KEPT)
            for index in range(len(self.models)):
                self.evidence[index] += math.log(self.models[index].learn(own, other))
        for model in self.models:
            model.follow(own, other)
        self.round = turn.round + 1
