"""Reinforcement learning with a memory of one round."""

from typing import Annotated

import numpy as np

import arena

from ..feedback import check_sees_others

MAX_VALUES = 10**6


@arena.register(groups=["learners"], examples=["q_learning(epsilon=1, decay=10, discount=0, initial=0)"])
class QLearning(arena.Strategy, compiled=True):
    """Learns the discounted value Q of each action after each joint action, and plays the highest.

    The state is everyone's last move; the first round has a state of its own. After each round the value of the action
    played moves by `step_size` towards `reward + discount·max Q(next state)`. With chance `epsilon` it plays at random;
    with `decay`, that chance is `min(epsilon, decay/t)`.

    Every Q starts as the value of earning the reward `initial`, on the scale from 0 to 1, in all rounds to come. The
    default is optimistic, so that every action gets tried. The table holds at most a million values.

    Watkins and Dayan, Q-learning, 1992; Sandholm and Crites, Multiagent reinforcement learning in the iterated
    prisoner's dilemma, 1996.
    """

    step_size: arena.Probability = 0.1
    discount: Annotated[float, arena.Interval(0, 0.999999)] = 0.9
    epsilon: arena.Probability = 0.05
    decay: arena.Positive | None = None
    initial: arena.Probability = 1.0

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := check_sees_others(seat):
            return reason
        if seat.n_opponent_actions * seat.n_actions**2 > MAX_VALUES:
            return f"its table would hold more than {MAX_VALUES:,} values"
        return None

    def start(self, seat: arena.Seat) -> None:
        self.state = seat.n_opponent_actions * seat.n_actions
        self.values = np.full((self.state + 1, seat.n_actions), self.initial / (1 - self.discount))
        self.n_actions = seat.n_actions
        self.played = 0
        self.chances = np.zeros(seat.n_actions)

    def exploration(self) -> float:
        return self.epsilon if self.decay is None else min(self.epsilon, self.decay / (self.played + 1))

    def act(self) -> int:
        if self.rng.random() < self.exploration():
            return arena.below(self.n_actions, self.rng)
        return arena.argmax(self.values[self.state], self.rng)

    def probabilities(self) -> arena.Floats:
        arena.argmax_chances(self.values[self.state], self.chances, self.exploration())
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        next_state = turn.opponent_profile * self.n_actions + turn.action
        target = turn.reward + self.discount * max(self.values[next_state])
        self.values[self.state, turn.action] += self.step_size * (target - self.values[self.state, turn.action])
        self.state = next_state
        self.played += 1
