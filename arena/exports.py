"""Tables as CSV, JSON, Markdown and LaTeX. In each, users' text stays text."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from arena.errors import InputError, printable

_LATEX_ESCAPES = str.maketrans(
    {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row, these two would belong to the line break before them
        "*": "{*}",
        **{character: "\\" + character for character in "&%$#_{}"},
    }
)


def records(table: pd.DataFrame) -> list[dict[Hashable, object]]:
    """The rows as plain data, with None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def lean(table: pd.DataFrame) -> pd.DataFrame:
    """A table without the columns that say nothing: empty ones, and a game or role that never changes."""
    needless = [name for name in ("game", "role") if name in table and table[name].nunique() == 1]
    if "opponent" in table and not table.opponent.str.len().any():
        needless.append("opponent")
    return table.drop(columns=needless).dropna(axis=1, how="all")


def shown(table: pd.DataFrame, digits: int = 4) -> pd.DataFrame:
    """The cells as people read them. A column of fractions has one number of decimals, and so its points align."""
    by_place = {place: _format_column(table.iloc[:, place], digits) for place in range(table.shape[1])}
    return pd.DataFrame(by_place).set_axis(table.columns, axis=1)


def _format_column(column: "pd.Series[Any]", digits: int) -> "pd.Series[str]":
    format_spec = _float_format(column, digits) if pd.api.types.is_float_dtype(column) else ""
    return column.astype(object).map(lambda cell: "" if pd.isna(cell) else printable(format(cell, format_spec)))


def _float_format(column: "pd.Series[float]", digits: int) -> str:
    size = column.abs().max()
    spread = column.max() - column.min()
    if spread > 1e-9 * size:
        size = min(size, 100 * spread)  # so that close numbers can be told apart
    exponent = int(f"{size:e}".partition("e")[2] or 0)  # NaN and infinity have none
    if not -5 < exponent < 9:
        return f"z.{digits}g"
    decimals = digits - 1 - exponent
    if exponent < 0:
        decimals -= 1  # the 0 before the point counts as a digit
    return f"z.{max(0, decimals)}f"


def _flatten(table: pd.DataFrame) -> pd.DataFrame:
    """A table whose rows are named, such as `head_to_head`, with those names as a column."""
    if table.index.names == [None] and table.index.dtype.kind == "i":
        return table
    return table.reset_index(allow_duplicates=True)


def _escape_texts(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    table = table.rename(columns=lambda name: escape(str(name)))
    for place, kind in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            column = table.iloc[:, place]
            changes = {text: escape(text) for text in column.unique() if isinstance(text, str) and escape(text) != text}
            table.isetitem(place, column.replace(changes) if changes else column)  # type: ignore[arg-type]
    return table


def _escape_csv(text: str) -> str:
    """An apostrophe tells a spreadsheet that what looks like a formula is text."""
    return re.sub(r"^(?=\s*[=+@-]|[\t\r])(?!-?[\d.]+$)", "'", text)


def _escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&$~]|\b_|_\b)", r"\\\1", text)


def _escape_latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    table = _escape_texts(table, _escape_csv)
    texts = list(table.columns)
    for _, column in table.select_dtypes(exclude="number").items():
        texts.extend(column.unique())
    is_ascii = all(str(text).isascii() for text in texts)
    # A spreadsheet needs the byte order mark to read other scripts.
    table.to_csv(path, index=False, encoding="utf-8" if is_ascii else "utf-8-sig")


def _write_json(table: pd.DataFrame, path: Path) -> None:
    path.write_text(json.dumps(records(table), indent=1) + "\n", "utf-8")


def markdown(table: pd.DataFrame) -> str:
    """A table in GitHub's Markdown."""
    table = _flatten(table)
    rows = _cells(table, _escape_markdown)
    rows.insert(1, ["--:" if pd.api.types.is_numeric_dtype(kind) else ":--" for kind in table.dtypes])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs no package."""
    table = _flatten(table)
    head, *body = [" & ".join(row) + r" \\" for row in _cells(table, _escape_latex)]
    alignment = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", head, r"\hline", *body, r"\end{tabular}", ""])


def _cells(table: pd.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [list(map(str, table.columns)), *shown(table).to_numpy().tolist()]
    return [[escape(" ".join(cell.splitlines())) for cell in row] for row in rows]


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".md": lambda table, path: path.write_text(markdown(table), "utf-8"),
    ".tex": lambda table, path: path.write_text(latex(table), "utf-8"),
}


def writer_for(path: Path) -> Callable[[pd.DataFrame, Path], object]:
    """The writer that a file's suffix asks for."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot export to {path}: its name must end in {', '.join(WRITERS)}.")
    return WRITERS[path.suffix.lower()]


def export(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write any table as CSV, JSON, Markdown or LaTeX, by the suffix of `path`: .csv, .json, .md or .tex."""
    write = writer_for(Path(path))
    with replacing(Path(path)) as draft:
        write(_flatten(table), draft)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
