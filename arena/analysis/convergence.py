"""Judges each repetition on its own, and each match by its repetitions."""

import dataclasses

import numpy as np
import pandas as pd

from arena.analysis import trends
from arena.analysis.evidence import TOLERANCE, Evidence, is_mixed, is_of_first_format
from arena.analysis.explanations import Judgement, Terms, explain, name_one_shot_game
from arena.analysis.matches import estimate_columns, match_columns, measure
from arena.analysis.nearest_equilibrium import Nearest, nearest, values
from arena.analysis.noise import find_targets, has_contexts
from arena.analysis.settling import Settling, judge_settling
from arena.analysis.trends import Flags
from arena.core.numerics import Floats, Ints
from arena.ratings.unseen import Limits
from arena.scheduling.tally import GameResult

FITTED_POINTS = 5  # sample points, about a doubling apart


def by_repetition(result: GameResult, tolerance: float | None, quick: bool) -> pd.DataFrame:
    """A row for each repetition of each match."""
    evidence = Evidence(result, tolerance)
    near = nearest(result, quick)
    kinds = _kinds_reached(evidence)
    match, repetition = np.indices(near.index.shape).reshape(2, -1)
    table = match_columns(result.schedule, match)
    table["repetition"] = repetition
    table["verdict"] = np.select(list(kinds.values()), list(kinds), "none").ravel()
    for gap in evidence.gaps:
        table[gap] = evidence.widest(gap).ravel()
    table["settled"] = judge_settling(evidence).by_repetition.ravel()
    table["payoff"] = measure(result, "payoff")[:, 0].ravel()
    table["distance"] = near.distance.ravel()
    table["equilibrium"] = _equilibrium_column(near.index.ravel())
    table["tolerance"] = evidence.tolerances.max()
    return pd.DataFrame(table)


def by_match(result: GameResult, tolerance: float | None, quick: bool = False) -> pd.DataFrame:
    """See `Results.convergence`."""
    schedule = result.schedule
    evidence = Evidence(result, tolerance)
    settling = judge_settling(evidence)
    near = nearest(result, quick)
    kinds = _kinds_reached(evidence)
    table = match_columns(schedule, np.arange(len(schedule.seating)))
    table["verdict"] = _verdicts(evidence, kinds)
    for gap in evidence.gaps:
        table |= _gap_with_interval(evidence, gap)
    table["tolerance"] = evidence.tolerances.max()
    table["settled"] = settling.by_match
    for kind, holds in kinds.items():
        table[f"{kind}_share"] = evidence.share(holds)
    for gap, curve in evidence.curves.items():
        rate = trends.rate(curve, result, FITTED_POINTS)
        table[gap.replace("gap", "rate")] = np.where(evidence.is_outdated, np.nan, rate)
    table |= _mean_with_interval(result, "payoff", measure(result, "payoff")[:, 0], *schedule.seats[0].payoff_range)
    table["value"] = values(schedule.game, schedule.settings.noise)[0]
    equilibrium = _usual_equilibrium(near)
    table["equilibrium"] = _equilibrium_column(equilibrium)
    table["source"] = _sources(result, equilibrium, quick)
    table["reached"] = np.where(equilibrium < 0, np.nan, near.usual.sum(axis=1) / near.weight.sum(axis=1))
    table["distance"] = (near.weight * near.distance).mean(axis=1)
    verdicts = pd.DataFrame(table)
    return verdicts.assign(explanation=_explanations(verdicts, evidence, settling))


def _kinds_reached(evidence: Evidence) -> dict[str, Flags]:
    """For each kind of equilibrium, strongest first: whether it holds, by match and repetition."""
    return {
        "nash": evidence.is_small("nash_gap") & evidence.is_small("cce_gap"),
        "correlated": evidence.is_small("ce_gap"),
        "coarse_correlated": evidence.is_small("cce_gap"),
    }


