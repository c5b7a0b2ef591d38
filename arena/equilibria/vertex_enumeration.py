"""All extreme equilibria of a two-player game, by listing the vertices of its best-response polytopes in integers.

Avis, Rosenberg, Savani and von Stengel, Enumeration of Nash equilibria for two-player games, 2010.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.equilibria.verification import rounding

MAX_BASES = 10_000  # a polytope of a 10x10 game has at most 4,004
MAX_EQUILIBRIA = 100_000
MAX_COMPARISONS = 10**8  # of payoffs, in the search for dominated actions

Exact = tuple[tuple[Fraction, ...], ...]  # a profile in fractions
Matrix = list[list[int]]  # Python's integers, which never overflow


class TooMany(Exception):
    """The enumeration would take too long."""


def extreme_equilibria(payoffs: Floats) -> list[Exact]:
    """The equilibria of which all others are mixtures. Raises `TooMany` within a second or two."""
    rows, columns = _find_undominated(payoffs)
    n_labels = len(rows) + len(columns)
    max_labels = 60 if min(len(rows), len(columns)) <= 4 else 24
    if n_labels > max_labels:
        raise TooMany
    row_table, column_table = (_to_integers(table[np.ix_(rows, columns)]) for table in payoffs)
    transposed = [list(column) for column in zip(*column_table, strict=True)]

    # A vertex is labelled with the actions that it leaves out, and with the opponent's best responses to it.
    row_labels = list(range(len(rows)))
    column_labels = list(range(len(rows), n_labels))
    row_vertices = _list_vertices(transposed, row_labels + column_labels)
    column_vertices = _list_vertices(row_table, column_labels + row_labels)
    column_points = list(column_vertices)
    column_bits = np.array(list(column_vertices.values()), np.int64)

    # An equilibrium is a pair of vertices that have all the labels between them.
    all_bits = 2**n_labels - 1
    equilibria: list[Exact] = []
    for row_point, row_bits in row_vertices.items():
        for index in np.flatnonzero((row_bits | column_bits) == all_bits):
            row_strategy = _to_strategy(row_point, rows, payoffs.shape[1])
            column_strategy = _to_strategy(column_points[index], columns, payoffs.shape[2])
            equilibria.append((row_strategy, column_strategy))
        if len(equilibria) > MAX_EQUILIBRIA:
            raise TooMany
    return sorted(equilibria, key=_simplest_first)


def _simplest_first(equilibrium: Exact) -> tuple[int, list[Fraction]]:
    """Orders equilibria by the number of actions in use, and then by their weight on the first actions."""
    chances = equilibrium[0] + equilibrium[1]
    return sum(map(bool, chances)), [-chance for chance in chances]


def _find_undominated(payoffs: Floats) -> tuple[Ints, Ints]:
    """The actions that are left when those that another action strictly beats are struck out, again and again."""
    rows = np.arange(payoffs.shape[1])
    columns = np.arange(payoffs.shape[2])
    comparisons = 0
    while True:
        actions = len(rows) + len(columns)
        comparisons += len(rows) * len(columns) * actions
        if comparisons >= MAX_COMPARISONS:
            return rows, columns
        rows = _drop_dominated(payoffs[0], rows, columns)
        columns = _drop_dominated(payoffs[1].T, columns, rows)
        if len(rows) + len(columns) == actions:
            return rows, columns


def _drop_dominated(table: Floats, actions: Ints, replies: Ints) -> Ints:
    """The `actions` (rows) that no other beats against all the `replies` (columns)."""
    margin = rounding(table[None]) * np.ptp(table)
    rows = table[np.ix_(actions, replies)]
    is_dominated = np.array([(rows - row > margin).all(axis=1).any() for row in rows])
    return np.asarray(actions[~is_dominated])


def _to_integers(table: Floats) -> Matrix:
    """Positive integers with the same equilibria."""
    fractions = _to_fractions(table)
    low = min(fractions)
    denominator = math.lcm(*(value.denominator for value in fractions))
    integers = [int((value - low) * denominator) for value in fractions]
    divisor = math.gcd(*integers) or 1
    positive = [value // divisor + 1 for value in integers]
    width = table.shape[1]
    return [positive[start : start + width] for start in range(0, len(positive), width)]


def _to_fractions(table: Floats) -> list[Fraction]:
    """The numbers that the floats were meant to be, row by row, up to a scale and an offset."""
    values = table.ravel().tolist()
    fractions = [Fraction(repr(value)) for value in values]
    if all(map(_is_short_decimal, values)):
        return fractions
    low = min(fractions)
    span = (max(fractions) - low) or 1
    fractions = [(value - low) / span for value in fractions]
    slack = rounding(table[None])
    for digits in range(1, 7):  # 1/3 and 3 * 1e-9 have no short decimal, but their ties must stay ties
        simple = [value.limit_denominator(10**digits) for value in fractions]
        if all(abs(near - value) <= slack for near, value in zip(simple, fractions, strict=True)):
            return simple
    return fractions


def _is_short_decimal(value: float) -> bool:
    return float(f"{value:.15g}") == value or (value.is_integer() and abs(value) <= 2**53)


def _list_vertices(table: Matrix, labels: list[int]) -> dict[tuple[int, ...], int]:
    """The vertices of {x >= 0: table @ x <= 1} but the origin, up to scale, each with its labels as bits.

    `labels` names the variables, and then the slacks.
    """
    width = len(table[0])
    vertices = {}
    for tableau, basis in _visit_bases(table):
        positive = {variable: row[width] for variable, row in zip(basis, tableau, strict=True) if row[width]}
        point = [positive.get(variable, 0) for variable in range(width)]
        if any(point):
            scale = math.gcd(*point)
            bits = sum(1 << label for variable, label in enumerate(labels) if variable not in positive)
            vertices[tuple(value // scale for value in point)] = bits
    return vertices


def _visit_bases(table: Matrix) -> Iterator[tuple[Matrix, list[int]]]:
    """Each tableau that pivoting reaches from the origin, with the basic variable of each of its rows.

    The columns are the variables, the right-hand side and the slacks. Ties are broken lexicographically, which
    reaches every vertex.
    """
    height = len(table)
    width = len(table[0])
    tableau = [[*row, 1, *(int(other == index) for other in range(height))] for index, row in enumerate(table)]
    basis = list(range(width, width + height))
    waiting = [(tableau, basis, 1)]
    seen = {frozenset(basis)}
    while waiting:
        tableau, basis, determinant = waiting.pop()
        yield tableau, basis
        for entering in set(range(width + height)).difference(basis):
            column = entering if entering < width else entering + 1
            row = _find_leaving_row(tableau, column, width)
            neighbour = [*basis[:row], entering, *basis[row + 1 :]]
            variables = frozenset(neighbour)
            if variables in seen:
                continue
            seen.add(variables)
            if len(seen) > MAX_BASES:
                raise TooMany
            waiting.append((_pivot(tableau, row, column, determinant), neighbour, tableau[row][column]))


def _find_leaving_row(tableau: Matrix, column: int, first: int) -> int:
    """The row with the least ratio of its entries from `first` on to its entry in `column`."""
    candidates = [index for index, row in enumerate(tableau) if row[column] > 0]
    least = candidates[0]
    for index in candidates[1:]:
        row = tableau[index]
        best = tableau[least]
        place = first
        difference = 0
        while difference == 0:
            difference = row[place] * best[column] - best[place] * row[column]
            place += 1
        if difference < 0:
            least = index
    return least


def _pivot(tableau: Matrix, row: int, column: int, determinant: int) -> Matrix:
    """The next tableau. The division by the last pivot, the `determinant`, leaves no remainder."""
    pivot_row = tableau[row]
    pivot = pivot_row[column]

    def eliminate(other_row: list[int]) -> list[int]:
        factor = other_row[column]
        entries = zip(other_row, pivot_row, strict=True)
        return [(entry * pivot - factor * pivot_entry) // determinant for entry, pivot_entry in entries]

    return [pivot_row if other_row is pivot_row else eliminate(other_row) for other_row in tableau]


def _to_strategy(point: tuple[int, ...], actions: Ints, size: int) -> tuple[Fraction, ...]:
    weights = dict(zip(actions.tolist(), point, strict=True))
    total = sum(point)
    return tuple(Fraction(weights.get(action, 0), total) for action in range(size))
