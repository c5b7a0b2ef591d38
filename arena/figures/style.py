"""The look that all figures share."""

import contextlib
import functools
import io
import math
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.errors import printable

WIDTH = 8.0  # inches
# Okabe and Ito's colours, which colour-blind readers can tell apart. Lines differ in their dashes too.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C6D31"]
DASHES: list[Any] = ["-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5))]
INK, FAINT = "#333333", "#C8C8C8"
OTHER_SCRIPTS = ("Noto Sans CJK JP", "Arial Unicode MS", "PingFang SC", "Microsoft YaHei", "Noto Sans", "Segoe UI")


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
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
def panels(count: int, height: float, columns: int = 2, **sharing: Any) -> Iterator[tuple[Figure, list[Axes]]]:
    """A figure with that many panels, each of that height, and the arena's style while it is drawn."""
    columns = max(1, min(columns, count))
    rows = max(1, math.ceil(count / columns))
    with mpl.rc_context(_settings()):
        figure = _Figure((WIDTH, rows * height), dpi=110, layout="constrained")
        axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
        for unused in axes[max(1, count) :]:
            unused.remove()
        yield figure, axes[:count]


def text(label: Any, longest: int = 44, lines: int = 1) -> str:
    """A user's label as matplotlib must be given it: short enough, and never read as a formula."""
    label, room = printable(" ".join(str(label).splitlines())), longest * lines
    if len(label) > room:
        label = f"{label[: room // 2 - 1]}…{label[-(room // 2) :]}"
    return ("\n".join(textwrap.wrap(label, longest)) if lines > 1 else label).replace("$", r"\$")


def legend(figure: Figure, handles: Mapping[str, Any]) -> None:
    """One legend below all panels. The figure grows to make room for it."""
    if handles:
        labels = [text(label, 80) for label in handles]
        columns = max(1, min(len(labels), 108 // (8 + max(map(len, labels)))))
        figure.set_figheight(figure.get_figheight() + 0.23 * math.ceil(len(labels) / columns))
        figure.legend(
            list(handles.values()), labels, loc="outside lower center", ncols=columns, frameon=False, handlelength=2.6
        )