def _verdicts(evidence: Evidence, kinds: dict[str, Flags]) -> list[str]:
    is_unknown = np.isnan(evidence.widest("cce_gap")[:, 0])
    is_falling = trends.is_falling(evidence.curves["cce_gap"], evidence.result)
    conditions = {kind: evidence.has_quorum(holds) for kind, holds in kinds.items()}
    conditions["inconclusive"] = is_unknown | is_falling | evidence.may_be_luck()
    return list(np.select(list(conditions.values()), list(conditions), "none").tolist())


def _gap_with_interval(evidence: Evidence, gap: str) -> dict[str, Floats]:
    estimates = _mean_with_interval(evidence.result, gap, evidence.widest(gap), 0, evidence.spans.max())
    return {name: np.maximum(column, 0) for name, column in estimates.items()}


def _mean_with_interval(
    result: GameResult, name: str, per_round: Floats, least: float, most: float
) -> dict[str, Floats]:
    """The columns for the mean of a quantity by match and repetition."""
    limits = Limits(np.full(len(per_round), least), np.full(len(per_round), most))
    return estimate_columns(result, name, per_round[:, None], limits)


def _usual_equilibrium(near: Nearest) -> Ints:
    """By match: the listed equilibrium by which the nearest of the usual repetitions ended."""
    repetition = np.where(near.usual > 0, np.nan_to_num(near.distance), np.inf).argmin(axis=1)
    return np.asarray(near.index[np.arange(len(repetition)), repetition])


def _sources(result: GameResult, equilibrium: Ints, quick: bool) -> "pd.Series[str]":
    """Which solver found each of these equilibria. Asking imports nashpy, which is slow."""
    sources: dict[int, str] = {}
    if not quick:
        solution = find_targets(result.schedule.game, result.schedule.settings.noise).solution
        sources = dict(enumerate(solution.sources))
    return pd.Series(equilibrium).map(sources).astype("str")


def _equilibrium_column(index: Ints) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(index.astype(np.int64), index < 0)


def _explanations(verdicts: pd.DataFrame, evidence: Evidence, settling: Settling) -> list[str]:
    result = evidence.result
    is_late_gap_small = (evidence.mean(evidence.gaps["late_nash_gap"]) <= evidence.allowed / 2).all(axis=1)
    is_gap_wide = ~evidence.has_quorum(evidence.is_small("nash_gap"))
    facts = verdicts.assign(
        is_outdated=evidence.is_outdated,
        has_pattern=settling.has_pattern,
        has_policy_gap=settling.has_policy_gap & evidence.is_open_to_luck,  # or else the moves tell it all
        pattern_is_unknown=np.asarray(is_mixed(result).any(axis=1) & is_of_first_format(result)),
        ends_at_equilibrium=settling.by_match & is_late_gap_small & is_gap_wide,
        nash_gap_falls=trends.is_falling(evidence.curves["nash_gap"], result),
        cce_gap_falls=trends.is_falling(evidence.curves["cce_gap"], result),
        gain_from_links=evidence.gain_from_links(),
    )
    fields = [field.name for field in dataclasses.fields(Judgement)]
    terms = _terms(evidence)
    return [explain(Judgement(*row), terms) for row in facts[fields].itertuples(index=False, name=None)]


def _terms(evidence: Evidence) -> Terms:
    schedule = evidence.result.schedule
    settings = schedule.settings
    allowance = f"more than {TOLERANCE:.0%} of its payoff range"
    if np.ptp(evidence.tolerances) <= evidence.rounding.max():
        allowance = f"more than {evidence.tolerances.max():.3g} a round"
    return Terms(
        game=name_one_shot_game(settings.noise),
        repetitions="repetitions (weighed by length)" if settings.lengths_vary else "repetitions",
        deviation="choice of one action for each context" if has_contexts(schedule.game) else "fixed action",
        allowance=allowance,
        advice="let the matches go on for longer before they stop" if settings.stop_early else "play more rounds",
    )
