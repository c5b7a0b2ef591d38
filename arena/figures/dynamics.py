"""Figures of how things change: over the rounds, along a sweep, and over generations."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from arena.errors import InputError
from arena.evolution.evolve import Evolution
from arena.figures.charts import MAX_FAINT_LINES, MAX_PANELS, lines
from arena.figures.style import COLOURS, INK, add_legend, format_label, panels
from arena.ratings.board import ANY_ROLE

if TYPE_CHECKING:
    from arena.results import Results

AXIS_LABELS = {
    "payoff": "mean payoff per round",
    "recent_payoff": "payoff in recent rounds",
    "believed_payoff": "believed payoff per round",
    "regret": "total regret",
    "optimal": "share of optimal actions",
    "nash_gap": "Nash gap",
    "cce_gap": "external regret per round",
    "ce_gap": "swap regret per round",
}
# By what is swept: the columns that tell the panels apart.
SWEEP_FACETS = {"game": ["family", "opponent"], "player": ["game", "opponent"], "opponent": ["game", "family"]}
TRIANGLE = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])


def _guides(table: pd.DataFrame, quantity: str) -> dict[str, str]:
    if quantity == "regret" and "lai_robbins" in table:
        return {"Lai–Robbins bound": "lai_robbins"}
    return {"the game's value": "value"} if quantity.endswith("payoff") else {}


def curves(results: "Results", quantity: str = "payoff", game: str | None = None, log: str | None = None) -> Figure:
    """A column of `Results.curves` for each player, over its matches, with a panel for each role."""
    results = results.only(game)
    table = results.leaderboard()[["role", "player"]].merge(results.curves("player"))
    if log is None:
        log = "" if quantity == "regret" else "x"
    panel = "role" if table.role.nunique() > 1 else None
    guides = _guides(table, quantity)
    ylabel = AXIS_LABELS.get(quantity)
    return lines(table, "round", quantity, "player", panel, guides=guides, log=log, ylabel=ylabel, share_y=False)


def gaps(results: "Results", gap: str = "nash_gap", game: str | None = None, tolerance: float | None = None) -> Figure:
    """A gap over time in matches from the widest to the narrowest, beside the tolerance and a learner's usual rate."""
    results = results.only(game)
    verdicts = results.convergence(tolerance, quick=True)
    if gap in verdicts:
        verdicts = verdicts.sort_values(gap, ascending=False)
    table = _spread_evenly(verdicts)[["player", "opponent", "tolerance"]].merge(results.gaps())
    table["match"] = table.player + np.where(table.opponent == "", "", " v ") + table.opponent
    if gap in table:
        first_round = table["round"].min()
        first_gap = table.loc[table["round"] == first_round, gap].max()
        table["rate"] = first_gap * np.sqrt(first_round / table["round"])
        floor = table.tolerance / 100  # a logarithmic axis has no place for 0
        for column in (gap, f"{gap}_low", f"{gap}_high"):
            table[column] = np.maximum(table[column], floor)
    else:
        table["rate"] = 0.0  # `lines` will refuse the unknown gap
    guides = {"tolerance": "tolerance", "1 / √rounds": "rate"}
    return lines(table, "round", gap, "match", guides=guides, log="xy", ylabel=AXIS_LABELS.get(gap))


def _spread_evenly(table: pd.DataFrame) -> pd.DataFrame:
    """Evenly spaced rows: first one for each colour, then those for the faint lines."""
    last = len(table) - 1
    coloured = np.linspace(0, last, len(COLOURS))
    faint = np.linspace(0, last, MAX_FAINT_LINES)
    rows = np.concatenate([coloured, faint]).round().astype(int)
    return table.iloc[pd.unique(rows)]


def sweep(
    results: "Results",
    quantity: str = "payoff",
    over: str | None = None,
    parameter: str | None = None,
    role: str | None = None,
) -> Figure:
    """Small multiples of `Results.sweep`: a quantity along the swept parameter."""
    table = results.sweep(over, parameter)
    if table.empty:
        raise InputError("Nothing is swept here; give a parameter a set of numbers, as in exp3(gamma={0.1, 0.2}).")
    if role:
        table = table[table.role == role]
    swept = table.over.iloc[0] if len(table) else "player"
    facets = SWEEP_FACETS[swept]
    is_pooled = all(result.schedule.pooled for result in results.run.games)
    if is_pooled:
        table = table.drop_duplicates(["game", "player", "opponent"])
    else:
        facets = ["role", *facets]
    table = table.assign(opponent="against " + table.opponent)
    varying = [name for name in [*facets, "parameter"] if table[name].nunique() > 1]
    table["panel"] = [", ".join(words) for words in table[varying].to_numpy().tolist()]
    is_wide = table.setting.min() > 0 and table.setting.max() >= 30 * table.setting.min()
    return lines(
        table,
        "setting",
        quantity,
        hue="family" if swept == "player" else "player",
        panel="panel",
        guides=_guides(table, quantity),
        log="x" if is_wide else "",
        xlabel=str(table.parameter.iloc[0]) if table.parameter.nunique() == 1 else "setting",
        ylabel=AXIS_LABELS.get(quantity),
        share_y=table.role.nunique() == 1 or is_pooled,
    )


def evolution(evolved: Evolution) -> Figure:
    """The players' shares over the generations. Those that were ever most common are named."""
    table = evolved.shares.rename(columns={"low": "share_low", "high": "share_high"})
    peaks = table.groupby(["role", "player"], sort=False).share.transform("max")
    table = table.iloc[np.argsort(-peaks.to_numpy(), kind="stable")]
    panel = None if set(table.role) == {ANY_ROLE} else "role"
    return lines(table, "generation", "share", "player", panel, ylabel="share of the population")


def simplex(
    paths: Mapping[str, ArrayLike], corners: Sequence[object] = ("0", "1", "2"), equilibrium: ArrayLike | None = None
) -> Figure:
    """A triangle for each named path: rows of three probabilities, in order of time. A dot marks its end."""
    handles: dict[str, Artist] = {}
    shown = list(paths.items())[:MAX_PANELS]
    with panels(len(shown), 2.75, 3) as (figure, axes):
        for (name, path), ax in zip(shown, axes, strict=True):
            if np.shape(path)[1:] != (3,):
                raise InputError(f"The path {name!r} must have three probabilities in each row.")
            _draw_triangle(ax, corners)
            x, y = (np.asarray(path, float) @ TRIANGLE).T
            sns.lineplot(x=x, y=y, sort=False, estimator=None, color=COLOURS[0], linewidth=0.9, ax=ax)
            [handles["end of play"]] = ax.plot(x[-1], y[-1], "o", color=COLOURS[1], zorder=5)
            if equilibrium is not None:
                point = np.asarray(equilibrium) @ TRIANGLE
                [handles["Nash equilibrium"]] = ax.plot(*point, "+", color=INK, markersize=12, zorder=4)
            ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.12, 1.0))
            ax.set_title(format_label(name, 30, lines=2))
            ax.set_axis_off()
        add_legend(figure, handles)
    return figure


def _draw_triangle(ax: Axes, corners: Sequence[object]) -> None:
    ax.fill(*TRIANGLE.T, facecolor="#F6F6F6", edgecolor=INK, linewidth=0.8)
    just_outside = TRIANGLE * 1.14 - [0.07, 0.05]
    for corner, (x, y) in zip(corners, just_outside, strict=True):
        ax.text(x, y, format_label(corner, 12), ha="center", va="center")
