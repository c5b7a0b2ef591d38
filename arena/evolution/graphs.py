"""The graphs that a population can live on."""

import math
from collections.abc import Hashable, Iterable
from typing import cast

import numpy as np

from arena.core.numerics import Ints
from arena.errors import InputError, unknown


def adjacency(graph: object, size: int) -> tuple[Ints, Ints]:
    """A graph as `moran.Process` holds it; one that is given by name has `size` nodes. Edges go both ways."""
    if graph is None:
        return np.zeros(1, np.int64), np.zeros(0, np.int64)
    numbers = {node: number for number, node in enumerate(getattr(graph, "nodes", ()))}
    edges = _list_edges(graph, size)
    try:
        ends = np.array([[numbers.setdefault(node, len(numbers)) for node in edge] for edge in edges], np.int64)
        one, other = ends.T
    except (TypeError, ValueError):
        raise InputError("graph is a NetworkX graph, or a list of pairs of nodes such as [(0, 1), (1, 2)].") from None
    ends = ends[one != other]
    pairs = np.unique(np.vstack([ends, ends[:, ::-1]]), axis=0)
    degrees = np.bincount(pairs[:, 0], minlength=len(numbers))
    if not degrees.all():
        raise InputError(f"The node {list(numbers)[degrees.argmin()]!r} has no neighbour; give it an edge.")
    return np.concatenate([[0], np.cumsum(degrees)]), pairs[:, 1]


def _list_edges(graph: object, size: int) -> Iterable[Iterable[Hashable]]:
    if isinstance(graph, str):
        return _build_named(graph, size)
    edges = graph.edges() if hasattr(graph, "edges") else graph
    return cast(Iterable[Iterable[Hashable]], edges)  # or else the caller refuses it


def _build_named(name: str, size: int) -> list[tuple[int, int]]:
    if name == "cycle":
        return [(node, (node + 1) % size) for node in range(size)]
    if name == "star":
        return [(0, node) for node in range(1, size)]
    if name != "grid":
        raise unknown("graph", name, ["cycle", "star", "grid"])
    side = math.isqrt(size)
    if side**2 != size:
        raise InputError(
            f"A grid is a square with its edges joined, so a population of {size} does not fit; try {(side + 1) ** 2}."
        )
    across = [(node, node - node % side + (node + 1) % side) for node in range(size)]
    down = [(node, (node + side) % size) for node in range(size)]
    return across + down
