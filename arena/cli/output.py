"""Prints results. Nothing that is printed is read as markup."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from arena.errors import printable

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

WIDTH = 110  # of text, and in a pipe
HEADINGS = {"best_rank": "plausible ranks", "believed_payoff": "believed"}


def as_json(**parts: object) -> None:
    """One object. Tables become lists of rows."""

    def to_plain(value: Any) -> object:
        from arena.exports import records

        return records(value) if hasattr(value, "columns") else value.tolist()

    print(json.dumps(parts, default=to_plain, allow_nan=False))


def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000)


def heading(text: str) -> None:
    """A bold line after an empty one."""
    _console().print("\n" + printable(text), style="bold")


def say(sentences: Iterable[str], bullet: str = "") -> None:
    """A paragraph for each sentence."""
    width = min(WIDTH, _console().width) if sys.stdout.isatty() else 10**6
    indent = " " * len(bullet)
    for sentence in sentences:
        print(textwrap.fill(bullet + printable(sentence), width, subsequent_indent=indent, break_on_hyphens=False))


def grid(columns: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool] | None = None) -> None:
    """Rows of text in columns. In a narrow terminal it is the long texts that fold, never the numbers."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, show_header=any(columns))
    cells = [[printable(cell) for cell in row] for row in rows]
    for place, name in enumerate(columns):
        if numeric and numeric[place]:
            unbreakable = [*name.split(), *(row[place] for row in cells)]
            width = max(map(len, unbreakable), default=1)
            table.add_column(printable(name), justify="right", overflow="fold", width=width)
        else:
            table.add_column(printable(name), justify="left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    console = _console()
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def table(frame: "pd.DataFrame") -> None:
    """A DataFrame without its empty columns, and with each interval or range of ranks in one."""
    import pandas as pd

    from arena.exports import lean, shown

    frame = lean(frame)
    numeric = {
        name: pd.api.types.is_numeric_dtype(frame[name]) or name in ("frequencies", "equilibrium")
        for name in frame.columns
    }
    cells = shown(frame)
    for name in frame.columns:
        if name == "best_rank":
            best = cells[name]
            worst = cells.pop("worst_rank")
            cells[name] = best.where(best == worst, best + "–" + worst)
        elif name.endswith("low"):
            high = cells.pop(name.removesuffix("low") + "high")
            cells[name] = cells[name] + " to " + high
    headings = [_column_heading(name) for name in cells.columns]
    grid(headings, cells.to_numpy().tolist(), [numeric[name] for name in cells.columns])


def _column_heading(name: str) -> str:
    if name.endswith("low"):
        return "95% interval"
    return HEADINGS.get(name, name.replace("_", " "))
