"""Seaborn figures. Each function returns a matplotlib `Figure`, and leaves pyplot and the global style alone."""

from arena.figures.charts import heatmap, lines
from arena.figures.dynamics import curves, evolution, gaps, sweep
from arena.figures.inside import paths, recorded, simplex, square
from arena.figures.standings import beliefs, frequencies, head_to_head, leaderboard

__all__ = [
    "beliefs",
    "curves",
    "evolution",
    "frequencies",
    "gaps",
    "head_to_head",
    "heatmap",
    "leaderboard",
    "lines",
    "paths",
    "recorded",
    "simplex",
    "square",
    "sweep",
]
