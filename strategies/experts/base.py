"""Masters, which hand play to one expert for ever longer blocks, and so learn how an opponent reacts to each."""

from collections.abc import Sequence
from typing import Literal

import arena

from .classes import ActionExperts, StrategyExperts

Experts = Sequence[arena.Strategy]
History = Literal["real", "own"]


class Master(arena.Strategy):
    """Plays in blocks. `choose` sets the `expert` and `length` of block number `block`; `learn` takes in its `loss`."""

    def set_experts(self, pool: ActionExperts | StrategyExperts) -> None:
        """In `start`: take the experts to choose from, all of them `active`."""
        self.pool = pool
        self.active = pool.size
        self.block = 1
        self.expert = 0
        self.length = 0
        self.played = 0
        self.loss = 0.0
        self.is_frozen = False
        self.observes = True

    def choose(self) -> None:
        raise NotImplementedError

    def learn(self) -> None:
        raise NotImplementedError

    def best_expert(self) -> int:
        """The one with the best record."""
        raise NotImplementedError

    def freeze(self) -> None:
        """From now on the expert with the best record plays, and is frozen too."""
        self.is_frozen = True
        self.expert = self.best_expert()
        self.observes = self.pool.freeze(self.expert)

    def begin(self) -> None:
        if not self.is_frozen:
            self.choose()

    def act(self) -> int:
        return self.pool.act(self.expert)

    def pick(self) -> arena.Ints:
        return self.pool.pick(self.expert)

    def probabilities(self) -> arena.Floats:
        return self.pool.probabilities(self.expert)

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        self.pool.report(self.expert, picks, hits)

    def observe(self, turn: arena.Turn) -> None:
        if self.observes:
            self.pool.observe(self.expert, self.active, turn)
        if self.is_frozen:
            return
        self.loss += 1.0 - turn.reward
        self.played += 1
        if self.played == self.length:
            self.learn()
            self.block += 1
            self.played = 0
            self.loss = 0.0
            self.choose()


def check_experts(experts: Experts | None, seat: arena.Seat) -> str | None:
    """Why the listed experts, or else one for each action, cannot serve in a seat; None if they can."""
    if experts is not None:
        return None if experts else "its list of experts is empty"
    if not seat.enumerable:
        return "there are too many subsets for each to be an expert; give it experts that pick sites"
    return None


def make_pool(experts: Experts | None, history: History, seat: arena.Seat) -> ActionExperts | StrategyExperts:
    """The listed experts, or else one for each action."""
    if experts is None:
        return ActionExperts(seat)
    return StrategyExperts(experts, share=history == "real", seat=seat)
