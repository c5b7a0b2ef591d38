"""Charts of any tidy table."""

from collections.abc import Collection, Hashable, Iterable, Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.core.numerics import Floats
from arena.errors import InputError, unknown
from arena.figures.style import COLOURS, DASHES, FAINT, INK, MARKERS, add_legend, format_label, panels

MAX_PANELS = 12
MAX_FAINT_LINES = 60
MAX_LABELS = 50  # along a side of a heatmap
GUIDE_DASHES = ("--", ":", "-.")


class NothingToDraw(InputError):
    """A figure's table is empty, as when every repetition ended before the first point of a curve."""


def lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    hue: str | None = None,
    panel: str | None = None,
    *,
    guides: Mapping[str, str] | None = None,
    log: str = "",
    xlabel: str | None = None,
    ylabel: str | None = None,
    share_y: bool = True,
) -> Figure:
    """A line for each `hue` in each `panel`, with a band where the table has `y`_low and `y`_high.

    The first eight hues are named, and the next are grey. `guides` maps a name to a column that is drawn as a
    theoretical line. `log` holds the axes that are logarithmic: "x", "y" or "xy".
    """
    guides = guides or {}
    _check_table(table, [x, y, hue, panel, *guides.values()])
    parts = _split(table, panel)[:MAX_PANELS]
    hues = table[hue].unique().tolist() if hue else []
    height = 3.6 if len(parts) == 1 else 3.0
    columns = 2 if len(parts) in (2, 4) else 3
    line_handles: dict[str, Artist] = {}
    guide_handles: dict[str, Artist] = {}
    with panels(len(parts), height, columns, share_y=share_y) as (figure, axes):
        for (title, part), ax in zip(parts, axes, strict=True):
            line_handles |= _draw_lines(ax, part, x, y, hue, hues)
            guide_handles |= _draw_guides(ax, part, x, guides)
            ax.set(xlabel=format_label(xlabel or x), ylabel=format_label(ylabel or y.replace("_", " ")))
            ax.set_title(format_label(title, 80 // min(3, len(parts)), lines=2))
            for axis in log:
                _make_logarithmic(ax, axis, table[x if axis == "x" else y])
        if "others" in line_handles:
            line_handles["others"] = line_handles.pop("others")  # it comes last
        add_legend(figure, line_handles | guide_handles)
    return figure


def _check_table(table: pd.DataFrame, columns: Iterable[str | None]) -> None:
    for column in columns:
        if column is not None and column not in table:
            raise unknown("column", str(column), table.columns)
    if table.empty:
        raise NothingToDraw("There is nothing to draw: the table has no rows.")


def _split(table: pd.DataFrame, column: str | None) -> list[tuple[Hashable, pd.DataFrame]]:
    """Each value of a column with its rows; without a column, the whole table."""
    return list(table.groupby(column, sort=False)) if column else [("", table)]


def _draw_lines(
    ax: Axes, table: pd.DataFrame, x: str, y: str, hue: str | None, hues: list[Hashable]
) -> dict[str, Artist]:
    """Draw one panel's lines, each in the look of its place among all `hues`, and return their legend entries."""
    if not hue:
        _draw_line(ax, table.sort_values(x), x, y, 0)
        return {}
    handles: dict[str, Artist] = {}
    for name, line in _split(table, hue)[:MAX_FAINT_LINES]:
        place = hues.index(name)
        _draw_line(ax, line.sort_values(x), x, y, place)
        label = str(name) if place < len(COLOURS) else "others"
        handles[label] = ax.lines[-1]
    return handles


def _draw_line(ax: Axes, line: pd.DataFrame, x: str, y: str, place: int) -> None:
    if place >= len(COLOURS):
        ax.plot(line[x], line[y], color=FAINT, linewidth=0.7, zorder=1)
        return
    sns.lineplot(
        x=line[x].to_numpy(),
        y=line[y].to_numpy(),
        estimator=None,
        marker=MARKERS[place] if len(line) <= 15 else None,
        color=COLOURS[place],
        linestyle=DASHES[place % len(DASHES)],
        zorder=3,
        ax=ax,
    )
    if not ax.lines:  # seaborn draws nothing where all is missing
        ax.plot([], [])
    if f"{y}_low" in line:
        ax.fill_between(line[x], line[f"{y}_low"], line[f"{y}_high"], color=COLOURS[place], alpha=0.18, linewidth=0)


def _draw_guides(ax: Axes, table: pd.DataFrame, x: str, guides: Mapping[str, str]) -> dict[str, Artist]:
    """Draw one panel's theoretical lines, and return their legend entries."""
    handles: dict[str, Artist] = {}
    for number, (name, column) in enumerate(guides.items()):
        guide = table[[x, column]].dropna().drop_duplicates(x).sort_values(x)
        if len(guide):
            dashes = GUIDE_DASHES[number % len(GUIDE_DASHES)]
            [handles[name]] = ax.plot(guide[x], guide[column], color=INK, linewidth=1, linestyle=dashes, zorder=4)
    return handles


def _make_logarithmic(ax: Axes, name: str, values: "pd.Series[float]") -> None:
    positive = values[values > 0]
    if positive.empty:
        return
    ax.set(**{f"{name}scale": "log"})
    axis = getattr(ax, f"{name}axis")
    is_short = positive.max() < 100 * positive.min()
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if is_short else (1,)))
    axis.set_minor_locator(ticker.NullLocator())
    if positive.min() >= 1e-4 and positive.max() <= 1e4:
        axis.set_major_formatter("{x:,g}")


