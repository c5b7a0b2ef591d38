"""Tells a table's payoffs from its title, labels and notes."""

import collections
import itertools
import re
from dataclasses import dataclass

from arena.core.payoff_checks import MAX_ACTIONS
from arena.errors import InputError
from arena.inputs.csv import numeric_labels
from arena.inputs.csv.grid import Line
from arena.inputs.csv.numbers import as_pair, is_blank, is_payoff, is_word, with_comma, with_point

# What people and programs write where the two lists of labels meet.
_CORNER = re.compile(
    r"|.*(\\| / | vs\.? ).*|unnamed: 0|\.\.\.1|index|row\.?names|strateg(y|ies)|(row|action|player|name|payoff)s?", re.I
)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|(row|col|column) (min|max|mean|sum|total)", re.I)
_NO_PAYOFFS = "there are no payoffs; write a line of numbers for each row."


@dataclass(frozen=True)
class Layout:
    """The cells that should hold payoffs, and what stands around them."""

    body: list[Line]
    rows: tuple[str, ...] | None
    columns: tuple[str, ...] | None
    corner: str = ""

    def place(self, row: int, column: int) -> str:
        """A cell's name in a message."""
        across = self.columns[column] if self.columns else column + 1
        return f"row {self.rows[row] if self.rows else row + 1}, column {across} (line {self.body[row].number})"


def find_layout(lines: list[Line], empty_diagonal: bool) -> Layout:
    """Tell the labels of a grid from its payoffs."""
    lines = _squared(_without_empty_columns(lines) if _is_prose(lines[0]) else lines, empty_diagonal)
    while _has_outer_labels(lines):
        lines = [line._replace(cells=line.cells[1:]) for line in lines]
    has_header, has_labels = _labelled(lines, empty_diagonal)
    body = [line._replace(cells=line.cells[has_labels:]) for line in lines[has_header:]]
    if not body or not body[0].cells:
        raise InputError(_NO_PAYOFFS)
    height = len(body)
    width = len(body[0].cells)
    if max(height, width) > MAX_ACTIONS:
        raise InputError(f"the table is {height:,} by {width:,}; the limit is {MAX_ACTIONS:,} each way.")
    if not (empty_diagonal and height == width):  # a table of results must be square, which leaves no doubt
        numeric_labels.check_none_hidden(lines, has_header, has_labels)
    _check_one_table(body, has_labels)
    rows = _names("row", [line.cells[0] for line in lines[has_header:]]) if has_labels else None
    columns = _names("column", lines[0].cells[has_labels:]) if has_header else None
    return Layout(body, rows, columns, lines[0].cells[0] if rows and columns else "")


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _is_prose(line: Line) -> bool:
    return not any(map(is_payoff, line.cells))


def _is_label(cell: str) -> bool:
    return is_word(cell) and (cell in "xX" or not is_blank(cell))


