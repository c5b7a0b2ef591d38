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
INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f]|\x1b\[[\d;]*m")  # the last, a terminal's colours
_CLOSING = re.compile(r"[])]")
_RULE = re.compile(r"-{3,}|:-+:?|-+:|```\w*")  # Markdown's lines under a header and around code


class Line(NamedTuple):
    """A line that is not empty, without the empty cells at its end."""

    number: int
    cells: list[str]
    comment: bool = False

    def pad(self, width: int) -> "Line":
        """The line, with empty cells added up to that width."""
        return self._replace(cells=self.cells + [""] * (width - len(self.cells)))

    def drop_left(self, count: int) -> "Line":
        """The line without its first cells."""
        return self._replace(cells=self.cells[count:])


def split(text: str, max_rows: int = MAX_ACTIONS) -> tuple[list[Line], str]:
    """The lines, and the delimiter that was found between their cells."""
    text = INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    text = text.replace("\x1a", "")  # DOS's end-of-file mark
    text = re.sub(r"\r\n?", "\n", text)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"there are more lines than the limit of {MAX_LINES:,}.")
    hint = re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text)  # Excel's own
    if hint:
        text = text[hint.end() :]
    delimiter = hint[1] if hint and hint[1] in DELIMITERS else _guess_delimiter(text)
    lines = []
    for line in _split_lines(text, delimiter):
        lines.append(line)
        if len(lines) > max_rows + MARGIN:
            raise InputError(f"line {line.number} takes the table past the limit of {max_rows:,} rows.")
        if len(line.cells) > MAX_ACTIONS + MARGIN:
            raise InputError(f"line {line.number} takes the table past the limit of {MAX_ACTIONS:,} columns.")
    return lines, delimiter


def _guess_delimiter(text: str) -> str:
    return max(DELIMITERS, key=lambda delimiter: _score_delimiter(text, delimiter))


def _score_delimiter(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first lines the delimiter splits into payoffs of one notation, and how many it splits at all."""
    clean = 0
    divided = 0
    try:
        for line in itertools.islice(_split_lines(text[:_SAMPLE], delimiter), MARGIN):
            if len(line.cells) > 1 and not line.comment:
                cells = [cell for cell in line.cells[:20] if not is_blank(cell)]
                cells = list(itertools.dropwhile(is_word, cells))  # the labels
                if cells and any(all(map(notation, cells)) for notation in NOTATIONS):
                    clean += 1
                if delimiter != " ":  # any title has spaces
                    divided += 1
    except InputError:
        return -1, 0
    return clean, divided


def _split_lines(text: str, delimiter: str) -> Iterator[Line]:
    comments = set()

    def strip_comment_marks() -> Iterator[str]:
        for number, line in enumerate(io.StringIO(text), 1):
            if line.startswith("# "):
                comments.add(number)
                line = line[2:].replace('"', "")
            yield line.lstrip() if delimiter == " " else line

    reader = csv.reader(strip_comment_marks(), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if len(cells) <= 2 * (MAX_ACTIONS + MARGIN):  # or else it is refused as it stands
                cells = [" ".join(cell.split()) for cell in _rejoin_pairs(cells, delimiter)]
            if not all(_RULE.fullmatch(cell) for cell in cells if cell):
                yield Line(number, cells, number in comments)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number} cannot be split into cells ({error}); check its quotation marks.") from None


def _rejoin_pairs(cells: list[str], delimiter: str) -> list[str]:
    """The cells, with each pair in brackets whole again where the delimiter had cut it."""
    whole: list[str] = []
    for cell in cells:
        is_open = whole and whole[-1].startswith(("(", "[")) and not _CLOSING.search(whole[-1])
        if is_open and _CLOSING.search(cell):
            whole[-1] += f"{delimiter} {cell}"
        else:
            whole.append(cell)
    return whole
