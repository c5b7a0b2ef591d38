"""Ways to sum up the past, on which an opponent's next move may depend. Each unfolds into a small automaton."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

import arena

from .convention import Cell, Cycle

MAX_STATES = 128
MAX_TRANSITIONS = 20_000

Memory = tuple[int, ...]


class Summary(Hashable, Protocol):
    def after(self, memory: Memory, cell: Cell, due: Cell) -> Memory:
        """The memory after a round in which `cell` was played, and the convention asked for `due`. It starts empty."""


@dataclass(frozen=True)
class Window:
    """So many of the last own moves, and so many of the opponent's."""

    own: int
    other: int

    def after(self, memory: Memory, cell: Cell, due: Cell) -> Memory:
        own = (cell[0], *memory[: self.own])[: self.own]
        other = (cell[1], *memory[self.own :])[: self.other]
        return own + other if memory else own * self.own + other * self.other


@dataclass(frozen=True)
class Streak:
    """The last moves of the `players`, 0 for oneself and 1 for the opponent, and how long they have lasted."""

    players: tuple[int, ...]
    limit: int

    def after(self, memory: Memory, cell: Cell, due: Cell) -> Memory:
        moves = tuple(cell[player] for player in self.players)
        length = memory[0] + 1 if memory[1:] == moves else 1
        return (min(length, self.limit), *moves)


@dataclass(frozen=True)
class Reputation:
    """The own moves that kept the convention, less those that did not."""

    limit: int

    def after(self, memory: Memory, cell: Cell, due: Cell) -> Memory:
        balance = sum(memory) + (1 if cell[0] == due[0] else -1)
        return (max(-self.limit, min(balance, self.limit)),)


class State(NamedTuple):
    """A memory, the place in the convention's cycle, and whether each player kept to that in the last round."""

    memory: Memory
    phase: int
    own_kept: bool
    other_kept: bool


class Automaton(NamedTuple):
    """`following[state, own, other]` is the number of the next state. It starts in state 0."""

    states: list[State]
    following: arena.Ints
    has_convention: bool


@functools.lru_cache(maxsize=256)
def unfold(summary: Summary, n_own: int, n_other: int, cycle: Cycle) -> Automaton | None:
    """The states that play can reach, from a round in which both kept the convention; None if they are too many."""
    dues = cycle or ((0, 0),)
    states = [State(summary.after((), dues[-1], dues[-1]), 0, True, True)]
    numbers = {states[0]: 0}
    following = []
    for state in states:
        if len(states) > MAX_STATES or len(states) * n_own * n_other > MAX_TRANSITIONS:
            return None
        due = dues[state.phase]
        for own, other in np.ndindex(n_own, n_other):
            memory = summary.after(state.memory, (own, other), due)
            phase = (state.phase + 1) % len(dues)
            after = State(memory, phase, own == due[0] or not cycle, other == due[1] or not cycle)
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            following.append(numbers[after])
    table = np.array(following).reshape(-1, n_own, n_other)
    arena.read_only(table)
    return Automaton(states, table, bool(cycle))
