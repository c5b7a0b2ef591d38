"""`arena verify`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.game_view import show_scope
from arena.cli.options import Effort, Json, Request, with_request
from arena.errors import InputError, note

if TYPE_CHECKING:
    import pandas as pd

    from arena.core.numerics import Floats
    from arena.core.seat import Seat
    from arena.results import Results
    from arena.scheduling.schedule import Schedule

MAX_EXPLAINED = 20  # matches
MAX_ATTACKED = 6  # players, unless an effort is given
MAX_POLICY_ACTIONS = 16
MAX_SHOWN_ACTIONS = 8  # of an equilibrium


@with_request
def verify(
    request: Request,
    tolerance: Annotated[float | None, typer.Option(help="In payoff units. Default: 2% of the payoff range.")] = None,
    effort: Effort = None,
    json: Json = False,
) -> None:
    """Judge whether play reached an equilibrium of the one-shot game, and whether the strategies are one when repeated.

    Exits with 0 only if every one-shot verdict is "nash".
    """
    from arena.specs.parameters import NonNegative, PositiveCount, validate

    if request.game is None:
        raise InputError("Name a game and its players, as in: arena verify matching_pennies exp3")
    validate("tolerance", tolerance, NonNegative | None)
    rounds_to_search = validate("effort", effort, PositiveCount | None)
    results = request.play_or_load(rounds=10_000)
    convergence = results.convergence(tolerance)
    policy = _policy_regrets(results)
    deviations = _find_deviations(results, rounds_to_search)
    if json:
        output.as_json(convergence=convergence, policy_regret=policy, deviations=deviations, faults=results.faults)
    else:
        show_scope(results)
        for result in results.run.games:
            table = convergence[convergence.game == result.schedule.game.label]
            _show_verdicts(result.schedule, table)
        _show_policy_regrets(policy)
        _show_deviations(deviations)
    all_nash = (convergence.verdict == "nash").all()
    raise typer.Exit(0 if all_nash and not results.run.faults else 1)


def _policy_regrets(results: "Results") -> "pd.DataFrame":
    """Of the games in which there are opponents, and few enough actions to try."""
    import pandas as pd

    tables = []
    for result in results.run.games:
        seats = result.schedule.seats
        if len(seats) > 1 and max(seat.n_actions for seat in seats) <= MAX_POLICY_ACTIONS:
            try:
                tables.append(results.only(result.schedule.game.label).policy_regret())
            except InputError as reason:
                note(str(reason))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame({"explanation": []})


def _find_deviations(results: "Results", effort: int | None) -> "pd.DataFrame":
    """Of the games of two seats. Without an effort, the attacks are brief."""
    import pandas as pd

    from arena.analysis.best_replies import BestReplies
    from arena.analysis.deviations import deviations

    tables = []
    for result in results.run.games:
        if len(result.schedule.seats) != 2:
            continue
        if effort is None and len(result.schedule.labels) > MAX_ATTACKED:
            note(f"With more than {MAX_ATTACKED} players, the repeated game is judged only with --effort, such as 1e7.")
            continue
        try:
            tables.append(deviations(BestReplies(results.run, result, "exploit", effort, is_brief=effort is None)))
        except InputError as reason:
            note(str(reason))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _show_verdicts(schedule: "Schedule", table: "pd.DataFrame") -> None:
    from arena.analysis.explanations import name_one_shot_game

    game = name_one_shot_game(schedule.settings.noise)
    output.heading(
        f"{schedule.game.label}: gaps in {game}, in payoff per round, with a tolerance of {table.tolerance.iloc[0]:.3g}"
    )
    gaps = ["nash_gap", "nash_gap_low", "nash_gap_high", "cce_gap", "ce_gap", "late_nash_gap", "nash_rate"]
    if table.policy_gap.notna().any():
        gaps.insert(-1, "policy_gap")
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


def _show_deviations(table: "pd.DataFrame") -> None:
    if table.empty:
        return
    output.heading("The repeated game: what each player could gain a round by another strategy")
    output.table(table.drop(columns=["explanation", "reply"]))
    output.say(table.explanation.drop_duplicates().head(MAX_EXPLAINED), "• ")
