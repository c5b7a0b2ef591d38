"""The look that all figures share."""

import contextlib
import functools
import io
import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import LineStyleType

from arena.errors import printable

WIDTH = 8.0  # inches
# Okabe and Ito's colours, which colour-blind readers can tell apart. Lines differ in their dashes too.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C6D31"]
DASHES: list[LineStyleType] = ["-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5))]
MARKERS = "osD^vPX*"
INK = "#333333"
FAINT = "#C8C8C8"
OTHER_SCRIPTS = ("Noto Sans CJK JP", "Arial Unicode MS", "PingFang SC", "Microsoft YaHei", "Noto Sans", "Segoe UI")


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


@functools.cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {
        **sns.axes_style("whitegrid"),
        **sns.plotting_context("notebook", font_scale=0.9),
        "font.family": ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in installed), "sans-serif"],
        "grid.color": "#E8E8E8",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "text.usetex": False,
        "text.parse_math": True,
    }


@contextlib.contextmanager
def panels(
    count: int, height: float, columns: int = 2, *, share_y: bool = False, height_ratios: Sequence[float] | None = None
) -> Iterator[tuple[Figure, list[Axes]]]:
    """A figure with that many panels, each of that height, and the arena's style while it is drawn."""
    columns = max(1, min(columns, count))
    rows = max(1, math.ceil(count / columns))
    with mpl.rc_context(_settings()):
        figure = _Figure((WIDTH, rows * height), dpi=110, layout="constrained")
        axes = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y, height_ratios=height_ratios).flat)
        for unused in axes[max(1, count) :]:
            unused.remove()
        yield figure, axes[:count]


def format_label(label: object, longest: int = 44, lines: int = 1) -> str:
    """A user's label as matplotlib must be given it: short enough, and never read as a formula."""
    text = printable(" ".join(str(label).splitlines()))
    room = longest * lines
    if len(text) > room:
        half = room // 2
        text = f"{text[: half - 1]}…{text[-half:]}"
    if lines > 1:
        text = "\n".join(textwrap.wrap(text, longest))
    return text.replace("$", r"\$")


def add_legend(figure: Figure, handles: Mapping[str, Artist]) -> None:
    """One legend below all panels. The figure grows to make room for it."""
    if not handles:
        return
    labels = [format_label(label, 80) for label in handles]
    entry_width = 8 + max(map(len, labels))  # in characters, of which 108 fit across
    columns = max(1, min(len(labels), 108 // entry_width))
    figure.set_figheight(figure.get_figheight() + 0.23 * math.ceil(len(labels) / columns))
    figure.legend(
        list(handles.values()), labels, loc="outside lower center", ncols=columns, frameon=False, handlelength=2.6
    )
