"""Fills the page's template."""

import base64
import functools
import io
import re
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

import jinja2
import pandas as pd

from arena import exports
from arena.storage import experiment_file
from arena.version import VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from arena.results import Results

MAX_ROWS = 1_000
NOTEBOOK_ROWS = 30
HEADINGS = {"payoff_low": "low", "payoff_high": "high", "believed_payoff": "believed"}


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("arena.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"image": _embed_figure, "grid": _lay_out, "isolated": _isolate_right_to_left}
    return environment


def page(results: "Results") -> str:
    """The report."""
    from arena.report import sections

    experiment = results.run.experiment
    return (
        _templates()
        .get_template("page.html")
        .render(
            title=results.games[0] if len(results.games) == 1 else f"{len(results.games)} games",
            scope=results.scope(),
            findings=results.findings(),
            parts=list(sections.parts(results)),
            faults=results.faults,
            notes=[note.text for note in results.run.notes if note.kind != "dropped"],
            command=experiment_file.format_command(experiment),
            experiment=experiment_file.format_experiment(experiment),
            objects=experiment.objects,
            version=VERSION,
        )
    )


def notebook(results: "Results") -> str:
    """The findings and the top of the leaderboard, as a piece of HTML."""
    context = {"scope": results.scope(), "findings": results.findings(), "leaderboard": results.leaderboard()}
    return _templates().get_template("notebook.html").render(context, max_rows=NOTEBOOK_ROWS)


def _isolate_right_to_left(text: str) -> str:
    """A sentence whose order no word in a right-to-left script can change."""
    return re.sub(r"[\u0590-\u08ff](?:[ _]?[\u0590-\u08ff])*", "\u2068\\g<0>\u2069", text)


def _embed_figure(draw: Callable[[], "Figure"]) -> str | None:
    """A figure, unless it is empty, as an SVG in a data address. Its text stays text, which shows in every script."""
    import matplotlib as mpl

    from arena.figures.charts import NothingToDraw

    image = io.BytesIO()
    with warnings.catch_warnings(), mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "arena"}):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        try:
            draw().savefig(image, format="svg", metadata={"Date": None})
        except NothingToDraw:
            return None
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _lay_out(table: pd.DataFrame, max_rows: int = MAX_ROWS) -> dict[str, object]:
    """The top of a table as the template takes it: each heading and cell beside its CSS class."""
    top = exports.lean(table).head(max_rows)
    classes = [_css_class(top, name) for name in top.columns]
    headings = [HEADINGS.get(name, name.replace("_", " ")) for name in top.columns]
    rows = exports.shown(top).to_numpy().tolist()
    return {
        "columns": list(zip(headings, classes, strict=True)),
        "rows": [list(zip(row, classes, strict=True)) for row in rows],
        "left_out": len(table) - len(top),
    }


def _css_class(table: pd.DataFrame, column: str) -> str:
    if pd.api.types.is_numeric_dtype(table[column]):
        return "number"
    if column in ("explanation", "message"):
        return "prose"
    return "text"
