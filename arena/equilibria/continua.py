"""Which equilibria of a game for one or two players are joined by others that lie between them.

In a two-player game the equilibria are a union of products: some strategies for each seat, of which any mixtures are
an equilibrium. Jansen, Maximal Nash subsets for bimatrix games, 1981.
"""

import collections
from collections.abc import Sequence

import numpy as np

from arena.core.game import Profile

MAX_CONTINUA = 2_000

Members = tuple[int, ...]  # places in a list of equilibria
_Pair = tuple[bytes, bytes]  # an equilibrium's two strategies, in a form that can be hashed


def find_components(equilibria: Sequence[Profile]) -> list[Members]:
    """The groups of equilibria that continua connect. Two are connected if a seat has the same strategy in both."""
    pairs = _as_pairs(equilibria)
    users = collections.defaultdict(list)
    for number, pair in enumerate(pairs):
        for seat, strategy in enumerate(pair):
            users[seat, strategy].append(number)
    components = []
    seen: set[int] = set()
    for first in range(len(pairs)):
        if first in seen:
            continue
        members = {first}
        waiting = [first]
        while waiting:
            for seat, strategy in enumerate(pairs[waiting.pop()]):
                neighbours = set(users.pop((seat, strategy), ())) - members
                members |= neighbours
                waiting.extend(neighbours)
        seen |= members
        components.append(tuple(sorted(members)))
    return components


def find_continua(equilibria: Sequence[Profile]) -> list[Members] | None:
    """The largest groups of two or more equilibria whose mixtures are all equilibria. Groups may overlap.

    None if there are more than two seats, or too many groups to list.
    """
    if equilibria and len(equilibria[0]) > 2:
        return None
    pairs = _as_pairs(equilibria)
    continua: list[Members] = []
    for component in find_components(equilibria):
        if len(component) > 1:
            products = _find_products({pairs[number]: number for number in component})
            if products is None or len(continua) + len(products) > MAX_CONTINUA:
                return None
            continua += products
    return sorted(continua)


def corners_of(equilibria: Sequence[Profile], continuum: Members) -> Profile:
    """For each seat, a row for each of the strategies that it may mix in the continuum."""
    by_seat = zip(*(equilibria[number] for number in continuum), strict=True)
    return tuple(np.unique(strategies, axis=0) for strategies in by_seat)


def _as_pairs(equilibria: Sequence[Profile]) -> list[_Pair]:
    """A lone player counts as facing an opponent who has one strategy."""
    return [(profile[0].tobytes(), profile[1].tobytes() if len(profile) > 1 else b"") for profile in equilibria]


def _find_products(numbers: dict[_Pair, int]) -> list[Members] | None:
    """The largest sets of row and column strategies in which every row is in equilibrium with every column."""
    partners = collections.defaultdict(set)
    for row, column in numbers:
        partners[row].add(column)
    shared: set[frozenset[bytes]] = set()
    for own in set(map(frozenset, partners.values())):
        shared |= {own} | {own & other for other in shared if own & other}
        if len(shared) > MAX_CONTINUA:
            return None
    products = []
    for columns in shared:
        rows = [row for row in partners if columns <= partners[row]]
        products.append(tuple(sorted(numbers[row, column] for row in rows for column in columns)))
    return products
