"""Where a study puts its figures and tables."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import arena

HERE = Path(__file__).parent


def save(figure: Figure, name: str) -> None:
    """Write `figures/NAME.png`."""
    figure.savefig(HERE / "figures" / f"{name}.png", metadata={"Software": None})


def fill(page: str, **tables: pd.DataFrame) -> None:
    """Put each table between the marks `<!-- name -->` and `<!-- end -->` in a study's page."""
    path = HERE / f"{page}.md"
    text = path.read_text("utf-8")
    for name, table in tables.items():
        before, after = re.split(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", text, maxsplit=1, flags=re.DOTALL)
        text = before + arena.markdown(table) + after
    path.write_text(text, "utf-8")


def estimates(table: pd.DataFrame, quantity: str, digits: int = 3) -> "pd.Series[str]":
    """A column of means, each with half the width of its 95% interval, or with its ends where it is lopsided."""
    form = f"{{:z,.{digits}f}}".format
    mean, low, high = (table[f"{quantity}{end}"] for end in ("", "_low", "_high"))
    reach = (high - low) / 2
    off_centre = (low + reach - mean).abs()
    is_lopsided = (off_centre > reach / 4) & (off_centre > 10**-digits)
    ends = " (" + low.map(form) + " to " + high.map(form) + ")"
    return mean.map(form) + ends.where(is_lopsided, " ± " + reach.map(form))


def grid(table: pd.DataFrame, rows: str, columns: str, quantity: str, digits: int = 3) -> pd.DataFrame:
    """The `estimates` by two of the table's columns, in the table's order."""
    cells = table.assign(cell=estimates(table, quantity, digits)).pivot(index=rows, columns=columns, values="cell")
    return cells.reindex(index=table[rows].unique(), columns=table[columns].unique()).reset_index()


def among(table: pd.DataFrame, **wanted: Iterable[object]) -> pd.DataFrame:
    """The rows that have these values in these columns, in the order given."""
    return pd.MultiIndex.from_product([*map(list, wanted.values())], names=[*wanted]).to_frame(index=False).merge(table)
