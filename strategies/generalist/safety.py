"""A floor under any player's payoff."""

import math

import numpy as np

import arena

from .stage import Stage, maxmin
from .vectors import copy, earned

OVERDRAFT = 0.3  # times the root of the rounds so far


class Safety:
    """Replaces a player's chances by its maxmin mixture, for as long as its account is overdrawn.

    The account starts with the `loan`, and adds what the chances earn against the opponent's moves, less the maxmin
    value for each round. After t rounds it may be overdrawn by `1 + 0.3·√t`. One round costs at most 1, and the maxmin
    mixture costs nothing. So whoever the opponent is, the expected mean reward over T rounds is at most
    `(loan + 2 + 0.3·√T)/T` below the maxmin value. Noise adds a term of the order of `√(noise/T)`.
    """

    def __init__(self, seat: arena.Seat, loan: float = 0.0) -> None:
        stage = Stage(seat)
        self.safest, self.value = maxmin(stage.own_chosen)
        self.rewards = stage.own_slips @ stage.own
        self.account = float(loan)
        self.played = 0
        self.chances = np.zeros(stage.n_own)

    def advise(self, chances: arena.Floats) -> None:
        """Leave the chances as they are, or overwrite them. It must be asked in every round."""
        if self.account < -1 - OVERDRAFT * math.sqrt(self.played):
            copy(chances, self.safest)
        copy(self.chances, chances)

    def learn(self, turn: arena.Turn) -> None:
        self.account += earned(self.rewards, self.chances, turn.opponent_action) - self.value
        self.played += 1
