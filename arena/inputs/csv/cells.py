"""Reads the cells of a table, all in one notation."""

import math
import re

import numpy as np

from arena.core.numerics import Floats
from arena.core.payoff_checks import MAX_MAGNITUDE
from arena.errors import InputError
from arena.inputs.csv.headers import Layout
from arena.inputs.csv.numbers import Notation, Payoffs, as_pair, is_blank, is_payoff, with_comma, with_point

Reading = dict[str, Payoffs]  # what each text that occurs in a cell means


def read_cells(layout: Layout, delimiter: str, empty_diagonal: bool = False, may_hold_pairs: bool = True) -> Floats:
    """The payoffs by row and column, with a third axis if each cell holds a pair."""
    grid = [line.cells for line in layout.body]
    excused = _find_mirrored_blanks(layout) if empty_diagonal else set()
    texts = list(dict.fromkeys(cell for cells in grid for cell in cells if cell not in excused))
    notations = _plausible_notations(texts, layout, delimiter)
    if not may_hold_pairs:
        notations = (with_point,) if delimiter != ";" and "," not in "".join(texts) else (with_point, with_comma)
    elif empty_diagonal and delimiter != ",":  # a table of results holds no pairs, so 2,5 is a number
        notations = tuple(notation for notation in notations if notation is not as_pair)
    reading = _choose_reading(texts, layout, notations)
    size = len(reading[texts[0]]) if texts else 1
    reading |= dict.fromkeys(excused, (math.nan,) * size)
    cells = np.array([[reading[cell] for cell in cells] for cells in grid])
    return cells if size == 2 else cells[..., 0]


def _find_mirrored_blanks(layout: Layout) -> set[str]:
    """The texts of the blank cells, each of which must face another across the diagonal."""
    blanks = {
        (row, column): cell
        for row, line in enumerate(layout.body)
        for column, cell in enumerate(line.cells)
        if is_blank(cell)
    }
    rows = layout.rows or ()
    columns = layout.columns or ()
    row_of = dict(enumerate(map(rows.index, columns))) if set(rows) == set(columns) else {}
    pairs = {(row, row_of.get(column, column)) for row, column in blanks}
    for row, column in blanks:
        if (row_of.get(column, column), row) not in pairs:
            raise InputError(f"{layout.place(row, column)} is empty; write a payoff there.")
    return set(blanks.values())


def _choose_reading(texts: list[str], layout: Layout, notations: tuple[Notation, ...]) -> Reading:
    """What the cells mean, in the one notation that reads them all."""
    attempts = [_read_all(texts, notation) for notation in notations]
    readings = [reading for reading in attempts if reading is not None]
    if not readings:
        raise _explain_unreadable(texts, layout, notations)
    first, *others = readings
    for other in others:
        for text in texts:
            if first[text] != other[text]:
                raise InputError(
                    f"{_cite(layout, text)} could be {_describe(first[text])} or {_describe(other[text])}. Write "
                    "pairs in brackets, as (3, 0), and numbers with a decimal point and no grouping, as 2.5 or 1250.0."
                )
    _check_fractions(first, layout)
    return first


def _check_fractions(reading: Reading, layout: Layout) -> None:
    """Refuse what may be pairs with a slash between them: nobody writes the fraction 3/3."""
    if len(reading) > 1 and all(re.fullmatch(r"-?\d+ ?/ ?-?\d+", text) for text in reading):
        for text, payoffs in reading.items():
            if payoffs in {(0,), (1,)}:
                raise InputError(f"{_cite(layout, text)} could be a pair or a fraction; write (3, 0), or a number.")


def _plausible_notations(texts: list[str], layout: Layout, delimiter: str) -> tuple[Notation, ...]:
    """A point groups thousands only where commas may be decimal. Where commas divide cells, they divide pairs too."""
    commas = [text for text in texts if "," in text]
    if not commas and delimiter != ";":
        return with_point, as_pair
    if delimiter == "," and all(map(as_pair, commas)):
        marked = ["," in cell for line in layout.body for cell in line.cells]
        if 2 * sum(marked) > len(marked):
            return with_point, as_pair
    return with_point, as_pair, with_comma


def _read_all(texts: list[str], notation: Notation) -> Reading | None:
    reading = {}
    for text in texts:
        payoffs = notation(text)
        if payoffs is None:
            return None
        reading[text] = payoffs
    return reading


def _explain_unreadable(texts: list[str], layout: Layout, notations: tuple[Notation, ...]) -> InputError:
    for text in texts:
        if not text:
            return InputError(f"{_locate(layout, text)} is empty; write a payoff there, 0 if there is none.")
        if not is_payoff(text):
            return InputError(
                f"{_cite(layout, text)} is no payoff. Write a finite number within ±{MAX_MAGNITUDE:g}, such as -2.5 "
                "or 5/2, or a pair such as (3, 0)."
            )
    sample = texts[:1000]
    usual = max(notations, key=lambda notation: sum(bool(notation(text)) for text in sample))
    like = next(filter(usual, texts), texts[0])
    odd = next(text for text in texts if not usual(text))
    return InputError(
        f"{_cite(layout, odd)} is not written like {_cite(layout, like)[:-1]}. Give every cell a pair, as (3, 0), "
        "or every cell one number, with the same decimal mark."
    )


def _locate(layout: Layout, text: str) -> str:
    row = next(row for row, line in enumerate(layout.body) if text in line.cells)
    return layout.place(row, layout.body[row].cells.index(text))


def _cite(layout: Layout, text: str) -> str:
    return f"{_locate(layout, text)}, {text[:40]!r},"


def _describe(payoffs: Payoffs) -> str:
    numbers = ", ".join(f"{payoff:.12g}" for payoff in payoffs)
    return f"the pair ({numbers})" if len(payoffs) == 2 else f"the number {numbers}"
