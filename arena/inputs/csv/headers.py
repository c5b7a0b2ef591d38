"""Tells a table's labels from its payoffs.

In these files, a slash ends a line:

    File                      Labels    Why
    1,2 / 3,4                 none      the corner is a payoff
    ,L,R / U,1,2 / D,3,4      both      words border an empty corner
    L,R / U,1,2 / D,3,4       both      the first line is one cell short, as R writes it
    L,R / 1,2 / 3,4           columns   there are payoffs under the first word
    U,1,2 / D,3,4             rows      there are payoffs beside the first word
    ,1,2 / 1,5,6 / 2,7,8      both      the same numbers border an empty corner on both sides
    ,9,2 / 4,5,6 / 1,7,8      refused   they could be labels, or the first payoff could be missing
"""

import collections
import itertools
import re
from dataclasses import dataclass

from arena.core.payoff_checks import MAX_ACTIONS
from arena.errors import InputError
from arena.inputs.csv import numeric_labels
from arena.inputs.csv.grid import Line
from arena.inputs.csv.numbers import as_pair, is_blank, is_label, is_payoff, is_word, with_comma, with_point

# What people and programs write where the two lists of labels meet.
CORNER = re.compile(
    r"|.*(\\| / | vs\.? ).*|unnamed: 0|\.\.\.1|index|row\.?names|strateg(y|ies)|(row|action|player|name|payoff)s?", re.I
)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|(row|col|column) (min|max|mean|sum|total)", re.I)
NO_PAYOFFS = "there are no payoffs; write a line of numbers for each row."


@dataclass(frozen=True)
class Layout:
    """The cells that should hold payoffs, and what stands around them."""

    body: list[Line]
    rows: tuple[str, ...] | None
    columns: tuple[str, ...] | None
    corner: str = ""

    def place(self, row: int, column: int) -> str:
        """A cell's name in a message."""
        row_name = self.rows[row] if self.rows else row + 1
        column_name = self.columns[column] if self.columns else column + 1
        return f"row {row_name}, column {column_name} (line {self.body[row].number})"


def find_layout(lines: list[Line], empty_diagonal: bool) -> Layout:
    """Tell the labels of a grid from its payoffs."""
    if is_prose(lines[0]):
        lines = _drop_empty_columns(lines)
    lines = _pad_to_rectangle(lines, empty_diagonal)
    while _has_outer_labels(lines):
        lines = [line.drop_left(1) for line in lines]
    has_header, has_labels = _find_labels(lines, empty_diagonal)
    first_row = 1 if has_header else 0
    first_column = 1 if has_labels else 0
    body = [line.drop_left(first_column) for line in lines[first_row:]]
    if not body or not body[0].cells:
        raise InputError(NO_PAYOFFS)
    height = len(body)
    width = len(body[0].cells)
    if max(height, width) > MAX_ACTIONS:
        raise InputError(f"the table is {height:,} by {width:,}; the limit is {MAX_ACTIONS:,} each way.")
    if not (empty_diagonal and height == width):  # a table of results must be square, which leaves no doubt
        numeric_labels.check_none_hidden(lines, has_header, has_labels)
    _check_one_table(body, has_labels)
    rows = _check_labels("row", [line.cells[0] for line in lines[first_row:]]) if has_labels else None
    columns = _check_labels("column", lines[0].cells[first_column:]) if has_header else None
    return Layout(body, rows, columns, lines[0].cells[0] if rows and columns else "")


def is_prose(line: Line) -> bool:
    """Whether the line holds no payoff."""
    return not any(map(is_payoff, line.cells))


def _drop_empty_columns(lines: list[Line]) -> list[Line]:
    used = [any(column) for column in itertools.zip_longest(*(line.cells for line in lines))]
    return [line._replace(cells=list(itertools.compress(line.cells, used))) for line in lines]


def _pad_to_rectangle(lines: list[Line], empty_diagonal: bool) -> list[Line]:
    """The lines at one length. Under a header, what a short line lacks is left for the cells' check to name."""
    first, *rest = lines
    width = max(len(line.cells) for line in lines)
    if _lacks_corner(first, rest):
        return [first._replace(cells=["", *first.cells]), *rest]
    for line in lines:
        if len(line.cells) > len(first.cells) and not empty_diagonal:
            raise InputError(
                f"line {first.number} has {len(first.cells)} cells, but line {line.number} has {len(line.cells)}. "
                "Give every line as many, and put quotation marks around a cell that holds the delimiter."
            )
        if len(line.cells) < width and is_payoff(first.cells[0]) and not empty_diagonal:
            raise InputError(
                f"line {line.number} has {len(line.cells)} of {width} cells; fill in column {len(line.cells) + 1}."
            )
    return [line.pad(width) for line in lines]


