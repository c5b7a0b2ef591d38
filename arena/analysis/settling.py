"""Whether the last stretch of play looks like independent draws from an equilibrium."""

from dataclasses import dataclass

import numpy as np

from arena.analysis import trends
from arena.analysis.evidence import QUORUM, Evidence, is_mixed
from arena.analysis.noise import find_targets
from arena.analysis.trends import Flags
from arena.core.game import Profile
from arena.core.matrix_game import MatrixGame

PATTERN_EVIDENCE = 5.3  # independent draws show so much in at most 1 of 200 repetitions
STRAY_EVIDENCE = 0.4  # well above the 0.15 that independent draws were seen to show on average


@dataclass(frozen=True, eq=False)
class Settling:
    """Which play has settled, and which follows a pattern."""

    by_repetition: Flags  # by match and repetition
    by_match: Flags
    has_pattern: Flags  # by match
    has_policy_gap: Flags  # by match: whether the last mixed strategies are known, and too often no equilibrium


def judge_settling(evidence: Evidence) -> Settling:
    """A match has settled if enough repetitions have, and all of them together do not speak against it.

    Where the players give their last mixed strategies, those must be an equilibrium, and luck excuses nothing.
    """
    has_policy_gap = (evidence.gaps["policy_gap"] > evidence.allowed).any(axis=2)
    late_gaps = evidence.gaps["late_nash_gap"]
    by_luck = (evidence.luck + 1.25 * evidence.spread) / np.sqrt(evidence.stretch)
    is_near = (late_gaps <= evidence.allowed + by_luck).all(axis=2)
    has_pattern = (evidence.result.metric("pattern") > PATTERN_EVIDENCE).any(axis=2)
    has_pattern |= _mixes_without_chance(evidence, is_near & ~has_pattern)
    settled = is_near & ~has_policy_gap & ~has_pattern & ~_is_stuck(evidence)[:, None]
    is_near_on_average = ~evidence.exceeds_luck("late_nash_gap", evidence.stretch).any(axis=1)
    match_has_pattern = ~evidence.has_quorum(~has_pattern) | _has_faint_pattern(evidence)
    match_has_settled = evidence.has_quorum(settled) & is_near_on_average & ~match_has_pattern
    return Settling(settled, match_has_settled, match_has_pattern, has_policy_gap=~evidence.has_quorum(~has_policy_gap))


def _has_faint_pattern(evidence: Evidence) -> Flags:
    """By match: whether a seat's repetitions together show a pattern that each is too short to prove."""
    by_repetition = np.minimum(evidence.result.metric("pattern"), PATTERN_EVIDENCE)
    repetitions = by_repetition.shape[1]
    threshold = PATTERN_EVIDENCE + STRAY_EVIDENCE * (repetitions - 1)
    return np.asarray((by_repetition.sum(axis=1) > threshold).any(axis=1))


def _is_stuck(evidence: Evidence) -> Flags:
    """By match: whether the whole match shows a gap that the last stretch keeps, but is too short to prove."""
    curve = evidence.curves["nash_gap"]
    gap = evidence.mean(evidence.gaps["nash_gap"])
    late_gap = evidence.mean(evidence.gaps["late_nash_gap"])
    is_real = evidence.exceeds_luck("nash_gap", evidence.rounds)
    is_real |= trends.outlasts_luck(curve, evidence.result)[:, None] & (gap > evidence.allowed)
    is_kept = late_gap > np.maximum(evidence.allowed, gap / 2)
    return np.asarray((is_real & is_kept).any(axis=1) & ~trends.is_falling(curve, evidence.result))


def _mixes_without_chance(evidence: Evidence, in_question: Flags) -> Flags:
    """By match and repetition: whether the last stretch mixes actions although nothing was drawn."""
    result = evidence.result
    in_question = in_question & is_mixed(result) & ~result.chance[:, None]
    mixes = np.zeros_like(in_question)
    for match in np.flatnonzero(in_question[:, 0]).tolist():  # without chance, the repetitions are all the same
        mixes[match] = not _may_end_pure(evidence, match)
    return mixes


def _may_end_pure(evidence: Evidence, match: int) -> bool:
    """Whether one joint action can have filled the last stretch, going by the frequencies and the late gaps."""
    result = evidence.result
    game = result.schedule.game
    if not isinstance(game, MatrixGame):
        equilibria = find_targets(game, noise=0).equilibria
        return not equilibria or any(_is_pure(profile) for profile in equilibria)
    least_share = (evidence.stretch[match, 0, 0] - 0.5) / evidence.rounds[match, 0, 0]
    if (evidence.gaps["nash_gap"][match, 0] <= evidence.allowed).all():
        least_share = QUORUM  # or else it is the whole match's mixed equilibrium that explains a small late gap
    frequent = [np.flatnonzero(result.shares(seat.index)[match, 0] > least_share) for seat in game.seats]
    fits = np.ones([len(actions) for actions in frequent], bool)
    for seat, table in enumerate(game.payoffs):
        gaps = (table.max(axis=seat, keepdims=True) - table)[np.ix_(*frequent)]
        rounding = evidence.rounding[seat] * evidence.rounds[match, 0, 0]
        fits &= np.abs(gaps - evidence.gaps["late_nash_gap"][match, 0, seat]) <= rounding
    return bool(fits.any())


def _is_pure(profile: Profile) -> bool:
    shares = np.concatenate(profile).round(9)
    return bool(np.isin(shares, (0, 1)).all())
