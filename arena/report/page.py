"""Fills the page's template."""

import base64
import functools
import io
import re
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd

from arena import exports
from arena.storage import experiment_file
from arena.version import VERSION

if TYPE_CHECKING:
    from arena.results import Results

MAX_ROWS = 1_000
NOTEBOOK_ROWS = 30
HEADINGS = {"payoff_low": "low", "payoff_high": "high", "believed_payoff": "believed"}


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("arena.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"image": _image, "grid": _grid, "isolated": _isolated}
    return environment


def page(results: "Results") -> str:
    """The report."""
    from arena.report import sections

    recipe = results.run.recipe
    return (
        _templates()
        .get_template("page.html")
        .render(
            title=results.games[0] if len(results.games) == 1 else f"{len(results.games)} games",
            scope=results.scope(),
            findings=results.findings(),
            parts=list(sections.parts(results)),
            faults=results.faults,
            notes=[note for note in results.notes if not note.startswith("Dropped")],
            command=experiment_file.command(recipe),
            experiment=experiment_file.written(recipe),
            objects=recipe.get("objects"),
            version=VERSION,
        )
    )


def notebook(results: "Results") -> str:
    """The findings and the top of the leaderboard, as a piece of HTML."""
    shown = {"scope": results.scope(), "findings": results.findings(), "leaderboard": results.leaderboard()}
    return _templates().get_template("notebook.html").render(shown, most=NOTEBOOK_ROWS)


def _isolated(text: str) -> str:
    """A sentence whose order no word in a right-to-left script can change."""
    return re.sub(r"[\u0590-\u08ff](?:[ _]?[\u0590-\u08ff])*", "\u2068\\g<0>\u2069", text)


def _image(draw: Callable[[], Any]) -> str:
    """A figure as an SVG in a data address. Its text stays text, so that the browser's fonts show every script."""
    import matplotlib as mpl

    with warnings.catch_warnings(), mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "arena"}):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw().savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _grid(table: pd.DataFrame, most: int = MAX_ROWS) -> dict[str, Any]:
    top = exports.lean(table).head(most)
    kinds = [
        "number"
        if pd.api.types.is_numeric_dtype(top[name])
        else "prose"
        if name in ("explanation", "message")
        else "text"
        for name in top
    ]
    return {
        "columns": [
            (HEADINGS.get(name, name.replace("_", " ")), kind) for name, kind in zip(top.columns, kinds, strict=True)
        ],
        "rows": [list(zip(row, kinds, strict=True)) for row in exports.shown(top).to_numpy().tolist()],
        "left_out": len(table) - len(top),
    }
