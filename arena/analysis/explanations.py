"""A verdict in sentences that a student understands.

A gap holds the others' moves fixed. So no sentence says what a player would have gained: the others might have reacted.
"""

import math
from dataclasses import dataclass

from arena.analysis.evidence import QUORUM

AS_PLAYED = "against the others' moves as they were played"


@dataclass(frozen=True)
class Terms:
    """The words that suit a game and its settings."""

    game: str  # "the one-shot game"
    repetitions: str
    deviation: str  # "fixed action"
    allowance: str  # "more than 0.1 a round"
    advice: str  # "play more rounds"


@dataclass(frozen=True)
class Judgement:
    """What is known of one match. Fields that are columns of `Results.convergence` mean the same here."""

    verdict: str
    nash_gap: float
    cce_gap: float
    policy_gap: float
    nash_share: float
    correlated_share: float
    coarse_correlated_share: float
    reached: float
    settled: bool
    is_outdated: bool
    has_pattern: bool
    has_policy_gap: bool
    pattern_is_unknown: bool
    ends_at_equilibrium: bool
    nash_gap_falls: bool
    cce_gap_falls: bool
    gain_from_links: float


def name_one_shot_game(noise: float) -> str:
    """The game in which play is judged."""
    return f"the one-shot game with noise {noise:g}" if noise else "the one-shot game"


def explain(match: Judgement, terms: Terms) -> str:
    """The verdict, and what qualifies it."""
    if match.is_outdated:
        return (
            "This run was stored by version 0.1, whose one-shot gaps ignore noise and contexts; play it again in a "
            "new folder to have it judged."
        )
    if math.isnan(match.cce_gap):
        return f"The game does not tell what other actions earn, so play cannot be compared with {terms.game}."
    if match.verdict == "nash":
        sentences = _explain_nash(match, terms)
    elif match.verdict in ("inconclusive", "none"):
        sentences = _explain_no_equilibrium(match, terms)
    else:
        sentences = _explain_correlated(match, terms)
    return " ".join(sentences + _explain_last_rounds(match))


def _explain_nash(match: Judgement, terms: Terms) -> list[str]:
    sentences = [
        f"Play reached a Nash equilibrium of {terms.game}: in {_percent(match.nash_share)} of {terms.repetitions}, "
        f"no {terms.deviation} beats a player's own moves by {terms.allowance}, {AS_PLAYED}."
    ]
    if match.reached < QUORUM:
        sentences.append(
            f"Repetitions ended nearest to different equilibria of the one-shot game, {_percent(match.reached)} of "
            "them to the most common."
        )
    if match.gain_from_links > 0:
        sentences.append(
            f"The moves are linked, though, which earns {match.gain_from_links:.3g} a round more than those "
            "frequencies alone do in the one-shot game."
        )
    return sentences


def _explain_no_equilibrium(match: Judgement, terms: Terms) -> list[str]:
    regret = (
        f"in {_percent(1 - match.coarse_correlated_share)} of {terms.repetitions}, some {terms.deviation} beats a "
        f"player's own moves by {terms.allowance}, {AS_PLAYED}."
    )
    gap = f"That one-shot gap is {match.cce_gap:.3g} on average, and"
    if match.verdict == "none":
        return [f"Play reached no equilibrium of {terms.game}: {regret}", f"{gap} not clearly falling."]
    reason = "still falling" if match.cce_gap_falls else "luck might explain it"
    return [
        f"It is too early to tell whether play reaches an equilibrium of {terms.game}: {regret}",
        f"{gap} {reason}; {terms.advice}.",
    ]


def _explain_correlated(match: Judgement, terms: Terms) -> list[str]:
    if match.verdict == "correlated":
        kind = "correlated"
        share = match.correlated_share
        deviation = "swapping of actions for others"
    else:
        kind = "coarse correlated"
        share = match.coarse_correlated_share
        deviation = terms.deviation
    how_many = f"Only {_percent(match.nash_share)} of them" if match.nash_share else "None of them"
    trend = "still falling" if match.nash_gap_falls else "not clearly falling"
    return [
        f"Play reached a {kind} equilibrium of {terms.game}: in {_percent(share)} of {terms.repetitions}, no "
        f"{deviation} beats a player's own moves by {terms.allowance}, {AS_PLAYED}.",
        f"{how_many} reached a one-shot Nash equilibrium: against the others' frequencies alone, deviating gains "
        f"{match.nash_gap:.3g} a round, and that is {trend}.",
    ]


def _explain_last_rounds(match: Judgement) -> list[str]:
    if match.has_pattern:
        return ["The last rounds follow a pattern, so they are not draws from an equilibrium of the one-shot game."]
    if match.verdict == "inconclusive" and match.has_policy_gap:
        return [f"The last mixed strategies are no one-shot equilibrium: {_leaving(match)}."]
    if match.verdict != "nash":
        if match.ends_at_equilibrium:
            return ["The last rounds are at a Nash equilibrium of the one-shot game, so more rounds may get there."]
        return []
    if match.has_policy_gap:
        return [
            "That holds for the average over time. The last mixed strategies have not settled at a one-shot "
            f"equilibrium: {_leaving(match)}."
        ]
    if not match.settled:
        return ["That holds for the average over time; the last rounds have not settled at a one-shot equilibrium."]
    if match.pattern_is_unknown:
        return ["This stored run does not tell whether the last rounds are draws from the one-shot equilibrium."]
    return []


def _leaving(match: Judgement) -> str:
    return f"leaving them gains {match.policy_gap:.3g} a round"


def _percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"
