"""Figures of what `record=` has kept: values over time, and the paths of mixed strategies."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from arena.analysis.moves import check_repetition
from arena.analysis.noise import find_targets
from arena.analysis.recorded import GAME_ROLE, means, policy_path
from arena.core.numerics import Floats
from arena.engine.recording import POLICY
from arena.errors import InputError
from arena.figures.charts import MAX_FAINT_LINES, MAX_PANELS, NothingToDraw, lines
from arena.figures.style import COLOURS, INK, add_legend, format_label, panels
from arena.scheduling.tally import GameResult

if TYPE_CHECKING:
    from arena.results import Results

TRIANGLE = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])


def recorded(results: "Results", name: str | None = None, game: str | None = None, log: str = "") -> Figure:
    """A recorded value's mean over the repetitions, with a panel for each player and match, and a line a position."""
    [result] = results.only(game).run.games
    name = result.schedule.recording.choose(name)
    table = means(result, name, MAX_PANELS, MAX_FAINT_LINES)
    if table.empty:
        raise NothingToDraw(f"Nobody in {result.schedule.game.label} has {name}; choose another game.")
    match = table.player + np.where(table.opponent == "", "", " v ") + table.opponent
    table["panel"] = match.where(table.role != GAME_ROLE, "the game: " + match)
    if table.role.nunique() > 1:
        table["panel"] += np.where(table.role == GAME_ROLE, "", ", as " + table.role)
    if "x" in log:
        table = table[table["round"] > 0]
    if name == POLICY:
        options = {seat.role: seat.options for seat in result.schedule.seats}
        table["position"] = [options[role][place] for role, place in zip(table.role, table.position, strict=True)]
    hue = "position" if table.position.nunique() > 1 else None
    return lines(table, "round", "value", hue, "panel", log=log, ylabel="probability" if name == POLICY else name)


def paths(results: "Results", repetition: int = 0, game: str | None = None) -> Figure:
    """The recorded policies of one repetition: in a square if two seats have two actions, or in triangles for three."""
    [result] = results.only(game).run.games
    schedule = result.schedule
    schedule.recording.choose(POLICY)
    repetition = check_repetition(schedule, repetition)
    if not has_paths(result):
        raise InputError("Paths need two seats of two actions, or seats of three; figures.recorded draws any policy.")
    by_match = {
        " v ".join(schedule.labels[player] for player in players): [
            policy_path(result, match, repetition, seat.index) for seat in schedule.seats
        ]
        for match, players in enumerate(schedule.seating[: 10 * MAX_PANELS].tolist())
    }
    equilibria = [] if schedule.settings.noise else find_targets(schedule.game, noise=0).equilibria
    if schedule.seats[0].n_sites == 2:
        pairs = {name: seats for name, seats in by_match.items() if all(map(len, seats))}
        chances = {name: np.column_stack([row[:, 0], column[:, 0]]) for name, (row, column) in pairs.items()}
        axes = [f"chance that {seat.role} plays {seat.options[0]}" for seat in schedule.seats]
        return square(chances, axes, [(row[0], column[0]) for row, column in equilibria] or None)
    triples = {
        f"{name}, as {seat.role}": seats[seat.index]
        for name, seats in by_match.items()
        for seat in schedule.seats
        if len(seats[seat.index])
    }
    is_shared = len(equilibria) == 1 and np.allclose(equilibria[0], equilibria[0][0])
    return simplex(triples, schedule.seats[0].options, equilibria[0][0] if is_shared else None)


def has_paths(result: GameResult) -> bool:
    """Whether the seats' mixed strategies fit in a square, or in triangles with the same corners."""
    seats = result.schedule.seats
    is_square = [seat.n_sites for seat in seats] == [2, 2]
    is_triangle = len({tuple(seat.options) for seat in seats}) == 1 and seats[0].n_sites == 3
    return (is_square or is_triangle) and all(seat.n_picks == 1 for seat in seats)


def square(
    paths: Mapping[str, ArrayLike], labels: Sequence[str] = ("row", "column"), equilibria: ArrayLike | None = None
) -> Figure:
    """A square for each named path: rows of two probabilities, one for each player, in order of time."""
    handles: dict[str, Artist] = {}
    shown = _check_paths(paths, 2)
    with panels(len(shown), 3.0 if len(shown) > 2 else 3.9, 2 if len(shown) == 4 else 3) as (figure, axes):
        for (name, path), ax in zip(shown.items(), axes, strict=True):
            handles |= _draw_path(ax, name, path, None if equilibria is None else np.reshape(equilibria, (-1, 2)))
            ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
            ax.set(xlabel=format_label(labels[0], 36), ylabel=format_label(labels[1], 36))
        add_legend(figure, handles)
    return figure


def simplex(
    paths: Mapping[str, ArrayLike], corners: Sequence[object] = ("0", "1", "2"), equilibrium: ArrayLike | None = None
) -> Figure:
    """A triangle for each named path: rows of three probabilities, in order of time. A dot marks its end."""
    handles: dict[str, Artist] = {}
    shown = _check_paths(paths, 3)
    with panels(len(shown), 2.75, 3) as (figure, axes):
        for (name, path), ax in zip(shown.items(), axes, strict=True):
            _draw_triangle(ax, corners)
            marks = None if equilibrium is None else np.reshape(equilibrium, (-1, 3)) @ TRIANGLE
            handles |= _draw_path(ax, name, path @ TRIANGLE, marks)
            ax.set(xlim=(-0.15, 1.15), ylim=(-0.12, 1.0))
            ax.set_axis_off()
        add_legend(figure, handles)
    return figure


def _check_paths(paths: Mapping[str, ArrayLike], width: int) -> dict[str, Floats]:
    """As many of the paths as are shown."""
    if not paths:
        raise NothingToDraw("There is no path to draw.")
    shown = {name: np.asarray(path, float) for name, path in list(paths.items())[:MAX_PANELS]}
    for name, path in shown.items():
        if path.shape[1:] != (width,) or not len(path):
            raise InputError(
                f"The path {name!r} must have {'two' if width == 2 else 'three'} probabilities in each row."
            )
    return shown


def _draw_path(ax: Axes, name: str, points: Floats, equilibria: Floats | None) -> dict[str, Artist]:
    handles: dict[str, Artist] = {}
    x, y = points.T
    sns.lineplot(x=x, y=y, sort=False, estimator=None, color=COLOURS[0], linewidth=0.9, ax=ax)
    [handles["last point"]] = ax.plot(x[-1], y[-1], "o", color=COLOURS[1], zorder=5)
    if equilibria is not None:
        [handles["Nash equilibrium"]] = ax.plot(*equilibria.T, "+", color=INK, markersize=12, zorder=4)
    ax.set_aspect("equal")
    ax.set_title(format_label(name, 30, lines=2))
    return handles


def _draw_triangle(ax: Axes, corners: Sequence[object]) -> None:
    ax.fill(*TRIANGLE.T, facecolor="#F6F6F6", edgecolor=INK, linewidth=0.8)
    just_outside = TRIANGLE * 1.14 - [0.07, 0.05]
    for corner, (x, y) in zip(corners, just_outside, strict=True):
        ax.text(x, y, format_label(corner, 12), ha="center", va="center")
