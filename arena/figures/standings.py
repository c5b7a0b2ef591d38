"""Figures of how a tournament ended. Where it has several games, `game` chooses one."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.errors import InputError
from arena.figures.charts import MAX_PANELS, heatmap
from arena.figures.style import COLOURS, FAINT, INK, add_legend, format_label, panels
from arena.ratings import methods
from arena.ratings.board import ANY_ROLE

if TYPE_CHECKING:
    from arena.results import Results

MAX_ROWS = 30
MAX_BARS = 60


def leaderboard(results: "Results", by: str = "payoff", game: str | None = None, **parameters: float) -> Figure:
    """The leading players' scores with their 95% intervals, in a panel for each role and group."""
    table = results.only(game).leaderboard(by, **parameters)
    method, _ = methods.choose_method(by, parameters)
    keys = [name for name in ("group", "role") if name in table]
    boards = [board for _, board in table.groupby(keys, sort=False)][:MAX_PANELS]
    heights = [0.9 + 0.27 * min(len(board), MAX_ROWS) for board in boards]
    with panels(len(boards), sum(heights) / len(boards), 1, height_ratios=heights) as (figure, axes):
        for board, ax in zip(boards, axes, strict=True):
            top = board.head(MAX_ROWS)
            _draw_dots(ax, top[["score", "low", "high"]], COLOURS[0], "o")
            _name_rows(ax, top.player)
            ax.set(title=_title(board), xlabel=method.meaning)
    return figure


def _title(board: pd.DataFrame) -> str:
    parts = []
    if "group" in board:
        parts.append(f"group {board.group.iloc[0]}")
    if board.role.iloc[0] != ANY_ROLE:
        parts.append(format_label(board.role.iloc[0]))
    if len(board) > MAX_ROWS:
        parts.append(f"the first {MAX_ROWS} of {len(board)}")
    return ", ".join(parts)


def _draw_dots(ax: Axes, table: pd.DataFrame, colour: str, marker: str) -> Artist:
    """A dot with its interval for each row of three numbers."""
    mean, low, high = table.to_numpy().T
    ax.hlines(np.arange(len(mean)), low, high, color=colour, linewidth=2)
    sns.scatterplot(x=mean, y=np.arange(len(mean)), color=colour, marker=marker, s=45, zorder=3, ax=ax)
    return ax.collections[-1]


def _name_rows(ax: Axes, labels: Collection[str], longest: int = 44) -> None:
    ax.set_yticks(range(len(labels)), [format_label(label, longest) for label in labels])
    ax.set_ylim(len(labels) - 0.4, -0.6)


def head_to_head(
    results: "Results", values: str = "payoff", game: str | None = None, role: str | None = None
) -> Figure:
    """Each row's player against each column's opponent, the best players first."""
    results = results.only(game)
    table = results.head_to_head(values, role=role)
    board = results.leaderboard()
    role = role or board.role.iloc[0]
    rows = board.player[board.role == role].tolist()
    columns = rows if set(rows) == set(table.columns) else list(table.columns)
    table = table.loc[rows, columns]
    if role != ANY_ROLE:
        table = table.rename_axis(f"player, as {role}")
    return heatmap(table, values.replace("_", " "), 0 if values == "margin" else None)


def frequencies(results: "Results", game: str | None = None, quick: bool = False) -> Figure:
    """Each seat's frequencies as bars, and the equilibrium as marks, for the first matches."""
    table = results.only(game).frequencies(quick=quick)
    seats = list(table.groupby(["role", "player", "opponent"], sort=False))[:MAX_PANELS]
    columns = 2 if len(seats) <= 6 else 4
    width = 40 if columns == 2 else 22  # of a panel, in characters
    handles: dict[str, Artist] = {}
    with panels(len(seats), 2.2, columns, share_y=True) as (figure, axes):
        for ((role, player, opponent), seat), ax in zip(seats, axes, strict=True):
            handles["played"] = _draw_frequencies(ax, seat, width)
            if seat.equilibrium.notna().any():
                handles["nearest equilibrium"] = _draw_equilibrium(ax, seat)
            title = format_label(f"{role}: {player}", width)
            if opponent:
                title += "\n" + format_label(f"against {opponent}", width)
            ax.set_title(title, fontsize=9)
            ax.set(ylabel="frequency")
        axes[0].set_ylim(bottom=0)
        add_legend(figure, handles)
    return figure


def _draw_frequencies(ax: Axes, seat: pd.DataFrame, width: int) -> Artist:
    """Bars with their intervals, or a line where the actions are too many."""
    places = np.arange(len(seat))
    if len(seat) > MAX_BARS:
        [line] = ax.plot(places, seat.frequency, color=COLOURS[5])
        return line
    sns.barplot(x=places, y=seat.frequency.to_numpy(), color=COLOURS[5], errorbar=None, ax=ax)
    ax.vlines(places, seat.frequency_low, seat.frequency_high, color=COLOURS[0])
    step = 1 + len(seat) // 11
    longest = max(4, width * step // len(seat))
    ax.set_xticks(places[::step], [format_label(name, longest) for name in seat.action[::step]])
    return ax.patches[0]


def _draw_equilibrium(ax: Axes, seat: pd.DataFrame) -> Artist:
    places = np.arange(len(seat))
    levels = ax.hlines(seat.equilibrium, places - 0.45, places + 0.45, color=INK, linewidth=2, zorder=4)
    levels.set_clip_on(False)
    return levels


def beliefs(results: "Results", game: str | None = None) -> Figure:
    """What the players that can be lied to earned, and what they believed they earned."""
    results = results.only(game)
    seats = results.run.games[0].schedule.seats
    listeners = [seats[seat.reports_to].role for seat in seats if seat.reports_to is not None]
    if not listeners:
        raise InputError("Nobody can lie in this game, so believed payoffs are the true ones.")
    table = results.summary()
    table = table[table.role.isin(listeners)]
    most_misled_first = np.argsort((table.payoff - table.believed_payoff).to_numpy(), kind="stable")
    table = table.iloc[most_misled_first[:MAX_ROWS]]
    with panels(1, 0.9 + 0.3 * len(table)) as (figure, [ax]):
        ax.hlines(np.arange(len(table)), table.payoff, table.believed_payoff, color=FAINT)
        believed = table[["believed_payoff", "believed_payoff_low", "believed_payoff_high"]]
        earned = table[["payoff", "payoff_low", "payoff_high"]]
        handles = {
            "believed": _draw_dots(ax, believed, COLOURS[1], "D"),
            "true": _draw_dots(ax, earned, COLOURS[0], "o"),
        }
        value = table.value.iloc[0]
        if pd.notna(value):
            handles["the game's value"] = ax.axvline(value, color=INK, linewidth=1, linestyle="--")
        _name_rows(ax, table.player + " v " + table.opponent, 56)
        ax.set(xlabel=f"the {format_label(listeners[0])}'s payoff per round")
        add_legend(figure, handles)
    return figure
