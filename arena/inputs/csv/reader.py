"""Reads a table of payoffs."""

import os
from dataclasses import dataclass

from arena.core.numerics import Floats
from arena.core.payoff_checks import MAX_ACTIONS
from arena.errors import InputError, printable
from arena.inputs.csv.cells import read_cells
from arena.inputs.csv.cropping import crop
from arena.inputs.csv.decoding import read_text
from arena.inputs.csv.grid import Line, split
from arena.inputs.csv.headers import find_layout
from arena.inputs.csv.lists import find_list
from arena.inputs.csv.match_logs import check_not_winners
from arena.inputs.csv.outcomes import read_outcomes

MAX_OUTCOMES = 250_000


@dataclass(frozen=True, eq=False)
class Table:
    """`cells[row, column]` is a number, or a pair of them. Labels and title are None where the file has none.

    A list of outcomes for three or more players gives `cells[actions..., seat]`, and the actions of the third and
    later players in `further_labels`. `above` holds all the lines above the table, and `corner` the text where its
    labels meet.
    """

    cells: Floats
    rows: tuple[str, ...] | None
    columns: tuple[str, ...] | None
    title: str | None
    further_labels: tuple[tuple[str, ...], ...] = ()
    above: tuple[str, ...] = ()
    corner: str = ""


def read_table(path: str | os.PathLike[str], empty_diagonal: bool = False) -> Table:
    """The table in a CSV or TSV file, as a spreadsheet, pandas, R or NumPy saves it, or a person types it.

    The file holds a grid, or a row for each outcome. `empty_diagonal` reads a square grid of results, in which a cell
    may be blank if its mirror image is: a player against itself, or two who never met. It is then NaN. A broken or
    ambiguous file raises an `InputError` that names the cell.
    """
    text = read_text(path)
    try:
        return _parse(text, empty_diagonal)
    except InputError as error:
        raise InputError(printable(f"In {path}, {error}")) from None


def _parse(text: str, empty_diagonal: bool) -> Table:
    lines, delimiter = split(text, MAX_ACTIONS if empty_diagonal else MAX_OUTCOMES)
    if not empty_diagonal:
        check_not_winners(lines)
    preamble, lines = crop(lines)
    title = next((line.cells[0] for line in preamble if line.cells[0]), None)
    above = tuple(_join(line, delimiter) for line in preamble)
    listing = None if empty_diagonal else find_list(lines)
    if listing:
        cells, (rows, columns, *further) = read_outcomes(listing, delimiter)
        return Table(cells, rows, columns, title, tuple(further), above)
    layout = find_layout(lines, empty_diagonal)
    cells = read_cells(layout, delimiter, empty_diagonal)
    return Table(cells, layout.rows, layout.columns, title, above=above, corner=layout.corner)


def _join(line: Line, delimiter: str) -> str:
    separator = " " if delimiter == " " else ", "
    return separator.join(filter(None, line.cells))
