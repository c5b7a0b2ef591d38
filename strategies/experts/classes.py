"""The panels of experts that a master chooses from: the actions, any strategies, or all finite automata."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

import arena

Table = tuple[int, ...]  # an automaton's next state, by state and then by input


class ActionExperts:
    """An expert for each action, who always plays it."""

    def __init__(self, seat: arena.Seat) -> None:
        self.size = seat.n_actions
        self.sites = _subsets(seat.n_sites, seat.n_picks)
        self.picks = np.zeros(seat.n_picks, np.int64)

    def act(self, expert: int) -> int:
        return expert

    def pick(self, expert: int) -> arena.Ints:
        action = self.act(expert)
        for place in range(len(self.picks)):
            self.picks[place] = self.sites[action, place]
        return self.picks

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        pass

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        pass


@functools.lru_cache(maxsize=4)
def _subsets(sites: int, picks: int) -> arena.Ints:
    subsets = np.array(list(itertools.combinations(range(sites), picks)))
    arena.read_only(subsets)
    return subsets


class StrategyExperts:
    """Strategies as experts. Where they `share` the history, each is asked for a move and told of every round."""

    def __init__(self, members: Sequence[arena.Strategy], share: bool) -> None:
        self.size, self.members, self.share = len(members), list(members), share

    def act(self, expert: int) -> int:
        for other in range(self.size if self.share else 0):
            if other != expert:
                self.members[other].act()
        return self.members[expert].act()

    def pick(self, expert: int) -> arena.Ints:
        for other in range(self.size if self.share else 0):
            if other != expert:
                self.members[other].pick()
        return self.members[expert].pick()

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        self.members[expert].report(picks, hits)

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        if self.share:
            for member in self.members:
                member.observe(turn)
        else:
            self.members[expert].observe(turn)


class AutomatonExperts(ActionExperts):
    """The first `count` finite automata. Each state names an action, and the others' moves lead to the next state.

    Only the active ones run, so each is in its first state when it enters.
    """

    def __init__(self, seat: arena.Seat, count: int) -> None:
        super().__init__(seat)
        firsts, self.outputs, self.successors, self.prior = _laid_out(seat.n_actions, seat.n_opponent_actions, count)
        self.size, self.states = len(firsts), firsts.copy()

    def act(self, expert: int) -> int:
        return int(self.outputs[self.states[expert]])

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        states, successors = self.states, self.successors[turn.opponent_profile]
        for automaton in range(active):
            states[automaton] = successors[states[automaton]]


@functools.lru_cache(maxsize=4)
def _laid_out(n_actions: int, n_inputs: int, count: int) -> tuple[arena.Ints, arena.Ints, arena.Ints, arena.Floats]:
    """With all states in one numbering: each automaton's first, their actions, their successors by input; the prior."""
    firsts, outputs, successors, prior = list[int](), list[int](), list[int](), list[float]()
    for actions, table in itertools.islice(automata(n_actions, n_inputs), count):
        firsts.append(len(outputs))
        outputs += actions
        successors += [firsts[-1] + state for state in table]
        prior.append(2 ** -code_length(len(actions), n_actions, n_inputs))
    arrays = np.array(firsts), np.array(outputs), np.reshape(successors, (-1, n_inputs)).T.copy(), np.array(prior)
    for array in arrays:
        arena.read_only(array)
    return arrays


def code_length(n_states: int, n_actions: int, n_inputs: int) -> float:
    """The bits that describe an automaton: its size in unary, then each state's action and successors."""
    return n_states * (1 + math.log2(n_actions) + n_inputs * math.log2(n_states))


def automata(n_actions: int, n_inputs: int) -> Iterator[tuple[tuple[int, ...], Table]]:
    """The actions and the table of every automaton, in order of size. No two behave alike."""
    for n_states in itertools.count(1) if n_actions > 1 else [1]:
        for table in _tables(n_states, n_inputs, ()):
            for actions in itertools.product(range(n_actions), repeat=n_states):
                if _is_minimal(actions, table, n_inputs):
                    yield actions, table


def _tables(n_states: int, n_inputs: int, beginning: Table) -> Iterator[Table]:
    """The tables with that beginning that reach every state, and number the states as they are reached."""
    reached = max(beginning, default=0) + 1
    if len(beginning) == n_states * n_inputs:
        yield beginning
    elif len(beginning) < reached * n_inputs:
        for state in range(min(reached + 1, n_states)):
            yield from _tables(n_states, n_inputs, (*beginning, state))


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
