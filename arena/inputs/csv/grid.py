"""Splits text into lines of cells."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from arena.core.payoff_checks import MAX_ACTIONS
from arena.errors import InputError
from arena.inputs.csv.numbers import NOTATIONS, is_blank, is_word

DELIMITERS = "\t;|, "  # the rarer within a cell, the earlier
MARGIN = 100  # room for titles, labels and notes
MAX_LINES = 2_000_000  # empty ones too; a spreadsheet may write all that it has
_SAMPLE = 300_000  # two of the longest lines
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\x1a]|\x1b\[[\d;]*m")  # the last, a terminal's colours
_RULE = re.compile(r"-{3,}|:-+:?|-+:|```\w*")  # Markdown's lines under a header and around code


class Line(NamedTuple):
    """A line that is not empty, without the empty cells at its end."""

    number: int
    cells: list[str]
    comment: bool = False


def split(text: str, max_rows: int = MAX_ACTIONS) -> tuple[list[Line], str]:
    """The lines, and the delimiter that was found between their cells."""
    text = re.sub(r"\r\n?", "\n", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    if text.count("\n") > MAX_LINES:
        raise InputError(f"there are more lines than the limit of {MAX_LINES:,}.")
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text):  # Excel's own
        text = text[hint.end() :]
    delimiter = hint[1] if hint and hint[1] in DELIMITERS else max(DELIMITERS, key=lambda mark: _fit(text, mark))
    lines = []
    for line in _lines(text, delimiter):
        lines.append(line)
        if len(lines) > max_rows + MARGIN:
            raise InputError(f"line {line.number} takes the table past the limit of {max_rows:,} rows.")
        if len(line.cells) > MAX_ACTIONS + MARGIN:
            raise InputError(f"line {line.number} takes the table past the limit of {MAX_ACTIONS:,} columns.")
    return lines, delimiter


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first lines the delimiter splits into payoffs of one notation, and how many it splits at all."""
    clean = divided = 0
    try:
        for line in itertools.islice(_lines(text[:_SAMPLE], delimiter), MARGIN):
            if len(line.cells) > 1 and not line.comment:
                cells = [cell for cell in line.cells[:20] if not is_blank(cell)]
                cells = list(itertools.dropwhile(is_word, cells))  # the labels
                clean += bool(cells) and any(all(map(notation, cells)) for notation in NOTATIONS)
                divided += delimiter != " "  # any title has spaces
    except InputError:
        return -1, 0
    return clean, divided


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    comments = set()

    def uncommented() -> Iterator[str]:
        for number, line in enumerate(io.StringIO(text), 1):
            if line.startswith("# "):
                comments.add(number)
                line = line[2:].replace('"', "")
            yield line.lstrip() if delimiter == " " else line

    reader, number = csv.reader(uncommented(), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if len(cells) <= 2 * (MAX_ACTIONS + MARGIN):  # or else it is refused as it stands
                cells = [" ".join(cell.split()) for cell in _rejoined(cells, delimiter)]
            if not all(_RULE.fullmatch(cell) for cell in cells if cell):
                yield Line(number, cells, number in comments)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number} cannot be split into cells ({error}); check its quotation marks.") from None


def _rejoined(cells: list[str], delimiter: str) -> list[str]:
    """The cells, with each pair in brackets whole again where the delimiter had cut it."""
    whole: list[str] = []
    for cell in cells:
        if (
            whole
            and whole[-1].startswith(("(", "["))
            and not re.search(r"[])]", whole[-1])
            and re.search(r"[])]", cell)
        ):
            whole[-1] += f"{delimiter} {cell}"
        else:
            whole.append(cell)
    return whole
