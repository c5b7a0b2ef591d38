"""Prints results. Nothing that is printed is read as markup."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import printable

if TYPE_CHECKING:
    import pandas as pd

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
WIDTH = 110  # of text, and in a pipe


def as_json(**parts: Any) -> None:
    """One object. Tables become lists of rows."""

    def plain(value: Any) -> Any:
        from arena.exports import records

        return records(value) if hasattr(value, "columns") else value.tolist()

    print(json.dumps(parts, default=plain, allow_nan=False))


def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000)


def heading(text: str) -> None:
    """A bold line after an empty one."""
    _console().print("\n" + printable(text), style="bold")


def say(sentences: Iterable[str], bullet: str = "") -> None:
    """A paragraph for each sentence."""
    width = min(WIDTH, _console().width) if sys.stdout.isatty() else 10**6
    for sentence in sentences:
        print(
            textwrap.fill(
                bullet + printable(sentence), width, subsequent_indent=" " * len(bullet), break_on_hyphens=False
            )
        )


def grid(columns: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool] | None = None) -> None:
    """Rows of text in columns. In a narrow terminal it is the long texts that fold, never the numbers."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, show_header=any(columns))
    cells = [[printable(cell) for cell in row] for row in rows]
    for place, name in enumerate(columns):
        is_number = bool(numeric and numeric[place])
        width = max([*map(len, name.split()), *(len(row[place]) for row in cells)], default=1) if is_number else None
        table.add_column(printable(name), justify="right" if is_number else "left", overflow="fold", width=width)
    for row in cells:
        table.add_row(*row)
    with (console := _console()).capture() as captured:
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
    for low in [name for name in frame.columns if name.endswith("low") or name == "best_rank"]:
        if low == "best_rank":
            best, worst = cells.best_rank, cells.pop("worst_rank")
            cells[low] = best.where(best == worst, best + "–" + worst)
        else:
            cells[low] = cells[low] + " to " + cells.pop(low.removesuffix("low") + "high")
    names = {"best_rank": "plausible ranks", "believed_payoff": "believed"}
    columns = [
        "95% interval" if name.endswith("low") else names.get(name, name.replace("_", " ")) for name in cells.columns
    ]
    grid(columns, cells.to_numpy().tolist(), [numeric[name] for name in cells.columns])
