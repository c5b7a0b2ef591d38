"""Figures of how things change: over the rounds, along a sweep, and over generations."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from arena.errors import InputError
from arena.evolution.evolve import Evolution
from arena.figures.charts import MAX_FAINT_LINES, lines
from arena.figures.style import COLOURS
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
