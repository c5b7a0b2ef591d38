"""The commands that play a tournament, or open one, and show what it means."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli import output
from arena.cli.game_view import show_game
from arena.cli.output import Json
from arena.cli.ranking import Alpha, By, Export, Population, rating_parameters
from arena.cli.request import Request, with_request
from arena.errors import InputError, note
from arena.specs import registry

if TYPE_CHECKING:
    import pandas as pd

    from arena.core.numerics import Floats
    from arena.core.seat import Seat
    from arena.results import Results
    from arena.scheduling.schedule import Schedule

MAX_SHOWN_SEATS = 32  # rows of the table of matches
MAX_EXPLAINED = 20  # matches
MAX_POLICY_ACTIONS = 16
MAX_SHOWN_ACTIONS = 8  # of an equilibrium


def _played(request: Request, **defaults: Any) -> "Results":
    with contextlib.redirect_stdout(sys.stderr):  # what a player prints is no result
        try:
            results = request.results(**defaults)
        except KeyboardInterrupt:
            note(
                "Stopped. "
                + ("The same command resumes the run." if request.out else "With --out, a run can be resumed.")
            )
            raise
    if request.out:
        note(f"The run is stored in {request.out}; open {request.out / 'report.html'}.")
    return results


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
    from arena.analysis.frequencies import at_a_glance

    parameters = rating_parameters(by, alpha, population, export)
    if export and request.uses(export):
        raise InputError(f"--export would overwrite {export}, which belongs to this run; choose another name.")
    results = _played(request)
    leaderboard = results.leaderboard(by, **parameters)
    for file in filter(None, [export, request.out / "leaderboard.csv" if request.out and by != "payoff" else None]):
        exports.export(leaderboard, file)
    overall = {}
    if len(results.games) > 1:
        with contextlib.suppress(InputError):
            overall["overall"] = results.overall()
    findings = results.findings(by, **parameters)
    if json:
        by_match = {}
        if matches or not any(played.schedule.is_large for played in results.run.games):
            by_match = {"summary": results.summary(), "frequencies": results.frequencies(quick=True)}
        return output.as_json(leaderboard=leaderboard, **overall, **by_match, faults=results.faults, findings=findings)
    _show_scope(results)
    for played in results.run.games:
        game = played.schedule.game.label
        _show_leaderboards(game, leaderboard[leaderboard.game == game], by)
        if matches or played.schedule.seating.size * len(results.games) <= MAX_SHOWN_SEATS:
            output.heading(f"{game}: matches")
            output.table(at_a_glance(played).drop(columns=["payoff_low", "payoff_high"]))
    for name, table in {**overall, "faults": results.faults}.items():
        if len(table):
            output.heading(name.capitalize())
            output.table(table)
    print()
    output.say(findings, "• ")


def _show_scope(results: "Results") -> None:
    """Each game from a file as it was read, and how much was played."""
    suffixes = tuple(registry.registered("reader"))
    for played in results.run.games:
        if any(suffix in played.schedule.game.label.lower() for suffix in suffixes):
            show_game(played.schedule.game)
    output.say([results.scope()])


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
        output.table(table.drop(columns=hidden))


@with_request
def verify(
    request: Request,
    tolerance: Annotated[float | None, typer.Option(help="In payoff units. Default: 2% of the payoff range.")] = None,
    json: Json = False,
) -> None:
    """Judge whether play reached an equilibrium of the one-shot game. Exits with 0 only if every verdict is "nash"."""
    from arena.specs.parameters import NonNegative, validate

    if request.game is None:
        raise InputError("Name a game and its players, as in: arena verify matching_pennies exp3")
    validate("tolerance", tolerance, NonNegative | None)
    results = _played(request, rounds=10_000)
    convergence = results.convergence(tolerance)
    policy = _policy_regrets(results)
    if json:
        output.as_json(convergence=convergence, policy_regret=policy, faults=results.faults)
    else:
        _show_scope(results)
        for played in results.run.games:
            table = convergence[convergence.game == played.schedule.game.label]
            _show_verdicts(played.schedule, table)
        _show_policy_regrets(policy)
    all_nash = (convergence.verdict == "nash").all()
    raise typer.Exit(0 if all_nash and not results.run.faults else 1)


def _policy_regrets(results: "Results") -> "pd.DataFrame":
    """Of the games in which there are opponents, and few enough actions to try."""
    import pandas as pd

    tables = []
    for played in results.run.games:
        seats = played.schedule.seats
        if len(seats) > 1 and max(seat.n_actions for seat in seats) <= MAX_POLICY_ACTIONS:
            try:
                tables.append(results.only(played.schedule.game.label).policy_regret())
            except InputError as reason:
                note(str(reason))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame({"explanation": []})


def _show_verdicts(schedule: "Schedule", table: "pd.DataFrame") -> None:
    noise = schedule.settings.noise
    game = f"the one-shot game with noise {noise:g}" if noise else "the one-shot game"
    output.heading(
        f"{schedule.game.label}: gaps in {game}, in payoff per round, with a tolerance of {table.tolerance.iloc[0]:.3g}"
    )
    gaps = ["nash_gap", "nash_gap_low", "nash_gap_high", "cce_gap", "ce_gap", "late_nash_gap", "nash_rate"]
    output.table(table[["player", "opponent", "verdict", "settled", *gaps]])

    payoffs = ["player", "opponent", "payoff", "payoff_low", "payoff_high", "value"]
    if table.equilibrium.isna().all():
        output.heading("The first seat's payoff")
        output.table(table[payoffs])
    else:
        output.heading(f"The first seat's payoff, and the nearest equilibrium of {game}")
        output.table(table[[*payoffs, "equilibrium", "reached", "distance"]])
        _show_equilibria(schedule, table)

    print()
    for player, opponent, explanation in table[["player", "opponent", "explanation"]].head(MAX_EXPLAINED).to_numpy():
        match = f"{player} v {opponent}" if opponent else player
        output.say([f"{match}: {explanation}"], "• ")


def _show_equilibria(schedule: "Schedule", table: "pd.DataFrame") -> None:
    from arena.analysis.noise import find_targets

    noise = schedule.settings.noise
    equilibria = find_targets(schedule.game, noise).equilibria
    sources = dict(zip(table.equilibrium, table.source, strict=True))
    rows = []
    for number in sorted(sources)[:MAX_EXPLAINED]:
        strategies = [_describe_strategy(seat, equilibria[number][seat.index]) for seat in schedule.seats]
        rows.append([str(number), sources[number], *strategies])
    if noise:
        output.heading("Those one-shot equilibria, as frequencies after noise")
    else:
        output.heading("Those one-shot equilibria, numbered as in `arena solve`")
    output.grid(["equilibrium", "found by", *(seat.role for seat in schedule.seats)], rows)


def _describe_strategy(seat: "Seat", shares: "Floats") -> str:
    parts = [f"{name}: {share:.3g}" for name, share in zip(seat.options, shares, strict=True) if share > 0]
    if len(parts) > MAX_SHOWN_ACTIONS:
        parts = [*parts[:MAX_SHOWN_ACTIONS], "..."]
    return ", ".join(parts)


def _show_policy_regrets(table: "pd.DataFrame") -> None:
    if table.empty:
        return
    output.heading("Policy regret, beside the one-shot regret: what the best constant action earns in new matches")
    output.table(table.drop(columns=["explanation", "policy_regret_low", "policy_regret_high"]))
    explanations = table.explanation[table.explanation != ""].drop_duplicates()
    output.say(explanations.head(MAX_EXPLAINED), "• ")


@with_request
def evolve(
    request: Request,
    process: Annotated[str, typer.Option(help="replicator or moran.")] = "replicator",
    generations: Annotated[float | None, typer.Option(help="How long the population evolves.")] = None,
    start: Annotated[list[str] | None, typer.Option(metavar="PLAYER=SHARE", help="A first share; repeat it.")] = None,
    mutation: Annotated[float, typer.Option(help="The chance that a newborn is a random player.")] = 0.0,
    population: Annotated[int | None, typer.Option(help="Moran: the number of members.")] = None,
    selection: Annotated[float | None, typer.Option(help="Moran: the weight of payoffs in fitness.")] = None,
    graph: Annotated[str | None, typer.Option(help="Moran: members live on a cycle, star or grid.")] = None,
    populations: Annotated[int | None, typer.Option(help="Moran: how many evolve. Default: 1,000.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Save the figure as .png, .svg or .pdf.")] = None,
    json: Json = False,
) -> None:
    """Let a population of a tournament's players evolve, by replicator dynamics or the Moran process."""
    from arena.evolution.evolve import EvolutionSettings
    from arena.exports import replacing

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot save the figure as {plot}: its name must end in .png, .svg or .pdf.")
    shares = start and {label: _share(label, share) for label, _, share in (text.rpartition("=") for text in start)}
    rules = EvolutionSettings(
        process,  # type: ignore[arg-type]
        generations,
        shares,
        mutation,
        population,
        selection,
        graph,
        populations,
        request.seed or 0,
    )
    results = _played(dataclasses.replace(request, seed=None) if request.is_stored else request)
    if len(results.games) > 1:
        raise InputError(f"Evolution needs one game, but there are {len(results.games)}; name one.")
    evolved = results.evolve(**vars(rules))
    if plot:
        from arena import figures

        with replacing(plot) as draft:
            figures.evolution(evolved).savefig(draft, format=plot.suffix[1:].lower())
    if json:
        invasion = {} if evolved.invasion is None else {"invasion": evolved.invasion.to_dict("index")}
        return output.as_json(outcome=evolved.outcome, shares=evolved.shares, faults=results.faults, **invasion)
    output.say([results.scope()])
    size = f" with {evolved.population:,} members" if evolved.population else ""
    output.heading(f"{results.games[0]}: {process}{size}, after {evolved.shares.generation.max():,.6g} generations")
    output.table(evolved.outcome.drop(columns=["low", "high"]) if "undecided" in evolved.outcome else evolved.outcome)


def _share(label: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"--start takes PLAYER=SHARE, as in tit_for_tat=0.1, not {label or text!r}.") from None


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run that was stored with --out.")],
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: DIR/report.html.")] = None,
) -> None:
    """Write the HTML report of a stored run."""
    from arena.api import load

    output.say([str(load(folder).report(to or folder / "report.html"))])
