"""Tables as CSV, JSON, Markdown and LaTeX. In each, users' text stays text."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from arena.errors import InputError, printable

_LATEX = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """The rows as plain data, with None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def lean(table: pd.DataFrame) -> pd.DataFrame:
    """A table without the columns that say nothing: empty ones, and a game or role that never changes."""
    constant = [name for name in ("game", "role") if name in table and table[name].nunique() == 1]
    nobody = ["opponent"] * ("opponent" in table and not table.opponent.str.len().any())
    return table.drop(columns=constant + nobody).dropna(axis=1, how="all")


def shown(table: pd.DataFrame, digits: int = 4) -> pd.DataFrame:
    """The cells as people read them. A column of fractions has one number of decimals, and so its points align."""
    return pd.DataFrame({place: _shown(table.iloc[:, place], digits) for place in range(table.shape[1])}).set_axis(
        table.columns, axis=1
    )


def _shown(column: "pd.Series[Any]", digits: int) -> "pd.Series[str]":
    form = ""
    if pd.api.types.is_float_dtype(column):
        size, spread = column.abs().max(), column.max() - column.min()
        size = min(size, 100 * spread) if spread > 1e-9 * size else size  # so that close numbers can be told apart
        power = int(f"{size:e}".partition("e")[2] or 0)
        form = f"z.{max(0, digits - 1 - power - (power < 0))}f" if -5 < power < 9 else f"z.{digits}g"
    return column.astype(object).map(lambda cell: "" if pd.isna(cell) else printable(format(cell, form)))


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """A table whose rows are named, such as `head_to_head`, with those names as a column."""
    return (
        table
        if table.index.names == [None] and table.index.dtype.kind == "i"
        else table.reset_index(allow_duplicates=True)
    )


def _with_text(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    table = table.rename(columns=lambda name: escape(str(name)))
    for place, kind in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            column = table.iloc[:, place]
            changes = {text: escape(text) for text in column.unique() if isinstance(text, str) and escape(text) != text}
            table.isetitem(place, column.replace(changes) if changes else column)  # type: ignore[arg-type]
    return table


def _csv(table: pd.DataFrame, path: Path) -> None:
    # A spreadsheet takes an apostrophe to mean text, and needs the byte order mark to read other scripts.
    table = _with_text(table, lambda text: re.sub(r"^(?=\s*[=+@-]|[\t\r])(?!-?[\d.]+$)", "'", text))
    texts = [
        *table.columns,
        *(text for _, column in table.select_dtypes(exclude="number").items() for text in column.unique()),
    ]
    table.to_csv(path, index=False, encoding="utf-8" if "".join(map(str, texts)).isascii() else "utf-8-sig")


def _json(table: pd.DataFrame, path: Path) -> None:
    path.write_text(json.dumps(records(table), indent=1) + "\n", "utf-8")


def markdown(table: pd.DataFrame) -> str:
    """A table in GitHub's Markdown."""
    table = _flat(table)
    rows = _cells(table, lambda text: re.sub(r"([\\`*\[\]<>|&$~]|\b_|_\b)", r"\\\1", text))
    rows.insert(1, ["--:" if pd.api.types.is_numeric_dtype(kind) else ":--" for kind in table.dtypes])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs no package."""
    table = _flat(table)

    def escape(found: re.Match[str]) -> str:
        commands = _LATEX | {"|": "textbar"}
        return (
            f"\\{commands[found[0]]}{{}}"
            if found[0] in commands
            else f"{{{found[0]}}}"
            if found[0] in "[*"
            else f"\\{found[0]}"
        )

    head, *body = (
        " & ".join(row) + r" \\" for row in _cells(table, lambda text: re.sub(r"[\\~^<>|&%$#_{}\[*]", escape, text))
    )
    alignment = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", head, r"\hline", *body, r"\end{tabular}", ""])


def _cells(table: pd.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [list(map(str, table.columns)), *shown(table).to_numpy().tolist()]
    return [[escape(" ".join(cell.splitlines())) for cell in row] for row in rows]


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".csv": _csv,
    ".json": _json,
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
        write(_flat(table), draft)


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
