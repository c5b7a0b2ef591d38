"""Leaderboards for tables and logs that come from elsewhere."""

import collections
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.errors import InputError, printable
from arena.inputs.csv.decoding import read_text
from arena.inputs.csv.log_columns import USUAL_COLUMNS
from arena.inputs.csv.log_rows import find_log_in_frame, find_log_in_text
from arena.ratings import methods
from arena.ratings.logs import read_log
from arena.ratings.pairs import boards_of
from arena.ratings.ranking import Ranking, join_tables
from arena.ratings.square_tables import Cells, Reading, read_square_table
from arena.specs.parameters import validate

MAX_PLAYERS = 5_000


@dataclass(frozen=True, eq=False)
class Rated:
    """A ranking for each group of players, and a sentence on how their results were taken."""

    rankings: list[Ranking]
    note: str

    @property
    def table(self) -> pd.DataFrame:
        """The leaderboard."""
        table = join_tables(ranking.table for ranking in self.rankings)
        table.attrs["cells"] = self.note
        return table


def rate(table: object, by: str = "payoff", *, cells: Cells | None = None, **parameters: object) -> pd.DataFrame:
    """A leaderboard from a square table of each row's results against each column, or from a log of matches.

    `table` is a DataFrame, an array or the path of a CSV file; `by` and `parameters` are as in `Results.leaderboard`.
    `cells` says what the numbers are: "payoffs", "win_rates", "percent", "wins" (counts) or "margins". By default they
    must tell, and `attrs["cells"]` of the leaderboard says how they were taken. Only logs and counts of wins tell
    their own uncertainty; otherwise the intervals are NaN.
    """
    return rank_results(table, by, cells, parameters).table


def rank_results(table: object, by: str, cells: str | None, parameters: Mapping[str, object]) -> Rated:
    """See `rate`."""
    method, checked = methods.choose_method(by, parameters)
    kind: Cells | None = validate("cells", cells, Cells | None)
    if isinstance(table, str | os.PathLike):
        name = Path(table).name
        reading = _read_file(Path(table), kind)
    else:
        name = "table"
        reading = _read_frame(table, kind)
    if len(reading.pairs.players) > MAX_PLAYERS:
        raise InputError(f"{name} has {len(reading.pairs.players):,} players; the limit is {MAX_PLAYERS:,}.")
    if method.quantity not in reading.pairs.means:
        raise InputError(f"A table of payoffs does not tell {method.quantity}; it ranks tournaments only.")
    if reading.doubt and method.quantity == "win_margin":
        raise InputError(
            f"The cells of {name} may be payoffs or {reading.doubt}, and {method.name} depends on which. "
            'Say it with --cells (in Python, cells="..."): payoffs, win_rates, percent or wins.'
        )
    rankings = [Ranking(board, method, checked) for board in boards_of(reading.pairs, name)]
    return Rated(rankings, reading.note)


def _read_file(path: Path, cells: Cells | None) -> Reading:
    from arena.inputs.csv.reader import read_table

    text = read_text(path)
    try:
        if log := find_log_in_text(text):
            return read_log(log, cells)
    except InputError as error:
        raise InputError(printable(f"In {path}, {error}")) from None
    try:
        table = read_table(path, empty_diagonal=True)
    except InputError as error:
        raise InputError(f"{error} Or is it a log of matches? {USUAL_COLUMNS}") from None
    if table.cells.ndim > 2:
        raise InputError(f"{path} has a pair in each cell; a table to rate holds only the row player's payoff.")
    return _read_labelled(pd.DataFrame(table.cells, table.rows, table.columns), path.name, cells)


def _read_frame(table: Any, cells: Cells | None) -> Reading:
    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise InputError(f"The table must be a square table of payoffs: {error}") from None
    try:
        if log := find_log_in_frame(frame):
            return read_log(log, cells)
    except InputError as error:
        raise InputError(f"In the log, {error}") from None
    return _read_labelled(frame, "table", cells)


def _read_labelled(frame: pd.DataFrame, name: str, cells: Cells | None) -> Reading:
    if frame.shape[0] != frame.shape[1] or not 0 < len(frame) <= MAX_PLAYERS:
        raise InputError(
            f"{name} has {frame.shape[0]} rows and {frame.shape[1]} columns, but needs one of each for every player "
            f"(at most {MAX_PLAYERS:,}). Players' names belong in the index: pd.read_csv(file, index_col=0). "
            + USUAL_COLUMNS
        )
    players, order = _match_labels(frame)
    ordered = frame.iloc[:, order]
    numbers = ordered.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    met = ordered.notna().to_numpy()
    wrong = (met & ~np.isfinite(numbers)) | (met.T & ~met)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            f"{players[row]} against {players[column]} must be a number, not {ordered.iat[row, column]!r}."
        )
    opponents = met.sum(axis=1) - met.diagonal() if len(met) > 1 else met.sum(axis=1)
    if not opponents.all():
        raise InputError(f"{players[opponents.argmin()]} has no payoff against another player; add one, or drop it.")
    by_name = np.argsort(players)
    return read_square_table(numbers[np.ix_(by_name, by_name)], tuple(sorted(players)), cells)


def _match_labels(frame: pd.DataFrame) -> tuple[list[str], list[int]]:
    """The rows' players, and the column of each."""
    numbered = list(map(str, range(len(frame))))
    rows, columns = ([str(label).strip() for label in axis] for axis in frame.axes)
    if set(rows) != set(columns):  # a side without labels takes the other's
        if rows == numbered:
            rows = columns
        elif columns == numbered:
            columns = rows
    for label, count in collections.Counter(rows).items():
        if count > 1:
            raise InputError(f"Two rows are named {label!r}; give each player its own name.")
    spell = str if set(rows) == set(columns) else str.casefold
    unused = {spell(label): column for column, label in enumerate(columns)}
    order = []
    for label in rows:
        if spell(label) not in unused:
            raise InputError(f"The row {label!r} has no column; both must name the same players.")
        order.append(unused.pop(spell(label)))
    return rows, order
