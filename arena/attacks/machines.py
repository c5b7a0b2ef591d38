"""Finite-state machines as arrays: made from a plan or by evolution, and written as a `timed_machine`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.built_ins import make
from arena.attacks.model import slips
from arena.attacks.planning import Plan
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy

MAX_MERGED = 2_000  # states, among which equal ones are looked for
MAX_CELLS = 2_500  # of own actions times signals
POPULATION = 24
MAX_REPEATS = 500  # of machines that were already scored, after which evolution has run out of new ones
UNUSED = -1


@dataclass(frozen=True, eq=False)
class Machine:
    """The text of each state's moves, and its successors by own action and signal. It starts in state 0."""

    moves: Sequence[str]
    successors: Ints

    def to_strategy(self) -> Strategy:
        """The `timed_machine` that plays so."""
        lines = []
        for moves, rows in zip(self.moves, self.successors.tolist(), strict=True):
            targets = rows[0] if rows.count(rows[0]) == len(rows) else [target for row in rows for target in row]
            if len(set(targets)) == 1:
                targets = targets[:1]
            lines.append(f"{moves} -> {' '.join(map(str, targets))}")
        strategy: Strategy = make("timed_machine", states="; ".join(lines))
        return strategy

    def simplify(self) -> "Machine":
        """A machine that plays the same, without the states that cannot be reached or that repeat another."""
        kinds = _number_rows(self.moves)
        while len(kinds) <= MAX_MERGED:
            finer = _number_rows(np.c_[kinds, kinds[self.successors].reshape(len(kinds), -1)].tolist())
            if finer.max() == kinds.max():
                break
            kinds = finer
        else:
            kinds = np.arange(len(kinds))
        successors = kinds[self.successors]
        _, examples = np.unique(kinds, return_index=True)
        numbers = {0: 0}  # by kind, in the order in which they are reached
        reached = [0]
        for kind in reached:
            for target in successors[examples[kind]].ravel().tolist():
                if target not in numbers:
                    numbers[target] = len(reached)
                    reached.append(target)
        renumbered = np.array([numbers.get(kind, UNUSED) for kind in range(len(examples))])
        states = examples[reached]
        return Machine([self.moves[state] for state in states], renumbered[successors[states]])


def _number_rows(rows: Sequence[Sequence[object]]) -> Ints:
    """Equal numbers for equal rows, from 0 in the order of their first appearance."""
    numbers: dict[tuple[object, ...], int] = {}
    return np.array([numbers.setdefault(tuple(row), len(numbers)) for row in rows])


def follow_plan(plan: Plan, seat: Seat) -> Machine:
    """The machine that keeps track of the victim's state, and plays by the plan."""
    model = plan.model
    is_used = (plan.visits > 0)[:, :, None] & (model.chances > 0)[:, None, :] & (model.successors != model.unlisted)
    is_used &= plan.visits.sum(axis=1)[model.successors] > 0
    successors = np.where(is_used, model.successors, UNUSED)
    # Cases that never arise copy one that does, which makes the machine shorter to write.
    successors = np.where(is_used, successors, successors.max(axis=1, keepdims=True))
    anywhere = successors.max(axis=(1, 2), keepdims=True)
    anywhere = np.where(anywhere == UNUSED, np.arange(len(successors))[:, None, None], anywhere)
    return Machine(_write_moves(plan, seat), np.where(successors == UNUSED, anywhere, successors)).simplify()


def _write_moves(plan: Plan, seat: Seat) -> list[str]:
    """A state's move changes only in a round in which the state may be reached."""
    if len(plan.actions) == 1:
        return list(map(str, plan.actions[0].tolist()))
    earlier: list[list[str]] = [[] for _ in plan.visits]
    latest = np.full(len(plan.visits), UNUSED)
    for played, (states, actions) in enumerate(plan.trace(slips(seat), len(plan.actions))):
        for state in states[(latest[states] != actions) & (latest[states] != UNUSED)].tolist():
            earlier[state].append(f"{latest[state]} until {played}, ")
        latest[states] = actions
    return ["".join(parts) + str(max(last, 0)) for parts, last in zip(earlier, latest.tolist(), strict=True)]


def _count_signals(seat: Seat) -> int:
    """How many things a `timed_machine` tells apart in that seat."""
    machine = make("timed_machine", states="0 -> 0")
    machine.start(seat)
    return int(machine.sight.n_signals)


def can_evolve(seat: Seat) -> bool:
    """Whether a machine for the seat is small enough to be searched for."""
    return seat.enumerable and seat.n_actions * _count_signals(seat) <= MAX_CELLS


def evolve_machine(
    score: Callable[[Strategy], float],
    seat: Seat,
    n_states: int,
    budget: Budget,
    rng: np.random.Generator,
) -> list[Machine]:
    """The last population of an evolution, best first. `score` must spend the budget."""
    shape = (n_states, seat.n_actions, _count_signals(seat))
    scores: dict[str, float] = {}
    population: dict[str, Machine] = {}  # by the text of the simplified machine
    repeats = 0
    with budget.until_interrupted():
        while budget.left and repeats < MAX_REPEATS:
            if len(scores) < 3 * POPULATION or rng.random() < 0.1:
                child = _draw_machine(shape, rng)
            else:
                ranked = sorted(population, key=scores.__getitem__, reverse=True)
                population = {text: population[text] for text in ranked[:POPULATION]}
                child = _mutate(population[ranked[int(len(population) * rng.random() ** 2)]], rng)
            strategy = child.simplify().to_strategy()
            text = repr(strategy)
            repeats = repeats + 1 if text in scores else 0
            if text not in scores:
                scores[text] = score(strategy)
            population[text] = child  # which lets the states that it does not use drift
    ranked = sorted(population, key=lambda text: (-scores[text], len(text)))
    return [population[text].simplify() for text in ranked[:POPULATION]]


def _draw_machine(shape: tuple[int, int, int], rng: np.random.Generator) -> Machine:
    """Half of these use only their first few states, and half of those go by the last signal alone."""
    n_states, n_actions, n_signals = shape
    successors = rng.integers(n_states, size=(n_states, 1, n_signals))
    if rng.random() < 0.5:
        successors %= min(n_states, n_signals + int(rng.integers(2)))
        if rng.random() < 0.5:
            successors[:] = successors[0]
    return Machine(list(map(str, rng.integers(n_actions, size=n_states))), successors.repeat(n_actions, axis=1))


def _mutate(parent: Machine, rng: np.random.Generator) -> Machine:
    moves = list(parent.moves)
    successors = parent.successors.copy()
    n_states, n_actions, n_signals = successors.shape
    for _ in range(rng.geometric(0.4)):
        state, other = rng.integers(n_states, size=2)
        action, signal = rng.integers([n_actions, n_signals])
        kind = rng.random()
        if kind < 0.3:
            moves[state] = str(action)
        elif kind < 0.75:
            successors[state, :, signal] = other
        elif kind < 0.9:
            successors[state, action, signal] = other
        else:
            moves[state] = moves[other]
            successors[state] = successors[other]
    return Machine(moves, successors)
