"""Charts of any tidy table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.errors import InputError, unknown
from arena.figures.style import COLOURS, DASHES, FAINT, INK, legend, panels, text

MAX_PANELS, MAX_FAINT_LINES, MAX_LABELS = 12, 60, 50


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
    for column in {x, y, hue, panel, *(guides or {}).values()} - {None, *table.columns}:
        raise unknown("column", str(column), table.columns)
    if table.empty:
        raise InputError("There is nothing to draw: the table has no rows.")
    parts = list(table.groupby(panel, sort=False))[:MAX_PANELS] if panel else [("", table)]
    hues = table[hue].unique().tolist() if hue else []
    named: dict[str, Any] = {}
    drawn_guides: dict[str, Any] = {}
    size = {"height": 3.6 if len(parts) == 1 else 3.0, "columns": 2 if len(parts) in (2, 4) else 3}
    with panels(len(parts), sharey=share_y, **size) as (figure, axes):  # type: ignore[arg-type]
        for (title, part), ax in zip(parts, axes, strict=True):
            for name, line in list(part.groupby(hue, sort=False))[:MAX_FAINT_LINES] if hue else [(None, part)]:
                place = hues.index(name) if hue else 0
                _line(ax, line.sort_values(x), x, y, place)
                if hue:
                    named[str(name) if place < len(COLOURS) else "others"] = ax.lines[-1]
            for number, (name, column) in enumerate((guides or {}).items()):
                if len(guide := part[[x, column]].dropna().drop_duplicates(x).sort_values(x)):
                    look = {"color": INK, "linewidth": 1, "linestyle": ["--", ":", "-."][number % 3], "zorder": 4}
                    [drawn_guides[name]] = ax.plot(guide[x], guide[column], **look)  # type: ignore[arg-type]
            ax.set(xlabel=text(xlabel or x), ylabel=text(ylabel or y.replace("_", " ")))
            ax.set_title(text(title, 80 // min(3, len(parts)), lines=2))
            for axis in log:
                _logarithmic(ax, axis, table[x if axis == "x" else y])
        legend(figure, dict(sorted(named.items(), key=lambda item: item[0] == "others")) | drawn_guides)
    return figure


def _line(ax: Axes, line: pd.DataFrame, x: str, y: str, place: int) -> None:
    if place >= len(COLOURS):
        ax.plot(line[x], line[y], color=FAINT, linewidth=0.7, zorder=1)
        return
    look = {"color": COLOURS[place], "linestyle": DASHES[place % len(DASHES)], "zorder": 3}
    marker = "osD^vPX*"[place] if len(line) <= 15 else None
    sns.lineplot(x=line[x].to_numpy(), y=line[y].to_numpy(), estimator=None, marker=marker, ax=ax, **look)
    if not ax.lines:  # seaborn draws nothing where all is missing
        ax.plot([], [])
    if f"{y}_low" in line:
        ax.fill_between(line[x], line[f"{y}_low"], line[f"{y}_high"], color=COLOURS[place], alpha=0.18, linewidth=0)


def _logarithmic(ax: Axes, name: str, values: Any) -> None:
    if len(values := values[values > 0]):
        ax.set(**{f"{name}scale": "log"})
        axis, is_short = getattr(ax, f"{name}axis"), values.max() < 100 * values.min()
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if is_short else (1,)))
        axis.set_minor_locator(ticker.NullLocator())
        if values.min() >= 1e-4 and values.max() <= 1e4:
            axis.set_major_formatter("{x:,g}")


def heatmap(table: pd.DataFrame, label: str = "", centre: float | None = None) -> Figure:
    """A table as colours, with its numbers where they fit. Around a `centre`, the colours diverge."""
    (rows, columns), cells = table.shape, table.to_numpy(float)
    ticks: list[Any] = [[text(name, 30) for name in axis] if len(axis) <= MAX_LABELS else False for axis in table.axes]
    is_upright = bool(ticks[1]) and max(map(len, ticks[1])) * columns > 50
    height = min(7.0, 0.9 + 0.4 * rows) + (0.055 * max(map(len, ticks[1])) if is_upright else 0)
    colours: dict[str, Any] = {"cmap": "viridis"}
    if centre is not None:
        reach = float(np.nanmax(np.abs(cells - centre))) or 1.0
        colours = {"cmap": "RdBu", "vmin": centre - reach, "vmax": centre + reach}
    with panels(1, max(2.4, height)) as (figure, [ax]):
        sns.heatmap(
            np.where(np.abs(cells) < 1e-12 * np.nanmax(np.abs(cells)), 0, cells),
            annot=max(rows, columns) <= 12,
            fmt="z.3g",
            annot_kws={"size": 10 if columns <= 8 else 8},
            yticklabels=ticks[0],
            xticklabels=ticks[1],
            cbar_kws={"label": text(label)},
            rasterized=table.size > 900,
            ax=ax,
            **colours,
        )
        ax.tick_params(labelsize=9.5 if max(rows, columns) <= 25 else 7)
        slant: dict[str, Any] = {
            "rotation": 40 if columns <= 25 else 90,
            "ha": "right",
            "va": "center",
            "rotation_mode": "anchor",
        }
        for tick in ax.get_xticklabels():
            tick.set(**slant if is_upright else {"rotation": 0})
        ax.tick_params("y", rotation=0)
        ax.set(xlabel=text(table.columns.name or ""), ylabel=text(table.index.name or ""))
        ax.grid(False)
    return figure
