"""Refuses a grid whose first line or column of numbers could as well be labels."""

import itertools
import re
import string

from arena.errors import InputError
from arena.inputs.csv.grid import Line
from arena.inputs.csv.numbers import as_number

# Names of actions that go together. If the corner is one of them, as the names beside it are, it is no heading.
_FAMILIES = (
    {"left", "middle", "centre", "center", "right", "l", "m", "c", "r"},
    {"up", "top", "middle", "down", "bottom", "u", "t", "m", "d", "b"},
    {"low", "medium", "mid", "high", "l", "m", "h"},
    {"rock", "paper", "scissors", "lizard", "spock", "r", "p", "s"},
)


def counts_from(start: int, cells: list[str]) -> bool:
    """Whether the cells hold `start`, `start + 1`, and so on."""
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def check_none_hidden(lines: list[Line], has_header: bool, has_labels: bool) -> None:
    """Check the sides of the grid that seem to have no labels."""
    top = lines[0].cells
    side = [line.cells[0] for line in lines]
    if has_header and not has_labels and not lines[0].comment:
        _check_corner(top, side[1:], "column", "add a column of labels to the left")
    if has_labels and not has_header:
        _check_corner(side, top[1:], "line", "add a line of labels above")
    first_line = top[1:] if has_labels else top
    first_column = side[1:] if has_header else side
    if not has_header:
        _check_not_numbering(first_line, len(first_column), "line")
    if not has_labels:
        _check_not_numbering(first_column, len(first_line), "column")


def _check_corner(names: list[str], cells: list[str], what: str, cure: str) -> None:
    """`names` run from the corner one way, and `cells` from beside it the other."""
    if len(names) > 2 and _may_be_labels(cells) and not are_alike(names):
        raise InputError(
            f"the corner {names[0][:40]!r} could name an action, or head the labels {', '.join(cells[:3])[:60]}. If "
            f"the first {what} holds labels, leave the corner empty; if it holds payoffs, {cure}."
        )


def _may_be_labels(cells: list[str]) -> bool:
    numbers = [number for number in map(as_number, cells) if number is not None]
    if len(cells) < 2 or len(set(numbers)) < len(cells):
        return False
    rises = {one < other for one, other in itertools.pairwise(numbers)}
    return len(rises) == 1 or min(numbers) >= 0


def are_alike(names: list[str]) -> bool:
    """Whether the names are of one kind, as V1, V2, V3, or A, B, C, or Left, Middle, Right."""
    folded = [name.casefold() for name in names]
    are_numbered = len({re.sub(r"\d+|(?<= )\w$", "#", name) for name in folded}) == 1
    are_letters = all(len(name) == 1 for name in folded) and "".join(folded) in string.ascii_lowercase
    return are_numbered or are_letters or any(family.issuperset(folded) for family in _FAMILIES)


def _check_not_numbering(cells: list[str], across: int, what: str) -> None:
    """pandas writes 0, 1, ... for labels that it was not given, and those look like payoffs."""
    if len(cells) > 1 and max(len(cells), across) > 2 and counts_from(0, cells):
        raise InputError(
            f"the first {what} counts 0, 1, ..., as pandas' labels do. If it holds labels, delete it; if payoffs, "
            "write its 0 as 0.0."
        )
