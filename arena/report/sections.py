"""What the page shows of a tournament: for each game, the figures and tables that fit it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from arena import figures
from arena.analysis.frequencies import at_a_glance
from arena.analysis.matches import has_liar, measure, particulars
from arena.errors import InputError
from arena.figures.charts import MAX_PANELS

if TYPE_CHECKING:
    from arena.results import Results

MAX_GAMES = 6  # that get sections of their own
MAX_ROWS = 100_000  # of frequencies, of which a figure shows the first


@dataclass(frozen=True)
class Section:
    """A heading, a line on how to read what follows, figures by their descriptions, and a table."""

    title: str
    guide: str
    figures: Mapping[str, Callable[[], Any]]
    table: pd.DataFrame | None = None


def parts(results: "Results") -> Iterator[tuple[str, list[Section]]]:
    """The sections, under a heading for each game where there are several."""
    several = len(results.games) > 1
    if several:
        yield "All games", [*_across_games(results), *_sweep(results)]
    for game in results.games[:MAX_GAMES]:
        yield game if several else "", [*_of_game(results.only(game)), *([] if several else _sweep(results))]


def _across_games(results: "Results") -> Iterator[Section]:
    try:
        yield Section(
            "Overall", "Mean payoff over all games, each game's range scaled from 0 to 1.", {}, results.overall()
        )
    except InputError as reason:
        yield Section("Overall", str(reason), {})
    if len(results.games) > MAX_GAMES:
        yield Section(
            "Leaderboards", f"The first {MAX_GAMES} games are shown in full below.", {}, results.leaderboard()
        )


def _sweep(results: "Results") -> Iterator[Section]:
    if not any(played.schedule.is_large for played in results.run.games) and len(results.sweep()):
        guide = "Payoff along the swept parameter, with 95% bands."
        yield Section("Sweep", guide, {"Payoff along the sweep": partial(figures.sweep, results)})


def _of_game(results: "Results") -> Iterator[Section]:
    [played] = results.run.games
    schedule, board = played.schedule, results.leaderboard()
    has_opponents, has_regret = len(schedule.seats) > 1, not np.isnan(measure(played, "regret")).all()
    guide = "Mean payoff per round, with 95% intervals. The true rank lies between the best and the worst rank."
    if schedule.settings.repetitions == 1:
        guide = "Mean payoff per round. One repetition gives no intervals."
    if "group" in board:
        guide += " Groups that never met are ranked on their own."
    yield Section("Leaderboard", guide, {"Scores with their intervals": partial(figures.leaderboard, results)}, board)
    if len(board) > board.role.nunique():
        yield Section(
            "Other ways to rank",
            "Each player's rank by each method; none where a method gives it no weight.",
            {},
            results.ratings(),
        )
        if has_opponents:
            roles = board.role.unique()[:2]
            tables = {f"Payoffs of {role}": partial(figures.head_to_head, results, role=role) for role in roles}
            yield Section("Head to head", "What each row's player earns against each column's, best first.", tables)
    quantities = ["payoff"]
    if has_regret:
        quantities.append("regret")
    if "optimal" in particulars(played) and not schedule.is_large:
        quantities.append("optimal")
    guide = (
        "Each player's mean over its matches, with 95% bands. Regret is what the best fixed action would have added, "
        "had the others' moves stayed the same."
    )
    yield Section(
        "Over time", guide, {f"{name} over time": partial(figures.curves, results, name) for name in quantities}
    )
    if schedule.is_large:
        return
    if has_liar(played) and board.lies.any():
        guide = "Scores are always the true ones; a seeker that is lied to believes otherwise."
        yield Section("Lies", guide, {"True against believed payoff": partial(figures.beliefs, results)})
    table, shown = at_a_glance(played), dict[str, Callable[[], Any]]()
    if schedule.seating.size <= MAX_PANELS or ("frequencies" not in table and played.frequencies[:, 0].size < MAX_ROWS):
        shown["Frequencies beside the one-shot equilibrium"] = partial(figures.frequencies, results, quick=True)
    guide = (
        "How often each action was played, beside the equilibrium of the one-shot game that most repetitions ended "
        "nearest to."
    )
    yield Section("Matches", guide, shown, table)
    if has_opponents and has_regret:
        columns = ["player", "opponent", "verdict", "nash_gap", "cce_gap", "ce_gap", "late_nash_gap", "explanation"]
        verdicts = results.convergence(quick=True)
        guide = (
            "Each repetition's average play is judged on its own, in the one-shot game; play that is no equilibrium of "
            "that may still be one of the repeated game. A verdict holds in at least 90% of the repetitions, within 2% "
            f"of the payoff range ({verdicts.tolerance.iloc[0]:.3g} a round). A gap is the most that a player gains by "
            "deviating, if the others do not react."
        )
        shown = {"Nash gaps over time": partial(figures.gaps, results)}
        yield Section("Did play converge in the one-shot game?", guide, shown, verdicts[columns])