def crop(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines above the table, and those of the table without its margin."""
    numeric = [index for index, line in enumerate(lines) if not line.comment and not _is_prose(line)]
    if not numeric:
        raise InputError(_NO_PAYOFFS)
    margin = min(lines[index].cells.index(_filled(lines[index])[0]) for index in numeric)
    lines = [line if any(line.cells[:margin]) else line._replace(cells=line.cells[margin:]) for line in lines]
    widest = max(numeric, key=lambda index: len(lines[index].cells))
    headers = [index for index in range(widest) if _may_be_header(lines[index], lines[index + 1], lines[widest])]
    cornered = [index for index in headers if _CORNER.fullmatch(lines[index].cells[0])]
    start = cornered[-1] if cornered else headers[0] if headers else numeric[0]
    end = numeric[-1] + 1
    while end < len(lines) and lines[end].number == lines[end - 1].number + 1 and not _is_remark(lines[end]):
        end += 1  # a broken last row, not a note
    return lines[:start], [line for index, line in enumerate(lines[start:end]) if not (index and line.comment)]


def _may_be_header(line: Line, following: Line, widest: Line) -> bool:
    """Whether the line names columns. If it does, what stands above it is a title, even if it holds numbers."""
    width, terse = len(widest.cells), not any(" " in cell for cell in line.cells)  # prose is not, cut at its commas
    if line.comment:  # NumPy's header
        return len(line.cells) == width and terse and following is widest and is_payoff(widest.cells[0])
    if not _is_prose(line):
        return False
    if len(_filled(line)) == 1:
        return len(line.cells) == width == 2
    lacks_corner = len(line.cells) == width - 1 and is_word(widest.cells[0])
    fits = not line.cells[0] or len(line.cells) == width or (line.number + 1 == following.number and terse)
    return fits or lacks_corner


def _is_remark(line: Line) -> bool:
    return line.comment or (len(_filled(line)) == 1 and bool(re.search(r"[:#]| .* ", line.cells[0])))


def _without_empty_columns(lines: list[Line]) -> list[Line]:
    used = [any(column) for column in itertools.zip_longest(*(line.cells for line in lines))]
    return [line._replace(cells=list(itertools.compress(line.cells, used))) for line in lines]


def _squared(lines: list[Line], empty_diagonal: bool) -> list[Line]:
    """The lines at one length. Under a header, what a short line lacks is left for the cells' check to name."""
    first, *rest = lines
    width = max(len(line.cells) for line in lines)
    if rest and first.cells[0] and {len(line.cells) for line in rest} == {len(first.cells) + 1}:
        side = [line.cells[0] for line in rest]
        is_numbered = numeric_labels.counts_from(0, side) or numeric_labels.counts_from(1, side)
        if (_is_prose(first) and (is_numbered or all(map(is_word, side)))) or (is_numbered and first.cells == side):
            return [first._replace(cells=["", *first.cells]), *rest]  # R and printed DataFrames leave the corner out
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
    return [line._replace(cells=line.cells + [""] * (width - len(line.cells))) for line in lines]


def _has_outer_labels(lines: list[Line]) -> bool:
    """Whether a column with the player's name, or a second index, stands to the left of the labels."""
    head = lines[0].cells
    if len(head) < 3 or head[0] or not _CORNER.fullmatch(head[1]):
        return False
    return head[1].startswith("Unnamed") or all(is_word(line.cells[1]) for line in lines[1:])


def _labelled(lines: list[Line], empty_diagonal: bool) -> tuple[bool, bool]:
    """Whether the first line holds labels, and whether the first column does."""
    corner, *top = lines[0].cells
    side = [line.cells[0] for line in lines[1:]]
    if lines[0].comment:
        return True, False
    if is_payoff(corner):
        return False, False
    is_corner = bool(_CORNER.fullmatch(corner))
    named_top, named_side = any(map(_is_label, top)), any(map(_is_label, side))
    if named_top and (is_corner or all(map(is_word, top))):
        beside_pairs = _borders_pairs(side, [line.cells[1] for line in lines[1:]])
        return True, is_corner or beside_pairs or top == side or 2 * sum(map(is_word, side)) > len(side)
    if named_side or not side:
        over_pairs = bool(side) and _borders_pairs(top, lines[1].cells[1:])
        return is_corner or over_pairs or top == side or (named_top and is_word(top[0])), True
    # Only numbers border the corner: they are labels, or else the first payoff is missing.
    if empty_diagonal and is_blank(corner) and not (top == side and all(map(str.isdigit, top)) and _ascend(top)):
        return False, False
    ordered = top == side or (is_corner and _ascend(top) and _ascend(side))
    if ordered and len(top) + len(side) > 2 and (is_corner or not is_blank(corner)):
        return True, True
    raise InputError(
        f"row 1, column 1 (line {lines[0].number}) is {repr(corner[:40]) if corner else 'empty'}. Write a payoff there "
        "or, if the first line and column are labels, leave it empty and begin each label with a letter."
    )


def _ascend(cells: list[str]) -> bool:
    numbers = [with_point(cell.replace(",", ".")) for cell in cells]
    return all(numbers) and all(one and other and one < other for one, other in itertools.pairwise(numbers))


def _borders_pairs(edge: list[str], neighbours: list[str]) -> bool:
    """Whether single numbers stand beside what are surely pairs, and so are labels."""
    are_pairs = all(as_pair(cell) and not with_point(cell) and not with_comma(cell) for cell in neighbours)
    return bool(edge) and all(map(with_point, edge)) and are_pairs


def _check_one_table(body: list[Line], has_labels: bool) -> None:
    heads = [line for line in body[1:] if len(line.cells) > 1 and all(map(_is_label, line.cells))]
    parted = [index for index in range(1, len(body)) if body[index].number > body[index - 1].number + 1]
    if not has_labels and len(body) > 2 and parted == [len(body) / 2]:
        heads.append(body[parted[0]])
    if heads:
        raise InputError(
            f"line {heads[0].number} seems to begin a second table. For two players' payoffs, make one table with a "
            "pair such as (3, 0) in each cell; otherwise leave only rows of payoffs under the first line."
        )


def _names(what: str, labels: list[str]) -> tuple[str, ...]:
    if "" in labels:
        raise InputError(f"{what} {labels.index('') + 1} has no label; give it one, as the others have.")
    label, times = collections.Counter(labels).most_common(1)[0]
    if times > 1:
        raise InputError(f"the label {label!r:.40} names {times} {what}s; give each its own.")
    if len(labels) > 2 and _TOTAL.fullmatch(labels[-1]):
        raise InputError(f"the last {what}, {labels[-1]!r}, looks like a sum; delete it, or rename it if it is none.")
    return tuple(labels)
