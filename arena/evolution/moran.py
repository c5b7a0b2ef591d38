"""The Moran process (Moran, 1958; on graphs, Lieberman, Hauert and Nowak, 2005). It is compiled as a match is."""

import functools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.compiler import cache
from arena.compiler.layout import MemoryImage
from arena.compiler.rng import KeyedGenerator
from arena.core.numerics import Floats, Ints, below, draw, read_only, shuffle
from arena.parallel.dispatcher import cores

WORTH_COMPILING = 100_000  # births
BIRTHS_IN_A_CALL = 20_000_000


@dataclass(frozen=True, eq=False)
class Process:
    """`fitness` is by player and opponent, above 0 and at most 1. `marks` count births.

    On a graph, member m has the `neighbours` from `firsts[m]` up to `firsts[m + 1]`; without one there are none.
    """

    fitness: Floats
    start: Floats
    size: int
    mutation: float
    firsts: Ints
    neighbours: Ints
    marks: Ints
    seed: int


class _Population:
    """In each step one member is chosen by fitness, and its offspring replaces a random member, or neighbour."""

    _entry_points = ("run",)

    def __init__(self, process: Process, first: int, last: int, sums: Floats, takeovers: Ints) -> None:
        self.fitness, self.bounds = _constant(process.fitness), _constant(np.cumsum(process.start))
        self.firsts, self.neighbours = _constant(process.firsts), _constant(process.neighbours)
        self.marks, self.mutation, self.seed = _constant(process.marks), process.mutation, process.seed
        self.first, self.last, self.rng = first, last, KeyedGenerator()
        self.sums, self.takeovers = sums.reshape(-1).data, takeovers.data
        self.members, self.weights = np.zeros(process.size, np.int64), np.zeros(process.size)
        self.counts = np.zeros(len(process.start), np.int64)

    def run(self) -> None:
        size, counts = len(self.members), self.counts
        for repetition in range(self.first, self.last):
            self.rng.restart(self.seed, 0, repetition)
            self._found()
            births = 0
            for mark in range(len(self.marks)):
                while births < self.marks[mark] and (self.mutation > 0 or counts[self.members[0]] < size):
                    self._step()
                    births += 1
                for player in range(len(counts)):
                    self.sums[2 * (mark * len(counts) + player)] += counts[player]
                    self.sums[2 * (mark * len(counts) + player) + 1] += counts[player] * counts[player]
            self.takeovers[self.members[0]] += int(counts[self.members[0]] == size)

    def _found(self) -> None:
        """Each player gets its share of the members, rounded up or down at random, in random places."""
        offset, player, size = self.rng.random(), 0, len(self.members)
        self.counts[:] = 0
        for member in range(size):
            while player < len(self.counts) - 1 and member + offset >= self.bounds[player] * size:
                player += 1
            self.members[member] = player
            self.counts[player] += 1
        shuffle(self.members, size, self.rng)

    def _step(self) -> None:
        parent = self._parent()
        if len(self.neighbours):
            degree = self.firsts[parent + 1] - self.firsts[parent]
            place = self.neighbours[self.firsts[parent] + below(degree, self.rng)]
        else:
            place = below(len(self.members), self.rng)
        player = self.members[parent]
        if self.mutation > 0 and self.rng.random() < self.mutation:
            player = below(len(self.counts), self.rng)
        self.counts[self.members[place]] -= 1
        self.counts[player] += 1
        self.members[place] = player

    def _parent(self) -> int:
        """By rejection, which takes no longer in a large population; by a full draw where all are very unfit."""
        for _ in range(len(self.members)):
            member = below(len(self.members), self.rng)
            if self.rng.random() < self._fitness(member):
                return member
        for member in range(len(self.members)):
            self.weights[member] = self._fitness(member)
        return draw(self.weights, self.rng)

    def _fitness(self, member: int) -> float:
        own, earned = self.members[member], 0.0
        if len(self.neighbours):
            for place in range(self.firsts[member], self.firsts[member + 1]):
                earned += self.fitness[own, self.members[self.neighbours[place]]]
            return float(earned / (self.firsts[member + 1] - self.firsts[member]))
        for other in range(len(self.counts)):
            earned += self.fitness[own, other] * (self.counts[other] - int(other == own))
        return earned / (len(self.members) - 1)


def _constant(array: Any) -> Any:
    read_only(array := array.copy())
    return array


def simulate(process: Process, repetitions: int) -> tuple[Floats, Ints]:
    """By mark and player, the sums of the counts and of their squares; and how often each player took over."""
    births = int(process.marks[-1])
    step = max(1, min(BIRTHS_IN_A_CALL // births, -(-repetitions // (4 * cores()))))
    play = functools.partial(_simulate, process, compiled=births * repetitions > WORTH_COMPILING)
    firsts = range(0, repetitions, step)
    pool = ThreadPoolExecutor(cores())
    try:
        parts = pool.map(play, firsts, [min(first + step, repetitions) for first in firsts])
        return functools.reduce(lambda one, other: (one[0] + other[0], one[1] + other[1]), parts)
    finally:
        pool.shutdown(cancel_futures=True)


def _simulate(process: Process, first: int, last: int, compiled: bool) -> tuple[Floats, Ints]:
    sums, takeovers = np.zeros((len(process.marks), len(process.start), 2)), np.zeros(len(process.start), np.int64)
    population = _Population(process, first, last, sums, takeovers)
    if not compiled:
        population.run()
    elif not cache.call(cache.entry_points((image := MemoryImage(population)).root.kind)[0], image.root.address):  # type: ignore[arg-type]
        raise RuntimeError("The compiled Moran process failed.")
    return sums, takeovers
