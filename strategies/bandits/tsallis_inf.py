"""Mirror descent with the Tsallis entropy."""

import math

import numpy as np

import arena

LEAST_CHANCE = 1e-15  # noise can play any action, and each time it would about square that action's losses
PRECISION = 1e-9  # of the sum of the chances


@arena.register(groups=["learners"])
class TsallisInf(arena.Strategy, compiled=True):
    """Does about as well as is possible both in a stochastic bandit and against an adversary, with no tuning.

    In round t it plays `p = 4 / (eta·(L − z))²`, where `eta = 2/sqrt(t)` and z makes the chances add up to 1. Then it
    adds `(1 − reward)/p` to the loss L of the action played. Its expected regret is at most `4·sqrt(K·T) + 1` rewards,
    and grows as ln T in a stochastic bandit.

    Zimmert and Seldin, Tsallis-INF: an optimal algorithm for stochastic and adversarial bandits, 2021.
    """

    def start(self, seat: arena.Seat) -> None:
        self.losses = np.zeros(seat.n_actions)  # L and z, both less the least loss, which keeps them precise
        self.z = -math.sqrt(seat.n_actions)
        self.chances = np.full(seat.n_actions, 1 / seat.n_actions)
        self.round = 1

    def act(self) -> int:
        return arena.draw(self.chances, self.rng)

    def probabilities(self) -> arena.Floats:
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.losses[turn.action] += (1 - turn.reward) / max(self.chances[turn.action], LEAST_CHANCE)
        least = min(self.losses)
        self.losses -= least
        self.round += 1
        self.normalise(self.z - least)

    def normalise(self, z: float) -> None:
        """Find z by Newton's method on `1/sqrt(Σp)`, which is concave and nearly straight, from the z given."""
        root = math.sqrt(self.round)
        while True:
            z = min(z, -root)  # no chance is above 1
            total = 0.0
            slope = 0.0
            for action in range(len(self.losses)):
                ratio = root / (self.losses[action] - z)
                chance = ratio * ratio
                self.chances[action] = chance
                total += chance
                slope += chance * ratio
            if abs(total - 1) < PRECISION:
                break
            z += root * total * (1 - math.sqrt(total)) / slope
        self.z = z
