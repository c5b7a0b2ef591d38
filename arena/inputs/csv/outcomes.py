"""Arranges a list with a row for each outcome as a table of payoffs."""

import itertools
import math
import re

from arena.core.numerics import Floats
from arena.errors import InputError
from arena.inputs.csv.cells import read_cells
from arena.inputs.csv.headers import Layout
from arena.inputs.csv.lists import OutcomeList
from arena.inputs.csv.match_logs import ADVICE
from arena.inputs.csv.numbers import as_number

Names = tuple[str, ...]

_COST = re.compile(r"cost|loss|years|sentence", re.I)


def read_outcomes(listing: OutcomeList, delimiter: str) -> tuple[Floats, list[Names]]:
    """The payoffs as `[actions..., seat]`, and each seat's actions. One number a row gives no last axis."""
    by_seat = [_read_actions(listing, column) for column in listing.action_columns]
    actions = [_order_actions(column_cells) for column_cells in by_seat]
    row_of = _index_rows(listing, list(zip(*by_seat, strict=True)))
    _check_complete(row_of, actions)
    payoffs = _read_payoffs(listing, delimiter)
    arranged = payoffs[[row_of[outcome] for outcome in itertools.product(*actions)]]
    shape = [len(names) for names in actions]
    return arranged.reshape(*shape, *payoffs.shape[1:]), actions


def _read_actions(listing: OutcomeList, column: int) -> list[str]:
    """One seat's action in each row. A number that is spelt in two ways, as 1 and 1.0, keeps its first spelling."""
    for line in listing.body:
        if not line.cells[column]:
            raise InputError(f"line {line.number} has no action in column {_name_column(listing, column)}; write one.")
    cells = [line.cells[column] for line in listing.body]
    first_spelling: dict[float | str, str] = {}
    spelling = {}
    for cell in dict.fromkeys(cells):
        number = as_number(cell)
        spelling[cell] = first_spelling.setdefault(cell if number is None else number, cell)
    return [spelling[cell] for cell in cells]


def _order_actions(column_cells: list[str]) -> Names:
    """Numbers ascend, and names come as they first appear."""
    names = tuple(dict.fromkeys(column_cells))
    if any(as_number(name) is None for name in names):
        return names
    return tuple(sorted(names, key=lambda name: as_number(name) or 0))


def _index_rows(listing: OutcomeList, outcomes: list[Names]) -> dict[Names, int]:
    row_of: dict[Names, int] = {}
    for row, outcome in enumerate(outcomes):
        if outcome in row_of:
            earlier = listing.body[row_of[outcome]].number
            raise InputError(
                f"line {listing.body[row].number} repeats the outcome {_describe(outcome)} of line {earlier}; give "
                f"each outcome one row. {ADVICE}"
            )
        row_of[outcome] = row
    return row_of


def _check_complete(row_of: dict[Names, int], actions: list[Names]) -> None:
    needed = math.prod(map(len, actions))
    if len(row_of) < needed:
        missing = next(outcome for outcome in itertools.product(*actions) if outcome not in row_of)
        raise InputError(
            f"the outcome {_describe(missing)} is missing: there are rows for {len(row_of):,} of the {needed:,} "
            f"combinations of actions. Add the others, or mend an action's spelling. {ADVICE}"
        )
    if min(map(len, actions)) == 1:
        raise InputError(
            "a column of actions has the same one in every row. List two or more for each player or, if the column "
            "only names a player, delete it."
        )


def _read_payoffs(listing: OutcomeList, delimiter: str) -> Floats:
    """For each row, its one number or a payoff for each seat."""
    columns = listing.payoff_columns
    body = [line._replace(cells=[line.cells[column] for column in columns]) for line in listing.body]
    names = tuple(_name_column(listing, column) for column in columns)
    cells = read_cells(Layout(body, None, names), delimiter, may_hold_pairs=len(columns) == 1)
    if all(map(_COST.search, names)) and cells.min() >= 0:
        raise InputError(
            f"the column {names[0][:40]!r} seems to hold costs, but players seek high payoffs. Write costs as negative "
            "numbers or, if more is better, call the columns payoffs."
        )
    return cells[:, 0] if len(columns) == 1 else cells


def _name_column(listing: OutcomeList, column: int) -> str:
    return listing.header[column] if listing.header else str(column + 1)


def _describe(outcome: Names) -> str:
    return f"({', '.join(name[:40] for name in outcome)})"
