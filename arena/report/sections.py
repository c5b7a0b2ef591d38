"""What the page shows of a tournament: for each game, the figures and tables that fit it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from arena import figures
from arena.analysis.frequencies import at_a_glance
from arena.analysis.matches import has_liar, measure, particulars
from arena.engine.recording import POLICY
from arena.errors import InputError
from arena.figures.charts import MAX_PANELS
from arena.figures.inside import has_paths
from arena.scheduling.tally import GameResult

if TYPE_CHECKING:
    from arena.results import Results

MAX_GAMES = 6  # that get sections of their own
MAX_ROWS = 100_000  # of frequencies, of which a figure shows the first


@dataclass(frozen=True)
class Section:
    """A heading, a line on how to read what follows, figures by their descriptions, and a table."""

    title: str
    guide: str
    figures: Mapping[str, Callable[[], Figure]]
    table: pd.DataFrame | None = None


def parts(results: "Results") -> Iterator[tuple[str, list[Section]]]:
    """The sections, under a heading for each game where there are several."""
    if len(results.games) == 1:
        yield "", [*_of_game(results), *_sweep(results)]
        return
    yield "All games", [*_across_games(results), *_sweep(results)]
    for game in results.games[:MAX_GAMES]:
        yield game, list(_of_game(results.only(game)))


def _across_games(results: "Results") -> Iterator[Section]:
    try:
        guide = "Mean payoff over all games, each game's range scaled from 0 to 1."
        yield Section("Overall", guide, {}, results.overall())
    except InputError as reason:
        yield Section("Overall", str(reason), {})
    if len(results.games) > MAX_GAMES:
        guide = f"The first {MAX_GAMES} games are shown in full below."
        yield Section("Leaderboards", guide, {}, results.leaderboard())


def _sweep(results: "Results") -> Iterator[Section]:
    if not any(result.schedule.is_large for result in results.run.games) and len(results.sweep()):
        guide = "Payoff along the swept parameter, with 95% bands."
        yield Section("Sweep", guide, {"Payoff along the sweep": partial(figures.sweep, results)})


def _of_game(results: "Results") -> Iterator[Section]:
    [result] = results.run.games
    leaderboard = results.leaderboard()
    has_opponents = len(result.schedule.seats) > 1
    has_regret = not np.isnan(measure(result, "regret")).all()
    has_rivals = len(leaderboard) > leaderboard.role.nunique()

    yield _leaderboard(results, result, leaderboard)
    if has_rivals:
        yield _ratings(results)
    if has_rivals and has_opponents:
        yield _head_to_head(results, leaderboard)
    yield _over_time(results, result, has_regret=has_regret)
    if result.schedule.recording.widths.any():
        yield _recorded(results, result)
    if result.schedule.is_large:
        return
    if has_liar(result) and leaderboard.lies.any():
        yield _lies(results)
    yield _matches(results, result)
    if has_opponents and has_regret:
        yield _convergence(results)


def _leaderboard(results: "Results", result: GameResult, table: pd.DataFrame) -> Section:
    guide = "Mean payoff per round, with 95% intervals. The true rank lies between the best and the worst rank."
    if result.schedule.settings.repetitions == 1:
        guide = "Mean payoff per round. One repetition gives no intervals."
    if "group" in table:
        guide += " Groups that never met are ranked on their own."
    return Section("Leaderboard", guide, {"Scores with their intervals": partial(figures.leaderboard, results)}, table)


def _ratings(results: "Results") -> Section:
    guide = "Each player's rank by each method; none where a method gives it no weight."
    return Section("Other ways to rank", guide, {}, results.ratings())


def _head_to_head(results: "Results", leaderboard: pd.DataFrame) -> Section:
    roles = leaderboard.role.unique()[:2]
    heatmaps = {f"Payoffs of {role}": partial(figures.head_to_head, results, role=role) for role in roles}
    return Section("Head to head", "What each row's player earns against each column's, best first.", heatmaps)


def _over_time(results: "Results", result: GameResult, *, has_regret: bool) -> Section:
    quantities = ["payoff"]
    if has_regret:
        quantities.append("regret")
    if "optimal" in particulars(result) and not result.schedule.is_large:
        quantities.append("optimal")
    guide = (
        "Each player's mean over its matches, with 95% bands. Regret is what the best fixed action would have added, "
        "had the others' moves stayed the same."
    )
    curves = {f"{name} over time": partial(figures.curves, results, name) for name in quantities}
    return Section("Over time", guide, curves)


def _recorded(results: "Results", result: GameResult) -> Section:
    recording = result.schedule.recording
    sizes = recording.sizes(result.schedule.labels, result.schedule.seating)
    names = [name for index, name in enumerate(recording.names) if sizes[..., index].any()]
    charts = {f"{name} over time": partial(figures.recorded, results, name) for name in names}
    if POLICY in (result.schedule.settings.record or ()) and has_paths(result):
        charts["Mixed strategies in the first repetition"] = partial(figures.paths, results)
    return Section("Recorded values", "Means over the repetitions, with 95% bands, in the first matches.", charts)


def _lies(results: "Results") -> Section:
    guide = "Scores are always the true ones; a seeker that is lied to believes otherwise."
    return Section("Lies", guide, {"True against believed payoff": partial(figures.beliefs, results)})


def _matches(results: "Results", result: GameResult) -> Section:
    table = at_a_glance(result)
    fits_in_panels = result.schedule.seating.size <= MAX_PANELS
    is_only_view = "frequencies" not in table and result.frequencies[:, 0].size < MAX_ROWS
    charts = {}
    if fits_in_panels or is_only_view:
        charts["Frequencies beside the one-shot equilibrium"] = partial(figures.frequencies, results, quick=True)
    guide = (
        "How often each action was played, beside the equilibrium of the one-shot game that most repetitions ended "
        "nearest to."
    )
    return Section("Matches", guide, charts, table)


def _convergence(results: "Results") -> Section:
    columns = ["player", "opponent", "verdict", "nash_gap", "cce_gap", "ce_gap", "late_nash_gap", "explanation"]
    verdicts = results.convergence(quick=True)
    if verdicts.policy_gap.notna().any():
        columns.insert(-1, "policy_gap")
    guide = (
        "Each repetition's average play is judged on its own, in the one-shot game; play that is no equilibrium of "
        "that may still be one of the repeated game. A verdict holds in at least 90% of the repetitions, within 2% "
        f"of the payoff range ({verdicts.tolerance.iloc[0]:.3g} a round). A gap is the most that a player gains by "
        "deviating, if the others do not react."
    )
    charts = {"Nash gaps over time": partial(figures.gaps, results)}
    return Section("Did play converge in the one-shot game?", guide, charts, verdicts[columns])
