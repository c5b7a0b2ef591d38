"""The Moran process (Moran, 1958; on graphs, Lieberman, Hauert and Nowak, 2005). It is compiled as a match is."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.compiler import cache
from arena.compiler.layout import MemoryImage
from arena.compiler.rng import KeyedGenerator
from arena.core.numerics import Floats, Ints, below, draw, read_only, shuffle
from arena.parallel.pool import cores

WORTH_COMPILING = 100_000  # births
BIRTHS_IN_A_CALL = 20_000_000
CALLS_PER_CORE = 4

Scalar = TypeVar("Scalar", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Process:
    """`fitness` is by player and opponent, above 0 and at most 1. The `sample_points` count births.

    On a graph, member m has the `neighbours` from `firsts[m]` up to `firsts[m + 1]`; without one there are none.
    """

    fitness: Floats
    start: Floats
    size: int
    mutation: float
    firsts: Ints
    neighbours: Ints
    sample_points: Ints
    seed: int


class _Population:
    """In each step one member is chosen by fitness, and its offspring replaces a random member, or neighbour."""

    _entry_points = ("run",)

    def __init__(self, process: Process, first: int, last: int, sums: Floats, takeovers: Ints) -> None:
        self.fitness = _constant_copy(process.fitness)
        self.cumulative_start = _constant_copy(np.cumsum(process.start))
        self.firsts = _constant_copy(process.firsts)
        self.neighbours = _constant_copy(process.neighbours)
        self.sample_points = _constant_copy(process.sample_points)
        self.mutation = process.mutation
        self.seed = process.seed
        self.first_repetition = first
        self.last_repetition = last
        self.rng = KeyedGenerator()
        # Compiled code writes through a memoryview to the caller's array, where it would copy an array.
        self.sums = sums.reshape(-1).data
        self.takeovers = takeovers.data
        self.members = np.zeros(process.size, np.int64)  # the player that each is
        self.weights = np.zeros(process.size)
        self.counts = np.zeros(len(process.start), np.int64)  # of each player's members

    def run(self) -> None:
        for repetition in range(self.first_repetition, self.last_repetition):
            self.rng.restart(self.seed, 0, repetition)
            self._populate()
            self._evolve()

    def _evolve(self) -> None:
        size = len(self.members)
        counts = self.counts
        births = 0
        for point in range(len(self.sample_points)):
            # Without mutation, nothing changes once a player has all the members.
            while births < self.sample_points[point] and (self.mutation > 0 or counts[self.members[0]] < size):
                self._step()
                births += 1
            for player in range(len(counts)):
                place = 2 * (point * len(counts) + player)
                self.sums[place] += counts[player]
                self.sums[place + 1] += counts[player] * counts[player]
        if counts[self.members[0]] == size:
            self.takeovers[self.members[0]] += 1

    def _populate(self) -> None:
        """Each player gets its share of the members, rounded up or down at random, in random places."""
        size = len(self.members)
        offset = self.rng.random()
        player = 0
        self.counts[:] = 0
        for member in range(size):
            while player < len(self.counts) - 1 and member + offset >= self.cumulative_start[player] * size:
                player += 1
            self.members[member] = player
            self.counts[player] += 1
        shuffle(self.members, size, self.rng)

    def _step(self) -> None:
        parent = self._choose_parent()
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

    def _choose_parent(self) -> int:
        """By rejection, which takes no longer in a large population; by a full draw where all are very unfit."""
        for _ in range(len(self.members)):
            member = below(len(self.members), self.rng)
            if self.rng.random() < self._fitness(member):
                return member
        for member in range(len(self.members)):
            self.weights[member] = self._fitness(member)
        return draw(self.weights, self.rng)

    def _fitness(self, member: int) -> float:
        own = self.members[member]
        earned = 0.0
        if len(self.neighbours):
            for place in range(self.firsts[member], self.firsts[member + 1]):
                earned += self.fitness[own, self.members[self.neighbours[place]]]
            return float(earned / (self.firsts[member + 1] - self.firsts[member]))
        for other in range(len(self.counts)):
            earned += self.fitness[own, other] * (self.counts[other] - int(other == own))
        return earned / (len(self.members) - 1)


def _constant_copy(array: NDArray[Scalar]) -> NDArray[Scalar]:
    copy = array.copy()
    read_only(copy)
    return copy


def simulate(process: Process, repetitions: int) -> tuple[Floats, Ints]:
    """By sample point and player, the sums of the counts and of their squares; and how often each player took over."""
    births = int(process.sample_points[-1])
    compiled = births * repetitions > WORTH_COMPILING
    even_share = math.ceil(repetitions / (CALLS_PER_CORE * cores()))
    batch_size = max(1, min(BIRTHS_IN_A_CALL // births, even_share))

    def simulate_from(first: int) -> tuple[Floats, Ints]:
        return _simulate_batch(process, first, min(first + batch_size, repetitions), compiled)

    sums, takeovers = _allocate_totals(process)
    pool = ThreadPoolExecutor(cores())
    try:
        for batch_sums, batch_takeovers in pool.map(simulate_from, range(0, repetitions, batch_size)):
            sums += batch_sums
            takeovers += batch_takeovers
    finally:
        pool.shutdown(cancel_futures=True)
    return sums, takeovers


def _allocate_totals(process: Process) -> tuple[Floats, Ints]:
    players = len(process.start)
    return np.zeros((len(process.sample_points), players, 2)), np.zeros(players, np.int64)


def _simulate_batch(process: Process, first: int, last: int, compiled: bool) -> tuple[Floats, Ints]:
    sums, takeovers = _allocate_totals(process)
    population = _Population(process, first, last, sums, takeovers)
    if compiled:
        _run_compiled(population)
    else:
        population.run()
    return sums, takeovers


def _run_compiled(population: _Population) -> None:
    if not cache.run(MemoryImage(population)):
        raise RuntimeError("The compiled Moran process failed.")
