"""Commitment, which pays against an opponent that learns."""

import math

import numpy as np

import arena

from .stage import HIDDEN_ROUNDS, TIE, Stage, maxmin, replies
from .vectors import make_sure

HOPED_SHARE = 0.6  # of the gain; less than all, since a learner explores
PATIENCE = 2.0  # the budget, in gains, for each root of a round
MAX_STAKE = 0.6  # the same in rewards, at most


class Teacher:
    """Insists on the action that earns most once the opponent best-responds to it: its pure Stackelberg action.

    It hopes for most of that action's gain over the maxmin value, and adds up by how much its rewards fall short. The
    lesson `holds` until that reaches the `budget`, which grows with the gain and with the root of the match's length.
    There is no lesson in a game without such a gain, such as the prisoner's dilemma or any zero-sum game.
    """

    def __init__(self, seat: arena.Seat) -> None:
        stage = Stage(seat)
        promises = np.where(replies(stage.other_chosen) > 0, stage.own_chosen, np.inf).min(axis=1)
        self.action = int(promises.argmax())
        value = maxmin(stage.own_chosen).value
        gain = float(promises.max()) - value
        self.holds = gain > TIE
        self.hope = value + HOPED_SHARE * gain
        self.budget = min(PATIENCE * gain, MAX_STAKE) * math.sqrt(seat.rounds or HIDDEN_ROUNDS) if self.holds else 0.0
        self.shortfall = 0.0

    def advise(self, chances: arena.Floats) -> None:
        """Overwrite the chances, if the lesson holds."""
        if self.holds:
            make_sure(chances, self.action)

    def learn(self, turn: arena.Turn) -> None:
        self.shortfall = max(0.0, self.shortfall + self.hope - turn.reward)
        self.holds = self.holds and self.shortfall < self.budget
