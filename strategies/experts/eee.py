"""Exploring and exploiting experts, the master of de Farias and Megiddo."""

import math

import numpy as np

import arena

from .base import Experts, History, Master, check_experts, make_pool


@arena.register(groups=["learners"], examples=['eee(experts=[uniform, constant], history="own")'])
class Eee(Master, compiled=True):
    """Explores and exploits experts: gives each phase to the one with the best record, for longer every time.

    In phase t it takes a random expert with chance `t^(−1/2)`, and otherwise the one with the least mean loss over
    the rounds that it has played (0 before the first). An expert's n-th phase lasts n rounds. With few experts it
    learns sooner than `foe`; with many, an expert that began badly can wait very long for another chance.

    `experts` is a list of strategies; by default there is one for each action. With `history="real"` they see every
    round, and with "own" only the phases that they play, which suits learners like `exp3`.

    De Farias and Megiddo, How to combine expert (or novice) advice when actions impact the environment, 2003.
    """

    experts: Experts | None = None
    history: History = "real"

    def fits(self, seat: arena.Seat) -> str | None:
        return check_experts(self.experts, seat)

    def start(self, seat: arena.Seat) -> None:
        self.set_experts(make_pool(self.experts, self.history, seat))
        self.phases = np.zeros(self.active, np.int64)
        self.losses = np.zeros(self.active)
        self.mean_rewards = np.ones(self.active)

    def choose(self) -> None:
        exploring = self.rng.random() * math.sqrt(self.block) < 1
        self.expert = arena.below(self.active, self.rng) if exploring else arena.argmax(self.mean_rewards, self.rng)
        self.phases[self.expert] += 1
        self.length = int(self.phases[self.expert])

    def best_expert(self) -> int:
        finished = self.phases - (np.arange(self.active) == self.expert)
        return int(np.where(finished > 0, self.mean_rewards, -math.inf).argmax())

    def learn(self) -> None:
        self.losses[self.expert] += self.loss
        rounds = self.length * (self.length + 1) // 2
        self.mean_rewards[self.expert] = 1.0 - self.losses[self.expert] / rounds