def _lacks_corner(first: Line, rest: list[Line]) -> bool:
    """Whether the first line is a header without a corner, as R and printed DataFrames have it."""
    if not first.cells[0] or {len(line.cells) for line in rest} != {len(first.cells) + 1}:
        return False
    side = [line.cells[0] for line in rest]
    if numeric_labels.counts_from(0, side) or numeric_labels.counts_from(1, side):
        return is_prose(first) or first.cells == side
    return is_prose(first) and all(map(is_word, side))


def _has_outer_labels(lines: list[Line]) -> bool:
    """Whether a column with the player's name, or a second index, stands to the left of the labels."""
    head = lines[0].cells
    if len(head) < 3 or head[0] or not CORNER.fullmatch(head[1]):
        return False
    return head[1].startswith("Unnamed") or all(is_word(line.cells[1]) for line in lines[1:])


def _find_labels(lines: list[Line], empty_diagonal: bool) -> tuple[bool, bool]:
    """Whether the first line holds labels, and whether the first column does."""
    corner, *top = lines[0].cells
    side = [line.cells[0] for line in lines[1:]]
    if lines[0].comment:
        return True, False
    if is_payoff(corner):
        return False, False
    is_corner = bool(CORNER.fullmatch(corner))
    top_has_names = any(map(is_label, top))
    if top_has_names and (is_corner or all(map(is_word, top))):
        beside_pairs = _borders_pairs(side, [line.cells[1] for line in lines[1:]])
        is_mostly_words = 2 * sum(map(is_word, side)) > len(side)
        has_labels = is_corner or beside_pairs or top == side or is_mostly_words
        return True, has_labels
    if not side or any(map(is_label, side)):
        over_pairs = bool(side) and _borders_pairs(top, lines[1].cells[1:])
        has_header = is_corner or over_pairs or top == side or (top_has_names and is_word(top[0]))
        return has_header, True
    are_labels = _are_numbers_labels(lines[0], side, empty_diagonal)
    return are_labels, are_labels


def _are_numbers_labels(first: Line, side: list[str], empty_diagonal: bool) -> bool:
    """Where only numbers border the corner, they are labels, or else the first payoff is missing."""
    corner, *top = first.cells
    is_corner = bool(CORNER.fullmatch(corner))
    if empty_diagonal and is_blank(corner):
        numbers_players = top == side and all(map(str.isdigit, top)) and _ascend(top)
        if not numbers_players:
            return False
    are_ordered = top == side or (is_corner and _ascend(top) and _ascend(side))
    if are_ordered and len(top) + len(side) > 2 and (is_corner or not is_blank(corner)):
        return True
    content = repr(corner[:40]) if corner else "empty"
    raise InputError(
        f"row 1, column 1 (line {first.number}) is {content}. Write a payoff there or, if the first line and column "
        "are labels, leave it empty and begin each label with a letter."
    )


def _ascend(cells: list[str]) -> bool:
    numbers = [with_point(cell.replace(",", ".")) for cell in cells]
    return all(numbers) and all(one and other and one < other for one, other in itertools.pairwise(numbers))


def _borders_pairs(edge: list[str], neighbours: list[str]) -> bool:
    """Whether single numbers stand beside what are surely pairs, and so are labels."""
    are_pairs = all(as_pair(cell) and not with_point(cell) and not with_comma(cell) for cell in neighbours)
    return bool(edge) and all(map(with_point, edge)) and are_pairs


def _check_one_table(body: list[Line], has_labels: bool) -> None:
    heads = [line for line in body[1:] if len(line.cells) > 1 and all(map(is_label, line.cells))]
    parted = [index for index in range(1, len(body)) if body[index].number > body[index - 1].number + 1]
    if not has_labels and len(body) > 2 and parted == [len(body) / 2]:
        heads.append(body[parted[0]])
    if heads:
        raise InputError(
            f"line {heads[0].number} seems to begin a second table. For two players' payoffs, make one table with a "
            "pair such as (3, 0) in each cell; otherwise leave only rows of payoffs under the first line."
        )


def _check_labels(what: str, labels: list[str]) -> tuple[str, ...]:
    if "" in labels:
        raise InputError(f"{what} {labels.index('') + 1} has no label; give it one, as the others have.")
    label, times = collections.Counter(labels).most_common(1)[0]
    if times > 1:
        raise InputError(f"the label {label!r:.40} names {times} {what}s; give each its own.")
    if len(labels) > 2 and _TOTAL.fullmatch(labels[-1]):
        raise InputError(f"the last {what}, {labels[-1]!r}, looks like a sum; delete it, or rename it if it is none.")
    return tuple(labels)
