"""One theory of the opponent, and the best way to play against it."""

import math

import numpy as np

import arena

from .stage import Stage
from .summaries import Automaton
from .vectors import fade, fill

DISCOUNT = 0.98
ENDGAME = 6  # the last rounds, which are solved exactly
FIRST_SWEEPS = 20  # of value iteration, before the first move
MAX_SWEEPS = 3.0  # for each later move
EFFORT = 768  # the transitions that those sweeps may visit, on average; so a large model is swept only now and then
LOW_EFFORT = 256  # in a game without a convention, where looking ahead matters less
DAMPING = 0.5  # the share of a value that a sweep leaves, so that values settle where play goes in cycles


class OpponentModel:
    """Holds that the opponent's move depends only on an automaton's memory, and counts its moves in each.

    `prior[state]` is the forecast before any count, and is worth `strength` rounds. Each count leaves the share `kept`
    of the earlier ones. `values` holds what each state is worth beyond the first, and is improved a little each round.
    """

    def __init__(self, stage: Stage, automaton: Automaton, prior: arena.Floats, strength: float, kept: float) -> None:
        numbers: dict[object, int] = {}
        places = [(state.memory, state.phase) for state in automaton.states]
        self.contexts = np.array([numbers.setdefault(place, len(numbers)) for place in places])
        self.counts = np.zeros((len(numbers), stage.n_other))
        self.prior = strength * prior
        self.kept = kept
        self.following = automaton.following
        self.rewards = stage.own
        self.fidelity = stage.fidelity
        self.state = 0
        self.novelty = np.ones((len(places), stage.n_own))
        self.values = np.zeros(len(places))
        self.next_values = np.zeros(len(places))
        self.chances = np.zeros(stage.n_other)
        self.pace = min(MAX_SWEEPS, (EFFORT if automaton.has_convention else LOW_EFFORT) / self.following.size)
        self.sweeps_due = max(2.0, FIRST_SWEEPS * min(1.0, self.pace))

    def forecast(self, state: int) -> arena.Floats:
        """The chances of the opponent's moves in a state. The next call overwrites them."""
        chances = self.chances
        for other in range(len(chances)):
            chances[other] = self.counts[self.contexts[state], other] + self.prior[state, other]
        share = 1 / arena.total(chances)
        for other in range(len(chances)):
            chances[other] *= share
        return chances

    def outlook(self, state: int, own: int, other: int, curiosity: float) -> float:
        """What a pair of moves is worth: its reward, a bonus for a move that has been rare here, and what follows."""
        later = self.values[self.following[state, own, other]]
        return float(self.rewards[own, other] + curiosity * self.novelty[state, own] + DISCOUNT * later)

    def solve(self, rounds_left: int, curiosity: float) -> None:
        """Bring the values up to date, for so many rounds after this one."""
        self.sweeps_due += self.pace
        damping = DAMPING
        if rounds_left < ENDGAME:
            fill(self.values, 0.0)
            self.sweeps_due = float(rounds_left)
            damping = 0.0
        while self.sweeps_due >= 1:
            self._sweep(curiosity, damping)
            self.sweeps_due -= 1

    def _sweep(self, curiosity: float, damping: float) -> None:
        """One step of value iteration. With noise, a share of each move is spread evenly over the actions."""
        n_states, n_own, n_other = self.following.shape
        for state in range(n_states):
            chances = self.forecast(state)
            best = -math.inf
            total = 0.0
            for own in range(n_own):
                worth = 0.0
                for other in range(n_other):
                    worth += chances[other] * self.outlook(state, own, other, curiosity)
                best = max(best, self.fidelity * worth)
                total += worth
            self.next_values[state] = best + (1 - self.fidelity) * total / n_own
        for state in range(n_states):
            value = self.next_values[state] - self.next_values[0]
            self.values[state] = damping * self.values[state] + (1 - damping) * value

    def learn(self, own: int, other: int) -> float:
        """Count a round in the present state. Returns the chance that the model gave to the opponent's move."""
        chance = float(self.forecast(self.state)[other])
        counts = self.counts[self.contexts[self.state]]
        fade(counts, self.kept)
        counts[other] += 1
        novelty = self.novelty[self.state, own]
        self.novelty[self.state, own] = novelty / (1 + novelty)  # from 1/k to 1/(k + 1)
        return chance

    def follow(self, own: int, other: int) -> None:
        """Go on to the next round's state."""
        self.state = self.following[self.state, own, other]
