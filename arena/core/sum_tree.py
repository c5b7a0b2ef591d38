"""Weights that change one at a time."""

import math

import numpy as np

from arena.core.numerics import Floats

BITS = 4
WIDTH = 1 << BITS  # scanning so many neighbours is faster than descending a binary tree over them


class SumTree:
    """Changes a weight, or draws an index in proportion to its weight, in time logarithmic in their number.

    Each node holds the sum of its children, and the weights are the leaves, from node `first` on. `sums` has the sum
    of the siblings before each. Sums are always taken anew and never adjusted, so rounding errors do not pile up.
    """

    def __init__(self, size: int) -> None:
        self.first = max(1, math.ceil((size - 1) / (WIDTH - 1)))
        self.nodes = np.zeros(self.first + size)
        self.sums = np.zeros(self.first + size)
        self.total = 0.0
        self._make_views()

    def _make_views(self) -> None:
        self.leaves = self.nodes[self.first :]  # after writing to them, call `add_up`
        self.top = _children(self.nodes, 0)
        self.top_sums = _children(self.sums, 0)

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._make_views()  # copying has parted them from their arrays

    def add_up(self) -> None:
        """Work out every sum."""
        for node in range(self.first - 1, 0, -1):
            self.nodes[node] = _accumulate(_children(self.nodes, node), _children(self.sums, node))
        self.total = _accumulate(self.top, self.top_sums)

    def set(self, index: int, weight: float) -> None:
        """Change one weight."""
        node = self.first + index
        self.leaves[index] = weight
        while node > WIDTH:
            node = (node - 1) >> BITS
            self.nodes[node] = _accumulate(_children(self.nodes, node), _children(self.sums, node))
        self.total = _accumulate(self.top, self.top_sums)

    def find(self, share: float) -> int:
        """The index at that share of the total. For a uniform share, each comes in proportion to its weight."""
        point = share * self.total
        node = _count_passed(self.top_sums, point)
        while node < self.first:
            point -= self.sums[node]
            node = WIDTH * node + _count_passed(_children(self.sums, node), point)
        return node - self.first


def _children(values: Floats, node: int) -> Floats:
    return values[WIDTH * node + 1 : WIDTH * (node + 1) + 1]


def _accumulate(values: Floats, sums: Floats) -> float:
    total = 0.0
    for place in range(len(values)):
        sums[place] = total
        total += values[place]
    return float(total)


def _count_passed(sums: Floats, point: float) -> int:
    count = 0
    for place in range(len(sums)):
        count += int(sums[place] <= point)  # counting, where a search would mispredict a branch
    return count
