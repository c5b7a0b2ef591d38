"""The ways in which a cell spells its payoffs."""

import math
import re
from collections.abc import Callable

from arena.core.payoff_checks import MAX_MAGNITUDE

Payoffs = tuple[float, ...]
Notation = Callable[[str], Payoffs | None]

LONGEST = 200
_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
# A table of numbers has too few letters to tell its code page, so the bytes of £ and ¥ may arrive as those of another.
_CURRENCIES = "$€" + "£ŁЈฃ" + "¥ĄҐฅ"
_SIGNS = str.maketrans("−–—‐‑－．⁄’", "------./'", _CURRENCIES)
_POINT_AND_COMMA = str.maketrans(".,", ",.")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*(?:\.\d*)?")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_SURELY_DECIMAL = re.compile(r"-0,\d+|-?\d+,\d{10,}")
_BRACKETED = re.compile(r"c?\((.*)\)|\[(.*)\]")


def with_point(cell: str) -> Payoffs | None:
    """One number, as in 1,234.5, -2e3, 5/2, 50%, $5 or the accountant's (5)."""
    number = float(cell) if _PLAIN.fullmatch(cell) else _parse_formatted(cell)
    return (number,) if abs(number) <= MAX_MAGNITUDE else None


def with_comma(cell: str) -> Payoffs | None:
    """One number, as in 1.234,5."""
    return None if cell.startswith("(") else with_point(cell.translate(_POINT_AND_COMMA))


def as_pair(cell: str) -> Payoffs | None:
    """Two numbers, as in (3, 0), [3 0], 3|0 or (2,5; 1)."""
    if len(cell) > LONGEST:
        return None
    cell = _NUMPY_SCALAR.sub(r"\1", cell)
    if inner := _BRACKETED.fullmatch(cell):
        cell = (inner[1] or inner[2] or "").strip()
    elif _SURELY_DECIMAL.fullmatch(cell):
        return None
    separator = next((mark for mark in (";", "|", ", ", ",") if mark in cell), None)
    parts = [part.strip() for part in cell.split(separator)]
    if len(parts) != 2 or re.match(r"0\d", parts[1]):  # 1,05 and 1,000 are single numbers
        return None
    first, second = (with_point(part.replace(",", ".")) for part in parts)
    if first is None or second is None or any(map(_GROUPED.fullmatch, parts)):
        return None
    return first + second


NOTATIONS: tuple[Notation, ...] = (with_point, as_pair, with_comma)


def is_payoff(cell: str) -> bool:
    """Whether some notation reads the cell."""
    return any(notation(cell) for notation in NOTATIONS)


def is_word(cell: str) -> bool:
    """Whether the cell holds something other than payoffs."""
    return bool(cell) and not is_payoff(cell)


def is_label(cell: str) -> bool:
    """Whether the cell may name an action. An x may, though it also marks a cell as empty."""
    return is_word(cell) and (cell in "xX" or not is_blank(cell))


def as_number(cell: str) -> float | None:
    """The cell's one number, with either decimal mark."""
    reading = with_point(cell) or with_comma(cell)
    return reading[0] if reading else None


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or says that it is."""
    return cell.casefold().translate(_SIGNS) in {"", "-", "--", "x", "na", "n/a", "#n/a", "<na>", "nan", "null"}


def _parse_formatted(cell: str) -> float:
    if len(cell) > LONGEST:
        return math.nan
    cell = re.sub(r"^([-+]) ", r"\1", cell.translate(_SIGNS).strip())
    if cell.startswith("(") and cell.endswith(")"):
        return -_parse_digits(cell[1:-1]) if re.fullmatch(r"\([\d.,]+\)", cell) else math.nan
    if cell.endswith("%"):
        return _parse_digits(cell[:-1]) / 100
    above, slash, below = cell.partition("/")
    if not slash:
        return _parse_digits(cell)
    denominator = _parse_digits(below)
    return _parse_digits(above) / denominator if denominator else math.nan


def _parse_digits(text: str) -> float:
    text = text.strip()
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text) if _PLAIN.fullmatch(text) else math.nan
