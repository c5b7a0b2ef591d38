"""Figures of how a tournament ended. Where it has several games, `game` chooses one."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.errors import InputError
from arena.figures.charts import MAX_PANELS, heatmap
from arena.figures.style import COLOURS, FAINT, INK, legend, panels, text
from arena.ratings import methods
from arena.ratings.board import ANY_ROLE

if TYPE_CHECKING:
    from arena.results import Results

MAX_ROWS, MAX_BARS = 30, 60


def leaderboard(results: "Results", by: str = "payoff", game: str | None = None, **parameters: Any) -> Figure:
    """The leading players' scores with their 95% intervals, in a panel for each role and group."""
    table = results.only(game).leaderboard(by, **parameters)
    keys = [name for name in ("group", "role") if name in table]
    boards = [board for _, board in table.groupby(keys, sort=False)][:MAX_PANELS]
    heights = [0.9 + 0.27 * min(len(board), MAX_ROWS) for board in boards]
    with panels(len(boards), sum(heights) / len(boards), 1, height_ratios=heights) as (figure, axes):
        for board, ax in zip(boards, axes, strict=True):
            top = board.head(MAX_ROWS)
            _dots(ax, top[["score", "low", "high"]], COLOURS[0], "o")
            _name_rows(ax, top.player)
            ax.set(title=_title(board), xlabel=methods.chosen(by, parameters)[0].meaning)
    return figure


def _title(board: pd.DataFrame) -> str:
    parts = []
    if "group" in board:
        parts.append(f"group {board.group.iloc[0]}")
    if board.role.iloc[0] != ANY_ROLE:
        parts.append(text(board.role.iloc[0]))
    if len(board) > MAX_ROWS:
        parts.append(f"the first {MAX_ROWS} of {len(board)}")
    return ", ".join(parts)


def _dots(ax: Axes, table: pd.DataFrame, colour: str, marker: str) -> Any:
    """A dot with its interval for each row of three numbers."""
    mean, low, high = table.to_numpy().T
    ax.hlines(np.arange(len(mean)), low, high, color=colour, linewidth=2)
    sns.scatterplot(x=mean, y=np.arange(len(mean)), color=colour, marker=marker, s=45, zorder=3, ax=ax)
    return ax.collections[-1]


def _name_rows(ax: Axes, labels: Any, longest: int = 44) -> None:
    ax.set_yticks(range(len(labels)), [text(label, longest) for label in labels])
    ax.set_ylim(len(labels) - 0.4, -0.6)


def head_to_head(
    results: "Results", values: str = "payoff", game: str | None = None, role: str | None = None
) -> Figure:
    """Each row's player against each column's opponent, the best players first."""
    results = results.only(game)
    table, board = results.head_to_head(values, role=role), results.leaderboard()
    rows = board.player[board.role == (role or board.role.iloc[0])].tolist()
    table = table.loc[rows, rows if set(rows) == set(table.columns) else list(table.columns)]
    if (name := role or board.role.iloc[0]) != ANY_ROLE:
        table = table.rename_axis(f"player, as {name}")
    return heatmap(table, values.replace("_", " "), 0 if values == "margin" else None)


def frequencies(results: "Results", game: str | None = None, quick: bool = False) -> Figure:
    """Each seat's frequencies as bars, and the equilibrium as marks, for the first matches."""
    table = results.only(game).frequencies(quick=quick)
    seats = list(table.groupby(["role", "player", "opponent"], sort=False))[:MAX_PANELS]
    handles: dict[str, Any] = {}
    with panels(len(seats), 2.2, 2 if len(seats) <= 6 else 4, sharey=True) as (figure, axes):
        for ((role, player, opponent), seat), ax in zip(seats, axes, strict=True):
            places, width = np.arange(len(seat)), 40 if len(seats) <= 6 else 22
            if len(seat) <= MAX_BARS:
                sns.barplot(x=places, y=seat.frequency.to_numpy(), color=COLOURS[5], errorbar=None, ax=ax)
                ax.vlines(places, seat.frequency_low, seat.frequency_high, color=COLOURS[0])
                handles["played"], step = ax.patches[0], 1 + len(seat) // 11
                ax.set_xticks(
                    places[::step], [text(name, max(4, width * step // len(seat))) for name in seat.action[::step]]
                )
            else:
                [handles["played"]] = ax.plot(places, seat.frequency, color=COLOURS[5])
            if seat.equilibrium.notna().any():
                marks = ax.hlines(seat.equilibrium, places - 0.45, places + 0.45, color=INK, linewidth=2, zorder=4)
                handles["nearest equilibrium"] = marks
                marks.set_clip_on(False)
            against = f"\n{text(f'against {opponent}', width)}" if opponent else ""
            ax.set_title(text(f"{role}: {player}", width) + against, fontsize=9)
            ax.set(ylabel="frequency")
        axes[0].set_ylim(bottom=0)
        legend(figure, handles)
    return figure


def beliefs(results: "Results", game: str | None = None) -> Figure:
    """What the players that can be lied to earned, and what they believed they earned."""
    results = results.only(game)
    seats, table = results.run.games[0].schedule.seats, results.summary()
    listeners = [seats[seat.reports_to].role for seat in seats if seat.reports_to is not None]
    if not listeners:
        raise InputError("Nobody can lie in this game, so believed payoffs are the true ones.")
    table = table[table.role.isin(listeners)]
    table = table.iloc[np.argsort((table.payoff - table.believed_payoff).to_numpy(), kind="stable")[:MAX_ROWS]]
    with panels(1, 0.9 + 0.3 * len(table)) as (figure, [ax]):
        ax.hlines(np.arange(len(table)), table.payoff, table.believed_payoff, color=FAINT)
        handles = {
            name: _dots(ax, table[[column, f"{column}_low", f"{column}_high"]], colour, marker)
            for name, column, colour, marker in [
                ("believed", "believed_payoff", COLOURS[1], "D"),
                ("true", "payoff", COLOURS[0], "o"),
            ]
        }
        if pd.notna(value := table.value.iloc[0]):
            handles["the game's value"] = ax.axvline(value, color=INK, linewidth=1, linestyle="--")
        _name_rows(ax, table.player + " v " + table.opponent, 56)
        ax.set(xlabel=f"the {text(listeners[0])}'s payoff per round")
        legend(figure, handles)
    return figure
