"""A floor under any player's payoff."""

import math

import numpy as np

import arena

from .stage import Stage, maxmin
from .vectors import copy, earned

OVERDRAFT = 0.3  # times the root of the rounds so far
FORM_KEPT = 0.98  # in each round
GOOD_FORM = 1.5  # in rewards; about what luck gives in one stretch of four


class Safety:
    """Replaces a player's chances by its maxmin mixture, for as long as its account is overdrawn.

    The account starts with the `loan`, and adds what the chances earn against the opponent's moves, less the maxmin
    value for each round. After t rounds it may be overdrawn by `1 + 0.3·√t`. One round costs at most 1, and the maxmin
    mixture costs nothing. So whoever the opponent is, the expected mean reward over T rounds is at most
    `(loan + 2 + 0.3·√T)/T` below the maxmin value. Noise adds a term of the order of `√(noise/T)`.

    A `strict` one suits a game in which losses teach nothing. It grants the overdraft beyond 1 only while the player
    is in good form: while its chances, whether they were followed or not, would have gained of late.
    """

    def __init__(self, seat: arena.Seat, loan: float = 0.0, strict: bool = False) -> None:
        stage = Stage(seat)
        self.safest, self.value = maxmin(stage.own_chosen)
        self.rewards = stage.own_slips @ stage.own
        self.account = float(loan)
        self.played = 0
        self.strict = strict
        self.form = 0.0
        self.proposed = np.zeros(stage.n_own)
        self.chances = np.zeros(stage.n_own)

    def advise(self, chances: arena.Floats) -> None:
        """Leave the chances as they are, or overwrite them. It must be asked in every round."""
        copy(self.proposed, chances)
        overdraft = 1.0
        if not self.strict or self.form > GOOD_FORM:
            overdraft += OVERDRAFT * math.sqrt(self.played)
        if self.account < -overdraft:
            copy(chances, self.safest)
        copy(self.chances, chances)

    def learn(self, turn: arena.Turn) -> None:
        other = turn.opponent_action
        self.account += earned(self.rewards, self.chances, other) - self.value
        self.form = FORM_KEPT * self.form + earned(self.rewards, self.proposed, other) - self.value
        self.played += 1
