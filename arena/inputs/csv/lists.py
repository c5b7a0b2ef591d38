"""Tells a list, which has a row for each outcome or match, from a grid, which has a row for each action."""

import math
import re
from dataclasses import dataclass

from arena.errors import InputError
from arena.inputs.csv import match_logs
from arena.inputs.csv.grid import Line
from arena.inputs.csv.numbers import is_label, is_payoff, is_word
from arena.inputs.csv.numeric_labels import are_alike

FORM = (
    "A list of outcomes has a column for each player's action and one for each player's payoff, under a header such "
    "as action1,action2,payoff1,payoff2."
)
MAX_COLUMNS = 41  # two for each of 20 players, and an index
_PAYOFF = re.compile(r"pay[- ]?off|profit|utilit|reward|earning|score|points|\b(u|pi|π)(_\w+| ?\d+)\b", re.I)
_INDEX = re.compile(r"|#|unnamed: 0|index|id|no\.?|outcome", re.I)


@dataclass(frozen=True)
class OutcomeList:
    """The rows under the header, and which of their columns hold each seat's actions and payoffs."""

    header: list[str]
    body: list[Line]
    action_columns: list[int]
    payoff_columns: list[int]


def find_list(lines: list[Line]) -> OutcomeList | None:
    """The list of outcomes, or None for a grid. A log of matches is refused, and so is what may be list or grid."""
    header, body = _split_header(lines)
    width = max(len(line.cells) for line in body)
    if len(body) < 2 or not 3 <= width <= MAX_COLUMNS or len(header) not in (0, width) or "" in header:
        return None
    body = [line.pad(width) for line in body]
    columns = [[line.cells[place] for line in body] for place in range(width)]
    named = [place for place, column in enumerate(columns) if _holds_names(column)]
    if _is_labelled_grid(header, columns, named):
        return None
    match_logs.check_not_log(header, columns)
    payoff_columns = _find_payoff_columns(header, named, width)
    if payoff_columns:
        action_columns = [place for place in range(width) if place not in payoff_columns]
        return OutcomeList(header, body, action_columns, _order_by_seat(header, action_columns, payoff_columns))
    if len(named) > 1 or any(map(_PAYOFF.search, header[1:])):
        raise InputError(f"the columns do not tell actions from payoffs. {FORM} {match_logs.ADVICE}")
    if _lists_all_combinations(columns) or _may_list_some_combinations(header, columns):
        raise InputError(
            f"the rows could be one player's actions, or a list of outcomes. {FORM} If they are actions, add labels "
            f"for the rows and the columns. {match_logs.ADVICE}"
        )
    return None


def _split_header(lines: list[Line]) -> tuple[list[str], list[Line]]:
    """The header, if there is one, and the other lines; both without a first column that numbers the rows."""
    header = lines[0].cells
    if len(lines) == 1 or any(map(is_payoff, header)):
        return [], lines
    body = lines[1:]
    index = [line.cells[0] for line in body]
    is_numbered = all(map(str.isdecimal, index)) and len(set(index)) == len(index)
    rest = [line.drop_left(1) for line in body]
    if is_numbered and all(len(line.cells) == len(header) for line in rest):  # R leaves the index unnamed
        return header, rest
    if is_numbered and _INDEX.fullmatch(header[0]):
        is_list = any(map(_PAYOFF.search, header)) or match_logs.is_log_header(header)
        if is_list or sum(map(is_word, rest[0].cells)) > 1:
            return header[1:], rest
    return header, body


def _holds_names(column: list[str]) -> bool:
    """Whether most cells are words. A few words among numbers are mistakes, which the check of the cells names."""
    return 2 * sum(map(is_label, column)) > len(column)


def _is_labelled_grid(header: list[str], columns: list[list[str]], named: list[int]) -> bool:
    """Whether a label begins each row, and payoffs follow it."""
    if 0 not in named or 1 in named:
        return False
    if not _has_repeats(columns[0]):
        return len(named) == 1 or not match_logs.is_log_header(header)
    return len(named) == 1 and not any(map(_PAYOFF.search, header[1:])) and not _lists_all_combinations(columns)


def _has_repeats(column: list[str]) -> bool:
    return len(set(column)) < len(column)


def _find_payoff_columns(header: list[str], named: list[int], width: int) -> list[int]:
    """The columns of payoffs, if the header or the cells tell them: one for each seat, or one for two seats."""
    seats = (width + 1) // 2
    if width % 2 and width != 3:
        return []
    by_header = [place for place, name in enumerate(header) if _PAYOFF.search(name) and place not in named]
    if len(by_header) == width - seats and by_header != [0]:  # a lone "Payoff" there is a corner
        return by_header
    if len(named) == seats:
        return [place for place in range(width) if place not in named]
    if _names_each_seat_twice(header) and all(place < seats for place in named):
        return list(range(seats, width))
    return []


def _names_each_seat_twice(header: list[str]) -> bool:
    """Whether the header is like q1,q2,gain1,gain2 or Ann,Bo,Ann's,Bo's."""
    if not header or len(header) % 2:
        return False
    seats = len(header) // 2
    return _match_seats(header[:seats], header[seats:]) is not None


def _order_by_seat(header: list[str], action_columns: list[int], payoff_columns: list[int]) -> list[int]:
    """The columns of payoffs in the order of the columns of actions, where their names tell it."""
    if not header:
        return payoff_columns
    order = _match_seats([header[place] for place in action_columns], [header[place] for place in payoff_columns])
    return [payoff_columns[place] for place in order] if order else payoff_columns


def _match_seats(actions: list[str], payoffs: list[str]) -> list[int] | None:
    """For each heading of actions, the one heading of payoffs that shares a word or number with it alone."""
    order = []
    for own in _own_words(actions):
        matches = [place for place, words in enumerate(_own_words(payoffs)) if words & own]
        if len(matches) != 1:
            return None
        order += matches
    return order if len(set(order)) == len(actions) else None


def _own_words(names: list[str]) -> list[set[str]]:
    """The words and numbers of each name, without those that all the names have."""
    words = [set(re.findall(r"[a-z]+|[A-Z][a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+|\d+", name)) for name in names]
    words = [{word.casefold() for word in own} for own in words]
    common = set.intersection(*words)
    return [own - common for own in words]


def _lists_all_combinations(columns: list[list[str]]) -> bool:
    """Whether the first half of the columns has each combination of their values just once."""
    leading = columns[: (len(columns) + 1) // 2]
    sizes = [len(set(column)) for column in leading]
    combinations = set(zip(*leading, strict=True))
    return min(sizes) > 1 and math.prod(sizes) == len(combinations) == len(columns[0])


def _may_list_some_combinations(header: list[str], columns: list[list[str]]) -> bool:
    """Whether the first two columns could be actions or players, under headings that are not plainly actions."""
    if not header or are_alike(header):
        return False
    return all(_has_repeats(column) and not any(cell.startswith("-") for cell in column) for column in columns[:2])