def heatmap(table: pd.DataFrame, label: str = "", centre: float | None = None) -> Figure:
    """A table as colours, with its numbers where they fit. Around a `centre`, the colours diverge."""
    rows, columns = table.shape
    cells = table.to_numpy(float)
    row_labels = _tick_labels(table.index)
    column_labels = _tick_labels(table.columns)
    longest_label = max(map(len, column_labels), default=0)
    is_slanted = longest_label * columns > 50
    height = min(7.0, 0.9 + 0.4 * rows)
    if is_slanted:
        height += 0.055 * longest_label
    is_rounding_error = np.abs(cells) < 1e-12 * np.nanmax(np.abs(cells))
    with panels(1, max(2.4, height)) as (figure, [ax]):
        sns.heatmap(
            np.where(is_rounding_error, 0, cells),
            annot=max(rows, columns) <= 12,
            fmt="z.3g",
            annot_kws={"size": 10 if columns <= 8 else 8},
            yticklabels=row_labels or False,
            xticklabels=column_labels or False,
            cbar_kws={"label": format_label(label)},
            rasterized=table.size > 900,
            ax=ax,
            **_colour_scale(cells, centre),
        )
        ax.tick_params(labelsize=9.5 if max(rows, columns) <= 25 else 7)
        for tick in ax.get_xticklabels():
            if is_slanted:
                tick.set(rotation=40 if columns <= 25 else 90, ha="right", va="center", rotation_mode="anchor")
            else:
                tick.set(rotation=0)
        ax.tick_params("y", rotation=0)
        ax.set(xlabel=format_label(table.columns.name or ""), ylabel=format_label(table.index.name or ""))
        ax.grid(False)
    return figure


def _tick_labels(names: Collection[object]) -> list[str]:
    """None at all, where they are too many to read."""
    return [format_label(name, 30) for name in names] if len(names) <= MAX_LABELS else []


def _colour_scale(cells: Floats, centre: float | None) -> dict[str, str | float]:
    if centre is None:
        return {"cmap": "viridis"}
    reach = float(np.nanmax(np.abs(cells - centre))) or 1.0
    return {"cmap": "RdBu", "vmin": centre - reach, "vmax": centre + reach}
