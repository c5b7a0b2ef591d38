"""All extreme equilibria of a two-player game, by listing the vertices of its best-response polytopes in integers.

Avis, Rosenberg, Savani and von Stengel, Enumeration of Nash equilibria for two-player games, 2010.
"""

import math
from fractions import Fraction

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.equilibria.verification import rounding

MAX_BASES = 10_000  # a polytope of a 10x10 game has at most 4,004
MAX_EQUILIBRIA = 100_000
Exact = tuple[tuple[Fraction, ...], ...]


class TooMany(Exception):
    """The enumeration would take too long."""


def extreme_equilibria(payoffs: Floats) -> list[Exact]:
    """The equilibria of which all others are mixtures. Raises `TooMany` within a second or two."""
    rows, columns = _undominated(payoffs)
    m, n = len(rows), len(columns)
    if m + n > (60 if min(m, n) <= 4 else 24):
        raise TooMany
    row_table, column_table = (_integers(table[np.ix_(rows, columns)]) for table in payoffs)
    # A vertex is labelled with the actions that it leaves out, and with the opponent's best responses to it.
    xs = _vertices([list(line) for line in zip(*column_table, strict=True)], [*range(m + n)])
    ys = _vertices(row_table, [*range(m, m + n), *range(m)])
    y_points, y_labels = list(ys), np.array(list(ys.values()), np.int64)
    found: list[Exact] = []
    for x, labels in xs.items():
        for index in np.flatnonzero(y_labels | labels == 2 ** (m + n) - 1):
            found.append((_strategy(x, rows, payoffs.shape[1]), _strategy(y_points[index], columns, payoffs.shape[2])))
        if len(found) > MAX_EQUILIBRIA:
            raise TooMany
    return sorted(found, key=lambda pair: (sum(map(bool, pair[0] + pair[1])), [-share for share in pair[0] + pair[1]]))


def _undominated(payoffs: Floats) -> tuple[Ints, Ints]:
    """The actions that are left when those that another action strictly beats are struck out, again and again."""
    kept = [np.arange(size) for size in payoffs.shape[1:]]
    effort, changed = 10**8, True
    while changed and (effort := effort - len(kept[0]) * len(kept[1]) * (len(kept[0]) + len(kept[1]))) > 0:
        changed = False
        for seat, table in enumerate((payoffs[0], payoffs[1].T)):
            lines = table[np.ix_(kept[seat], kept[1 - seat])]
            beaten = np.array(
                [(lines - line > rounding(table[None]) * np.ptp(table)).all(axis=1).any() for line in lines]
            )
            kept[seat], changed = kept[seat][~beaten], changed or bool(beaten.any())
    return kept[0], kept[1]


def _integers(table: Floats) -> list[list[int]]:
    """Positive integers with the same equilibria. Floats are read as the numbers that they were meant to be."""
    values = table.ravel().tolist()
    exact = [Fraction(repr(value)) for value in values]
    if any(float(f"{value:.15g}") != value and not (value.is_integer() and abs(value) <= 2**53) for value in values):
        low, span = min(exact), max(exact) - min(exact) or 1
        exact, slack = [(value - low) / span for value in exact], rounding(table[None])
        for digits in range(1, 7):  # 1/3 and 3 * 1e-9 have no short decimal, but their ties must stay ties
            simple = [value.limit_denominator(10**digits) for value in exact]
            if all(abs(near - value) <= slack for near, value in zip(simple, exact, strict=True)):
                exact = simple
                break
    low, unit = min(exact), math.lcm(*(value.denominator for value in exact))
    whole = [int((value - low) * unit) for value in exact]
    common, width = math.gcd(*whole) or 1, table.shape[1]
    return [[value // common + 1 for value in whole[at : at + width]] for at in range(0, len(whole), width)]


def _vertices(table: list[list[int]], labels: list[int]) -> dict[tuple[int, ...], int]:
    """The vertices of {x >= 0: table @ x <= 1} but the origin, up to scale, each with its labels as bits.

    `labels` names the variables, and then the slacks. Ties are broken lexicographically, which reaches every vertex.
    """
    height, width = len(table), len(table[0])
    tableau = [[*line, 1, *(int(other == index) for other in range(height))] for index, line in enumerate(table)]
    columns = [*range(width), *range(width + 1, width + 1 + height)]
    basis = list(range(width, width + height))
    stack, seen, found = [(tableau, basis, 1)], {frozenset(basis)}, {}
    while stack:
        tableau, basis, determinant = stack.pop()
        values = {variable: line[width] for variable, line in zip(basis, tableau, strict=True) if line[width]}
        point = [values.get(variable, 0) for variable in range(width)]
        if scale := math.gcd(*point):
            tight = sum(1 << label for variable, label in enumerate(labels) if variable not in values)
            found[tuple(value // scale for value in point)] = tight
        for entering in set(range(width + height)).difference(basis):
            leaving = _leaving(tableau, columns[entering], width)
            following = [*basis[:leaving], entering, *basis[leaving + 1 :]]
            if (key := frozenset(following)) not in seen:
                seen.add(key)
                if len(seen) > MAX_BASES:
                    raise TooMany
                pivot = tableau[leaving][columns[entering]]
                stack.append((_pivoted(tableau, leaving, columns[entering], determinant), following, pivot))
    return found


def _leaving(tableau: list[list[int]], column: int, first: int) -> int:
    """The row with the least ratio of its entries from `first` on to its entry in `column`."""
    rows = [index for index, line in enumerate(tableau) if line[column] > 0]
    least = rows[0]
    for index in rows[1:]:
        line, best, place = tableau[index], tableau[least], first
        while not (difference := line[place] * best[column] - best[place] * line[column]):
            place += 1
        least = index if difference < 0 else least
    return least


def _pivoted(tableau: list[list[int]], row: int, column: int, determinant: int) -> list[list[int]]:
    chosen, pivot = tableau[row], tableau[row][column]
    return [
        line
        if line is chosen
        else [(value * pivot - line[column] * other) // determinant for value, other in zip(line, chosen, strict=True)]
        for line in tableau
    ]


def _strategy(point: tuple[int, ...], actions: Ints, size: int) -> tuple[Fraction, ...]:
    weights, whole = dict(zip(actions.tolist(), point, strict=True)), sum(point)
    return tuple(Fraction(weights.get(action, 0), whole) for action in range(size))
