"""Opponents that follow a script and learn nothing."""

import math
from collections.abc import Sequence

import numpy as np

import arena

from .sites import SiteChances
from .wrapper import Wrapper, freeze_held


def _number_of(action: float | str, seat: arena.Seat) -> int:
    """What `act` returns. Where subsets are too many to number, only `pick` is called, so any small number will do."""
    return seat.action(action) if seat.enumerable else -1


@arena.register(examples=["constant(action=1)"])
class Constant(arena.Strategy, compiled=True):
    """Always plays `action`, a number or a name. In a game of sites, subsets are numbered in lexicographic order."""

    action: int | float | str = 0

    def fits(self, seat: arena.Seat) -> str | None:
        seat.action(self.action)  # raises if there is no such action
        return None

    def start(self, seat: arena.Seat) -> None:
        self.number = _number_of(self.action, seat)
        self.sites = np.array(seat.subset(self.action))
        self.chances = np.zeros(seat.n_sites)
        arena.pure_chances(self.sites, self.chances)

    def act(self) -> int:
        return self.number

    def pick(self) -> arena.Ints:
        return self.sites

    def probabilities(self) -> arena.Floats:
        return self.chances


@arena.register
class Uniform(arena.Strategy, compiled=True):
    """Plays an action, or a subset of the sites, uniformly at random."""

    def start(self, seat: arena.Seat) -> None:
        self.n_actions = seat.n_actions if seat.enumerable else 0
        self.order = np.arange(seat.n_sites)
        self.n_picks = seat.n_picks
        self.chances = np.full(seat.n_sites, seat.n_picks / seat.n_sites)

    def act(self) -> int:
        return arena.below(self.n_actions, self.rng)

    def pick(self) -> arena.Ints:
        arena.shuffle(self.order, self.n_picks, self.rng)
        return self.order[: self.n_picks]

    def probabilities(self) -> arena.Floats:
        return self.chances


@arena.register(examples=["mixed(probabilities=[0.25, 0.75])"])
class Mixed(arena.Strategy, compiled=True):
    """Draws each move from `probabilities`, which has one entry for each action."""

    probabilities: Sequence[arena.Probability]  # type: ignore[assignment]

    def fits(self, seat: arena.Seat) -> str | None:
        if not math.isclose(sum(self.probabilities), 1, abs_tol=1e-6):
            return f"its probabilities add up to {sum(self.probabilities):g}, not 1 (fractions such as 1/3 will do)"
        if len(self.probabilities) != seat.n_actions:
            return f"it has {len(self.probabilities)} probabilities for {seat.n_actions} actions"
        return None

    def start(self, seat: arena.Seat) -> None:
        weights = np.array(vars(self).pop("probabilities"))  # in play, the name is that of the method
        self.weights: arena.Floats = weights / weights.sum()

    def act(self) -> int:
        return arena.draw(self.weights, self.rng)

    def probabilities(self) -> arena.Floats:  # type: ignore[no-redef, override]
        return self.weights


@arena.register(examples=["cycle(actions=[0, 0, 1])"])
class Cycle(arena.Strategy, compiled=True):
    """Plays its list of `actions`, numbers or names, over and over."""

    actions: Sequence[int | float | str]

    def fits(self, seat: arena.Seat) -> str | None:
        for action in self.actions:
            seat.action(action)  # raises if there is no such action
        return None if self.actions else "its list of actions is empty"

    def start(self, seat: arena.Seat) -> None:
        self.numbers = np.array([_number_of(action, seat) for action in self.actions])
        self.subsets = np.array([seat.subset(action) for action in self.actions])
        self.place = -1
        self.chances = np.zeros(seat.n_sites)

    def next_place(self) -> int:
        return self.place + 1 if self.place + 1 < len(self.numbers) else 0

    def advance(self) -> int:
        self.place = self.next_place()
        return self.place

    def act(self) -> int:
        return int(self.numbers[self.advance()])

    def pick(self) -> arena.Ints:
        return self.subsets[self.advance()]  # type: ignore[no-any-return]

    def probabilities(self) -> arena.Floats:
        arena.pure_chances(self.subsets[self.next_place()], self.chances)
        return self.chances


@arena.register(examples=["by_context(actions=[1, 0])"])
class ByContext(arena.Strategy, compiled=True):
    """Plays the entry of `actions`, numbers or names, that belongs to the round's context.

    In `auction(levels=4)`, the list `[0, 1, 2, 3]` bids its value.
    """

    actions: Sequence[int | float | str]

    def fits(self, seat: arena.Seat) -> str | None:
        for action in self.actions:
            seat.action(action)  # raises if there is no such action
        if len(self.actions) != seat.n_contexts:
            return f"it needs one action for each context, so {seat.n_contexts} and not {len(self.actions)}"
        return None

    def start(self, seat: arena.Seat) -> None:
        self.subsets = np.array([seat.subset(action) for action in self.actions])
        self.chances = np.zeros(seat.n_sites)

    def pick(self) -> arena.Ints:
        return self.subsets[self.context]  # type: ignore[no-any-return]

    def probabilities(self) -> arena.Floats:
        arena.pure_chances(self.pick(), self.chances)
        return self.chances


@arena.register(examples=["switch(first=constant(action=1), then=exp3, at=20)"])
class Switch(Wrapper, compiled=True):
    """Plays as `first` for exactly `at` rounds, and from there as `then`, which starts with no memory of them."""

    first: arena.Strategy
    then: arena.Strategy
    at: arena.Count

    def start(self, seat: arena.Seat) -> None:
        self.played = 0
        self.first_observes = True
        self.then_observes = True
        self.site_chances = SiteChances(seat)

    def current(self) -> arena.Strategy:
        return self.first if self.played < self.at else self.then

    def probabilities(self) -> arena.Floats:
        return self.site_chances.convert(self.current().probabilities())

    def observe(self, turn: arena.Turn) -> None:
        observes = self.first_observes if self.played < self.at else self.then_observes
        if observes:
            self.current().observe(turn)
        self.played += 1

    def freeze(self) -> None:
        """Both stop learning, but the switch still comes."""
        self.first_observes = freeze_held(self.first)
        self.then_observes = freeze_held(self.then)
