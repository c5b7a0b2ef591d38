"""Forecasts the opponent's next move."""

import math

import numpy as np

import arena

from .clues import Clues
from .mixers import RecentLeaders, Regression
from .stage import Stage
from .vectors import add, best_reply, earned, fill, make_sure

LEAD_KEPT = 0.998  # in each round
RATE = 0.4  # turns a lead in rewards into log-odds


class Guesser:
    """Best-responds to a `forecast` of the opponent's next move, with no thought for later rounds.

    Two mixers make a forecast from the same `Clues`, and the one whose best responses have earned more weighs more.
    """

    def __init__(self, seat: arena.Seat) -> None:
        stage = Stage(seat)
        self.rewards = stage.own_slips @ stage.own
        self.clues = Clues(stage)
        self.regression = Regression(self.clues, stage.n_other)
        self.leaders = RecentLeaders(self.clues, stage.n_other)
        self.lead = 0.0  # of the leaders over the regression
        self.is_frozen = False  # if it is, it still counts habits, but weighs them as before
        self.has_forecast = False
        self.forecast = np.zeros(stage.n_other)
        self.outcome = np.zeros(stage.n_other)
        self.reply = np.zeros(stage.n_own)

    def predict(self) -> arena.Floats:
        """The chances of the opponent's next move."""
        self.clues.gather()
        self.regression.predict()
        self.leaders.predict()
        share = 1 / (1 + math.exp(-RATE * self.lead))
        fill(self.forecast, 0.0)
        add(self.forecast, share, self.leaders.forecast)
        add(self.forecast, 1 - share, self.regression.forecast)
        self.has_forecast = True
        return self.forecast

    def advise(self, chances: arena.Floats) -> None:
        """Overwrite the chances."""
        best_reply(self.rewards, self.predict(), chances)

    def learn(self, turn: arena.Turn) -> None:
        """The mixers learn only from rounds that they have forecast."""
        other = turn.opponent_action
        if self.has_forecast and not self.is_frozen:
            gain = self._earned(self.leaders.forecast, other) - self._earned(self.regression.forecast, other)
            self.lead = LEAD_KEPT * self.lead + gain
            make_sure(self.outcome, other)
            self.regression.learn(self.outcome)
            self.leaders.learn(self.outcome)
            self.has_forecast = False
        self.clues.learn(turn.action, other)

    def _earned(self, forecast: arena.Floats, other: int) -> float:
        best_reply(self.rewards, forecast, self.reply)
        return earned(self.rewards, self.reply, other)
