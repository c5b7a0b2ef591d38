"""All finite automata, as a class of experts."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import arena

from .classes import ActionExperts

Table = tuple[int, ...]  # an automaton's next state, by state and then by input


class AutomatonExperts(ActionExperts):
    """The first `count` finite automata. Each state names an action, and the others' moves lead to the next state.

    Only the active ones run, so each is in its first state when it enters.
    """

    def __init__(self, seat: arena.Seat, count: int) -> None:
        super().__init__(seat)
        tables = _tabulate(seat.n_actions, seat.n_opponent_actions, count)
        self.size = len(tables.first_states)
        self.states = tables.first_states.copy()
        self.outputs = tables.outputs
        self.successors = tables.successors
        self.prior = tables.prior

    def act(self, expert: int) -> int:
        return int(self.outputs[self.states[expert]])

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        states = self.states
        successors = self.successors[turn.opponent_profile]
        for automaton in range(active):
            states[automaton] = successors[states[automaton]]


class _Tables(NamedTuple):
    """Several automata, with all their states in one numbering."""

    first_states: arena.Ints  # by automaton
    outputs: arena.Ints  # the action of each state
    successors: arena.Ints  # by input, and then by state
    prior: arena.Floats  # by automaton


@functools.lru_cache(maxsize=4)
def _tabulate(n_actions: int, n_inputs: int, count: int) -> _Tables:
    first_states: list[int] = []
    outputs: list[int] = []
    successors: list[int] = []
    prior: list[float] = []
    for actions, table in itertools.islice(enumerate_automata(n_actions, n_inputs), count):
        first = len(outputs)
        first_states.append(first)
        outputs += actions
        successors += [first + state for state in table]
        prior.append(2 ** -code_length(len(actions), n_actions, n_inputs))
    by_input = np.reshape(successors, (-1, n_inputs)).T.copy()
    tables = _Tables(np.array(first_states), np.array(outputs), by_input, np.array(prior))
    for array in tables:
        arena.read_only(array)
    return tables


def code_length(n_states: int, n_actions: int, n_inputs: int) -> float:
    """The bits that describe an automaton: its size in unary, then each state's action and successors."""
    return n_states * (1 + math.log2(n_actions) + n_inputs * math.log2(n_states))


def enumerate_automata(n_actions: int, n_inputs: int) -> Iterator[tuple[tuple[int, ...], Table]]:
    """The actions and the table of every automaton, in order of size. No two behave alike."""
    sizes = itertools.count(1) if n_actions > 1 else [1]
    for n_states in sizes:
        for table in _enumerate_tables(n_states, n_inputs, ()):
            for actions in itertools.product(range(n_actions), repeat=n_states):
                if _is_minimal(actions, table, n_inputs):
                    yield actions, table


def _enumerate_tables(n_states: int, n_inputs: int, beginning: Table) -> Iterator[Table]:
    """The tables with that beginning that reach every state, and number the states as they are reached."""
    reached = max(beginning, default=0) + 1
    if len(beginning) == n_states * n_inputs:
        yield beginning
    elif len(beginning) < reached * n_inputs:
        for state in range(min(reached + 1, n_states)):
            yield from _enumerate_tables(n_states, n_inputs, (*beginning, state))


def _is_minimal(actions: tuple[int, ...], table: Table, n_inputs: int) -> bool:
    """Whether some inputs tell any two states apart, by Moore's refinement."""
    kinds = list(actions)
    for _ in range(len(actions) - 2):
        futures = [
            (kind, *(kinds[successor] for successor in table[state * n_inputs : (state + 1) * n_inputs]))
            for state, kind in enumerate(kinds)
        ]
        kinds = [futures.index(future) for future in futures]
    return len(set(kinds)) == len(actions)
