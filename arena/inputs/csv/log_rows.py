"""The rows of a log of matches, from a file or a DataFrame, and their columns as players and numbers."""

import contextlib
import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.core.numerics import Floats
from arena.errors import InputError
from arena.inputs.csv.log_columns import Header, read_header
from arena.inputs.csv.numbers import Notation, with_comma, with_point

DELIMITERS = ",;\t| "
TITLE_LINES = 30  # that may stand above the header
_RULE = re.compile(r":?-+:?|```\w*")  # Markdown's lines under a header and around code


@dataclass(frozen=True, eq=False)
class Log:
    """The `rows` of text under a header, and where each is: a line of a file, or a row of a DataFrame."""

    header: Header
    rows: list[list[str]]
    places: list[str]
    delimiter: str = ","

    def texts(self, column: int) -> list[str]:
        """A column in which no cell is empty."""
        texts = [row[column] if column < len(row) else "" for row in self.rows]
        if "" in texts:
            raise self.refuse(texts.index(""), column, "is empty; fill it in, or delete the row")
        return texts

    def has_numbers(self, column: int) -> bool:
        """Whether a column holds only numbers."""
        return all(with_point(text) or with_comma(text) for text in set(self.texts(column)))

    def numbers(self, column: int, counts: bool = False) -> Floats:
        """A column of numbers, with either a decimal point or a decimal comma. `counts` are whole, or halves."""
        texts = self.texts(column)
        notations = [with_point]
        if counts or self.delimiter == ";" or any("," in text for text in texts):
            notations.append(with_comma)
        readings = [_read_numbers(texts, notation, counts) for notation in notations]
        complete = [numbers for numbers in readings if not np.isnan(numbers).any()]
        if not complete:
            nearest = min(readings, key=lambda numbers: np.isnan(numbers).sum())
            row = int(np.isnan(nearest).argmax())
            wanted = "count" if counts else "number"
            raise self.refuse(row, column, f"is {texts[row]!r}; write a {wanted}, like the others")
        first = complete[0]
        last = complete[-1]
        if (first != last).any():
            row = int((first != last).argmax())
            raise self.refuse(row, column, f"could be {first[row]:g} or {last[row]:g}; write it without grouping")
        return first

    def refuse(self, row: int, column: int, reason: str) -> InputError:
        """The error for one cell."""
        return InputError(f"{self.places[row]}, the column {self.header.names[column]!r} {reason}.")


def _read_numbers(texts: list[str], notation: Notation, counts: bool) -> Floats:
    """NaN for each text that is no number, or no count."""
    readings = {text: notation(text) or (math.nan,) for text in set(texts)}
    numbers = np.array([readings[text][0] for text in texts])
    return np.where(numbers % 0.5 == 0, numbers, np.nan) if counts else numbers


def find_log_in_text(text: str) -> Log | None:
    """The log in a file's text, or None if it has no log's header."""
    text = unicodedata.normalize("NFC", text)
    for delimiter in DELIMITERS:
        top = []
        with contextlib.suppress(InputError):  # as the wrong delimiter may give
            top = [cells for _, cells in itertools.islice(_split_lines(text, delimiter), TITLE_LINES)]
        for place, names in enumerate(top):
            if _names_rows(names, top[place + 1 :]):
                break
            if header := read_header(names):
                return _gather(header, itertools.islice(_split_lines(text, delimiter), place + 1, None), delimiter)
    return None


def _names_rows(names: list[str], rows: list[list[str]]) -> bool:
    """Whether the rows are named as the columns are: a square table, even if its players are "winner" and "loser"."""
    firsts = [next(filter(None, cells)) for cells in rows if any(cells)]
    return len({*firsts} & {*names}) >= max(2, min(len(firsts), len(names) - 1))


def find_log_in_frame(frame: pd.DataFrame) -> Log | None:
    """The log in a DataFrame, or None if it has no log's columns."""
    if set(frame.index) == set(frame.columns):
        return None
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    header = read_header([str(name) for name in frame.columns])
    if header is None:
        return None
    rows = [[_format_cell(value) for value in row] for row in frame.astype(object).where(frame.notna(), "").to_numpy()]
    return Log(header, rows, [f"row {label}" for label in frame.index])


def _format_cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return " ".join(str(value).split())


def _split_lines(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be split ({error}); check its quotation marks.") from None


def _gather(header: Header, lines: Iterator[tuple[int, list[str]]], delimiter: str) -> Log:
    """The rows under a header, without empty lines, comments and repeats of the header."""
    rows = []
    places = []
    for number, cells in lines:
        filled = [cell for cell in cells if cell]
        if all(map(_RULE.fullmatch, filled)) or cells[0].startswith("# ") or tuple(cells) == header.names:
            continue
        if any(cells[len(header.names) :]):
            raise InputError(f"line {number} has more cells than the header; put a cell with a delimiter in quotes.")
        rows.append(cells)
        places.append(f"line {number}")
    return Log(header, rows, places, delimiter)
