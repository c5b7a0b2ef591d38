"""`arena run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.game_view import show_scope
from arena.cli.options import Alpha, By, Export, Json, Population, Request, rating_parameters, with_request
from arena.errors import InputError, note

if TYPE_CHECKING:
    import pandas as pd

    from arena.results import Results

MAX_SHOWN_SEATS = 32  # rows of the table of matches


@with_request
def run(
    request: Request,
    by: By = "payoff",
    alpha: Alpha = None,
    population: Population = None,
    export: Export = None,
    matches: Annotated[bool, typer.Option("--matches", help="Show the table of matches, however long.")] = False,
    json: Json = False,
) -> None:
    """Play a round robin, and show its leaderboard. Without arguments, a demonstration."""
    from arena import exports

    parameters = rating_parameters(by, alpha, population, export)
    if export and request.uses(export):
        raise InputError(f"--export would overwrite {export}, which belongs to this run; choose another name.")
    with request.showing() as results:
        leaderboard = results.leaderboard(by, **parameters)
        if export:
            exports.export(leaderboard, export)
        if request.out and by != "payoff":
            exports.export(leaderboard, request.out / "leaderboard.csv")
        findings = results.findings(by, **parameters)
        if json:
            _show_json(results, leaderboard, findings, all_matches=matches)
            return
        if _is_recorded(results) and not (request.out or request.is_stored):
            note("The recorded values are not shown here; get them with --out or --json.")
        show_scope(results)
        _show_games(results, leaderboard, by, all_matches=matches)
        _show_unless_empty("Overall", _rank_overall(results))
        _show_unless_empty("Faults", results.faults)
        print()
        output.say(findings, "• ")


def _show_json(results: "Results", leaderboard: "pd.DataFrame", findings: list[str], *, all_matches: bool) -> None:
    from arena.analysis import recorded

    tables = {"leaderboard": leaderboard}
    if (overall := _rank_overall(results)) is not None:
        tables["overall"] = overall
    if all_matches or not any(result.schedule.is_large for result in results.run.games):
        tables["summary"] = results.summary()
        tables["frequencies"] = results.frequencies(quick=True)
    if _is_recorded(results):
        tables["recorded"] = recorded.all_names(results.run.games)
    output.as_json(**tables, faults=results.faults, findings=findings)


def _is_recorded(results: "Results") -> bool:
    return bool(results.run.games[0].schedule.recording.names)


def _rank_overall(results: "Results") -> "pd.DataFrame | None":
    """The leaderboard across games, if there are several and they have one."""
    if len(results.games) <= 1:
        return None
    try:
        return results.overall()
    except InputError:
        return None


def _show_unless_empty(heading: str, table: "pd.DataFrame | None") -> None:
    if table is not None and len(table):
        output.heading(heading)
        output.table(table)


def _show_games(results: "Results", leaderboard: "pd.DataFrame", by: str, *, all_matches: bool) -> None:
    from arena.analysis.frequencies import at_a_glance

    for result in results.run.games:
        game = result.schedule.game.label
        _show_leaderboards(game, leaderboard[leaderboard.game == game], by)
        if all_matches or result.schedule.seating.size * len(results.games) <= MAX_SHOWN_SEATS:
            output.heading(f"{game}: matches")
            output.table(at_a_glance(result).drop(columns=["payoff_low", "payoff_high"]))


def _show_leaderboards(game: str, leaderboard: "pd.DataFrame", by: str) -> None:
    """One for each role, and for each group of players that never met the rest."""
    if "group" not in leaderboard:
        leaderboard = leaderboard.assign(group=1)
    for _, table in leaderboard.groupby(["role", "group"], sort=False, dropna=False):
        title = []
        if leaderboard.role.nunique() > 1:
            title.append(table.role.iloc[0])
        if leaderboard.group.nunique() > 1:
            title.append(f"group {table.group.iloc[0]:.0f}")
        title.append(f"by {by}")
        output.heading(f"{game}: {', '.join(title)}")
        hidden = ["group"] if len(table) > 1 else ["group", "best_rank", "worst_rank", "chance_first"]
        output.table(table.drop(columns=[*hidden, "adversary"], errors="ignore"))
