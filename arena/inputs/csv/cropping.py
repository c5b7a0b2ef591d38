"""Finds a table between its title and its notes."""

import re

from arena.errors import InputError
from arena.inputs.csv.grid import Line
from arena.inputs.csv.headers import CORNER, NO_PAYOFFS, is_prose
from arena.inputs.csv.numbers import is_payoff, is_word


def crop(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines above the table, and those of the table without its margin."""
    numeric = [index for index, line in enumerate(lines) if not line.comment and not is_prose(line)]
    if not numeric:
        raise InputError(NO_PAYOFFS)
    margin = min(_measure_indent(lines[index]) for index in numeric)
    lines = [line if any(line.cells[:margin]) else line.drop_left(margin) for line in lines]
    start = _find_start(lines, numeric)
    end = numeric[-1] + 1
    while end < len(lines) and lines[end].number == lines[end - 1].number + 1 and not _is_remark(lines[end]):
        end += 1  # a broken last row, not a note
    rest = [line for line in lines[start + 1 : end] if not line.comment]
    return lines[:start], [lines[start], *rest]


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _measure_indent(line: Line) -> int:
    return line.cells.index(_filled(line)[0])


def _find_start(lines: list[Line], numeric: list[int]) -> int:
    """The index of the table's first line: its header, if it has one. `numeric` lists the lines with payoffs."""
    widest = max(numeric, key=lambda index: len(lines[index].cells))
    headers = [index for index in range(widest) if _may_be_header(lines[index], lines[index + 1], lines[widest])]
    with_corner = [index for index in headers if CORNER.fullmatch(lines[index].cells[0])]
    if with_corner:
        return with_corner[-1]
    return headers[0] if headers else numeric[0]


def _may_be_header(line: Line, following: Line, widest: Line) -> bool:
    """Whether the line names columns. If it does, what stands above it is a title, even if it holds numbers."""
    width = len(widest.cells)
    is_terse = not any(" " in cell for cell in line.cells)  # prose is not, cut at its commas
    if line.comment:  # NumPy's header
        return len(line.cells) == width and is_terse and following is widest and is_payoff(widest.cells[0])
    if not is_prose(line):
        return False
    if len(_filled(line)) == 1:
        return len(line.cells) == width == 2
    lacks_corner = len(line.cells) == width - 1 and is_word(widest.cells[0])
    fits = not line.cells[0] or len(line.cells) == width or (line.number + 1 == following.number and is_terse)
    return fits or lacks_corner


def _is_remark(line: Line) -> bool:
    return line.comment or (len(_filled(line)) == 1 and bool(re.search(r"[:#]| .* ", line.cells[0])))
