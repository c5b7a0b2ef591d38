"""Reinforcement learning, whose state is the context and the last round's moves."""

import math
from typing import Annotated, Literal

import numpy as np

import arena

from ..feedback import check_sees_others

MAX_VALUES = 10**6
NO_STATE = -1


@arena.register(
    groups=["learners"],
    examples=[
        "q_learning(epsilon=1, decay=10, discount=0, initial=0)",
        'q_learning(step_size=0.15, discount=0.95, epsilon=1, beta=4e-6, initial="uniform")',
        "q_learning(memory=0)",
    ],
)
class QLearning(arena.Strategy, compiled=True):
    """Learns the discounted value Q of each action in each state, and plays the highest.

    The state is the context and, with `memory=1`, everyone's last move; the first round then has a state of its own.
    That is the default, but `memory=0` is where it plays alone or has contexts. After each round the value of the
    action played moves by `step_size` towards `reward + discount·max Q(next state)`. After t rounds it plays at random
    with chance `epsilon·exp(−beta·t)`; with `decay`, that chance is at most `decay/(t + 1)`.

    Every Q starts as the value of earning the reward `initial`, on the scale from 0 to 1, in all rounds to come. The
    default is optimistic, so that every action gets tried. With `initial="uniform"` the reward is each action's mean
    against uniform play. The table, `values[state, action]`, holds at most a million values.

    It has converged once no state's best actions have changed for `patience` rounds. Frozen, it neither learns nor
    explores, but still follows the state.

    Watkins and Dayan, Q-learning, 1992; Sandholm and Crites, Multiagent reinforcement learning in the iterated
    prisoner's dilemma, 1996; Calvano, Calzolari, Denicolò and Pastorello, Artificial intelligence, algorithmic pricing,
    and collusion, 2020.
    """

    step_size: arena.Probability = 0.1
    discount: Annotated[float, arena.Interval(0, 0.999999)] = 0.9
    epsilon: arena.Probability = 0.05
    decay: arena.Positive | None = None
    initial: arena.Probability | Literal["uniform"] = 1.0
    beta: Annotated[float, arena.Interval(0, 1e100)] = 0.0
    memory: Annotated[int, arena.Interval(0, 1)] | None = None
    patience: arena.PositiveCount = 100_000

    def count_memories(self, seat: arena.Seat) -> int:
        """What it can remember: each joint action and, last of all, nothing."""
        remembers = (seat.n_seats > 1 and seat.n_contexts == 1) if self.memory is None else self.memory == 1
        return seat.n_opponent_actions * seat.n_actions + 1 if remembers else 1

    def fits(self, seat: arena.Seat) -> str | None:
        n_memories = self.count_memories(seat)
        if n_memories > 1 and seat.n_seats > 1 and (reason := check_sees_others(seat)):
            return f"{reason}, unless it has memory=0"
        if seat.n_contexts * max(1, n_memories - 1) * seat.n_actions > MAX_VALUES:
            return f"its table would hold more than {MAX_VALUES:,} values"
        if self.initial == "uniform" and seat.payoffs is None:
            return 'initial="uniform" needs a game with a table of payoffs'
        return None

    def start(self, seat: arena.Seat) -> None:
        self.n_actions = seat.n_actions
        self.n_memories = self.count_memories(seat)
        self.has_contexts = seat.n_contexts > 1
        self.has_others = seat.n_seats > 1
        rewards = _mean_rewards(seat) if isinstance(self.initial, str) else self.initial
        self.values = np.full((seat.n_contexts * self.n_memories, seat.n_actions), rewards / (1 - self.discount))
        self.chances = np.zeros(seat.n_actions)
        self.remembered = self.n_memories - 1
        self.last_state = NO_STATE  # of the round that has yet to be learned from
        self.last_action = 0
        self.last_reward = 0.0
        self.played = 0
        self.stable_rounds = 0
        self.is_frozen = False

    def current_state(self) -> int:
        return self.context * self.n_memories + self.remembered

    def exploration(self) -> float:
        if self.is_frozen:
            return 0.0
        chance = self.epsilon * math.exp(-self.beta * self.played) if self.beta > 0 else self.epsilon
        return chance if self.decay is None else min(chance, self.decay / (self.played + 1))

    def act(self) -> int:
        state = self.current_state()
        self.learn(state)
        if self.rng.random() < self.exploration():
            return arena.below(self.n_actions, self.rng)
        return arena.argmax(self.values[state], self.rng)

    def probabilities(self) -> arena.Floats:
        state = self.current_state()
        for action in range(self.n_actions):
            self.chances[action] = self.values[state, action]
        if self.last_state == state:
            self.chances[self.last_action] = self.new_value(state)
        arena.argmax_chances(self.chances, self.chances, self.exploration())
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        state = self.current_state()
        self.learn(state)  # in case a holder has not called `act`
        if not self.is_frozen:
            self.last_state = state
            self.last_action = turn.action
            self.last_reward = turn.reward
        if self.n_memories > 1:
            others = turn.opponent_profile if self.has_others else 0
            self.remembered = others * self.n_actions + turn.action
        self.played += 1
        if not self.has_contexts:  # with contexts, the next state is not known before the next move
            self.learn(self.current_state())

    def new_value(self, next_state: int) -> float:
        """The value of the last move, once that round has been learned from."""
        value = self.values[self.last_state, self.last_action]
        target = self.last_reward + self.discount * max(self.values[next_state])
        return float(value + self.step_size * (target - value))

    def learn(self, next_state: int) -> None:
        if self.last_state == NO_STATE:
            return
        values = self.values[self.last_state]
        old = values[self.last_action]
        new = self.new_value(next_state)
        rival = -math.inf
        for action in range(self.n_actions):
            if action != self.last_action:
                rival = max(rival, values[action])
        keeps_rank = (old > rival) == (new > rival) and (old < rival) == (new < rival)
        self.stable_rounds = self.stable_rounds + 1 if keeps_rank else 0
        values[self.last_action] = new
        self.last_state = NO_STATE

    def has_converged(self) -> bool:
        return self.is_frozen or self.stable_rounds >= self.patience

    def freeze(self) -> None:
        self.is_frozen = True
        self.last_state = NO_STATE


def _mean_rewards(seat: arena.Seat) -> arena.Floats:
    """Each action's reward against others who play uniformly."""
    assert seat.payoffs is not None
    rewards = np.moveaxis(arena.scaled(seat.payoffs[seat.index]), seat.index, 0).reshape(seat.n_actions, -1)
    return np.array([math.fsum(row) / len(row) for row in rewards])  # exactly, so that equal actions tie
