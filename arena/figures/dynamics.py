"""Figures of how things change: over the rounds, along a sweep, and over generations."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from arena.errors import InputError
from arena.evolution.evolve import Evolution
from arena.figures.charts import MAX_FAINT_LINES, MAX_PANELS, lines
from arena.figures.style import COLOURS, INK, legend, panels, text
from arena.ratings.board import ANY_ROLE

if TYPE_CHECKING:
    from arena.results import Results

NAMES = {
    "payoff": "mean payoff per round",
    "recent_payoff": "payoff in recent rounds",
    "believed_payoff": "believed payoff per round",
    "regret": "total regret",
    "optimal": "share of optimal actions",
    "nash_gap": "Nash gap",
    "cce_gap": "external regret per round",
    "ce_gap": "swap regret per round",
}


def _guides(table: pd.DataFrame, quantity: str) -> dict[str, str]:
    if quantity == "regret" and "lai_robbins" in table:
        return {"Lai–Robbins bound": "lai_robbins"}
    return {"the game's value": "value"} if quantity.endswith("payoff") else {}


def curves(results: "Results", quantity: str = "payoff", game: str | None = None, log: str | None = None) -> Figure:
    """A column of `Results.curves` for each player, over its matches, with a panel for each role."""
    results = results.only(game)
    table = results.leaderboard()[["role", "player"]].merge(results.curves("player"))
    log = ("" if quantity == "regret" else "x") if log is None else log
    panel = "role" if table.role.nunique() > 1 else None
    look: dict[str, Any] = {"guides": _guides(table, quantity), "ylabel": NAMES.get(quantity), "share_y": False}
    return lines(table, "round", quantity, "player", panel, log=log, **look)


def gaps(results: "Results", gap: str = "nash_gap", game: str | None = None, tolerance: float | None = None) -> Figure:
    """A gap over time in matches from the widest to the narrowest, beside the tolerance and a learner's usual rate."""
    results = results.only(game)
    verdicts = results.convergence(tolerance, quick=True)
    order = verdicts.sort_values(gap, ascending=False) if gap in verdicts else verdicts
    named, faint = (np.linspace(0, len(order) - 1, count).round() for count in (len(COLOURS), MAX_FAINT_LINES))
    order = order.iloc[pd.unique(np.concatenate([named, faint]).astype(int))]
    table = order[["player", "opponent", "tolerance"]].merge(results.gaps())
    table["match"] = table.player + np.where(table.opponent == "", "", " v ") + table.opponent
    first = table[table["round"] == table["round"].min()]
    table["rate"] = (first[gap].max() if gap in first else 0) * np.sqrt(table["round"].min() / table["round"])
    if gap in table:  # a logarithmic axis has no place for 0
        floor = table.tolerance / 100
        table = table.assign(**{gap + end: np.maximum(table[gap + end], floor) for end in ("", "_low", "_high")})
    guides = {"tolerance": "tolerance", "1 / √rounds": "rate"}
    return lines(table, "round", gap, "match", guides=guides, log="xy", ylabel=NAMES.get(gap))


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
    table = table[table.role == role] if role else table
    swept = table.over.iloc[0] if len(table) else "player"
    hue, facets = ("player", ["family", "opponent"]) if swept != "player" else ("family", ["game", "opponent"])
    facets = ["game", "family"] if swept == "opponent" else facets
    is_pooled = all(played.schedule.pooled for played in results.run.games)
    table = table.drop_duplicates(["game", "player", "opponent"]) if is_pooled else table
    table = table.assign(opponent="against " + table.opponent)
    varying = [name for name in ["role"] * (not is_pooled) + facets if table[name].nunique() > 1]
    if table.parameter.nunique() > 1:
        varying.append("parameter")
    table["panel"] = [", ".join(words) for words in table[varying].to_numpy().tolist()]
    is_wide = table.setting.min() > 0 and table.setting.max() >= 30 * table.setting.min()
    xlabel = str(table.parameter.iloc[0]) if table.parameter.nunique() == 1 else "setting"
    look: dict[str, Any] = {"guides": _guides(table, quantity), "xlabel": xlabel, "ylabel": NAMES.get(quantity)}
    return lines(
        table,
        "setting",
        quantity,
        hue,
        "panel",
        log="x" * int(is_wide),
        share_y=table.role.nunique() == 1 or is_pooled,
        **look,
    )


def evolution(evolved: Evolution) -> Figure:
    """The players' shares over the generations. Those that were ever most common are named."""
    table = evolved.shares.rename(columns={"low": "share_low", "high": "share_high"})
    peaks = table.groupby(["role", "player"], sort=False).share.transform("max")
    table = table.iloc[np.argsort(-peaks.to_numpy(), kind="stable")]
    panel = None if set(table.role) == {ANY_ROLE} else "role"
    return lines(table, "generation", "share", "player", panel, ylabel="share of the population")


def simplex(paths: Mapping[str, Any], corners: Any = ("0", "1", "2"), equilibrium: Any = None) -> Figure:
    """A triangle for each named path: rows of three probabilities, in order of time. A dot marks its end."""
    to_plane = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
    handles: dict[str, Any] = {}
    shown = list(paths.items())[:MAX_PANELS]
    with panels(len(shown), 2.75, 3) as (figure, axes):
        for (name, path), ax in zip(shown, axes, strict=True):
            if np.shape(path)[1:] != (3,):
                raise InputError(f"The path {name!r} must have three probabilities in each row.")
            x, y = (np.asarray(path, float) @ to_plane).T
            ax.fill(*to_plane.T, facecolor="#F6F6F6", edgecolor=INK, linewidth=0.8)
            sns.lineplot(x=x, y=y, sort=False, estimator=None, color=COLOURS[0], linewidth=0.9, ax=ax)
            [handles["end of play"]] = ax.plot(x[-1], y[-1], "o", color=COLOURS[1], zorder=5)
            if equilibrium is not None:
                [handles["Nash equilibrium"]] = ax.plot(
                    *(np.asarray(equilibrium) @ to_plane), "+", color=INK, markersize=12, zorder=4
                )
            for corner, (left, up) in zip(corners, to_plane * 1.14 - [0.07, 0.05], strict=True):
                ax.text(left, up, text(corner, 12), ha="center", va="center")
            ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.12, 1.0))
            ax.set_title(text(name, 30, lines=2))
            ax.set_axis_off()
        legend(figure, handles)
    return figure
