"""What is measured of a seat. A new measure is a field here, and the line of `SeatMeter` that fills it."""

import math
from typing import NamedTuple

from arena.core.ledger import Ledger
from arena.core.seat import Seat
from arena.engine.features import Features
from arena.engine.pattern import WINDOW, RecentMoves, evidence_of_pattern
from arena.engine.statistics import SeatStatistics


class Record(NamedTuple):
    """One seat in one repetition. Each field is a float, and a column of `Results.matches` unless it is `INTERNAL`."""

    rounds: float
    payoff: float  # the mean per round
    believed_payoff: float
    lies: float
    regret: float  # the total
    optimal: float  # the share of rounds in which the best action was played
    nash_gap: float
    late_nash_gap: float
    swap_regret: float
    pattern: float  # the evidence that the last moves were no independent draws
    policy_gap: float  # the Nash gap of the mixed strategies at the end, where all players give theirs
    drew: float  # 1 if any random number was drawn in the repetition


class CurvePoint(NamedTuple):
    """One seat after some of the rounds."""

    payoff: float
    regret: float
    recent_payoff: float  # since the point before
    believed_payoff: float
    optimal: float  # since the point before


class Gaps(NamedTuple):
    """The most that any seat gains in a round by leaving each kind of equilibrium."""

    nash_gap: float
    cce_gap: float
    ce_gap: float


METRICS = Record._fields
INTERNAL = ("nash_gap", "late_nash_gap", "swap_regret", "pattern", "policy_gap", "drew")  # for verdicts, intervals
QUANTITIES = CurvePoint._fields
THIN_QUANTITIES = QUANTITIES[:2]  # all that the curves of a large field keep
GAPS = Gaps._fields


class SeatMeter:
    """Follows one seat through a repetition. It is compiled with the loop, so it keeps to numbers and arrays."""

    def __init__(self, seat: Seat, ledger: Ledger, features: Features) -> None:
        self.ledger = ledger
        self.statistics = SeatStatistics(seat, features)
        self.shows_patterns = seat.n_seats > 1 and seat.n_contexts == 1  # with contexts, moves need not be independent
        self.last_moves = [0] * WINDOW  # each at the remainder of its round
        self.recent = RecentMoves()
        self.lies = 0  # that it has told or been told
        self.deception = 0.0  # how much more it believes to have earned than it has
        self.nash_gap = 0.0
        self.late_nash_gap = 0.0
        self.policy_gap = math.nan
        self.total_at_point = 0.0
        self.optimal_at_point = 0.0

    def add_move(self, round_number: int, move: int) -> None:
        """Take in the move that the player chose, before noise. Picks come as one number, which others may share."""
        self.last_moves[round_number & (WINDOW - 1)] = move

    def curve_point(self, rounds: int, since_point: int) -> CurvePoint:
        """The seat after so many rounds, of which some were played since the point before."""
        ledger = self.ledger
        share = 1.0 / rounds
        point = CurvePoint(
            payoff=ledger.total * share,
            regret=self.statistics.regret(ledger),
            recent_payoff=(ledger.total - self.total_at_point) / since_point,
            believed_payoff=(ledger.total + self.deception) * share,
            optimal=(ledger.optimal - self.optimal_at_point) / since_point,
        )
        self.total_at_point = ledger.total
        self.optimal_at_point = ledger.optimal
        return point

    def record(self, rounds: int, opponent: "SeatMeter", drew: bool) -> Record:
        """The seat at the end. Of several opponents, that in the seat before is given."""
        ledger = self.ledger
        return Record(
            rounds=float(rounds),
            payoff=ledger.total / rounds,
            believed_payoff=(ledger.total + self.deception) / rounds,
            lies=float(self.lies),
            regret=self.statistics.regret(ledger),
            optimal=ledger.optimal / rounds,
            nash_gap=self.nash_gap,
            late_nash_gap=self.late_nash_gap,
            swap_regret=ledger.swap_regret,
            pattern=evidence_of_pattern(self.recent, opponent.recent) if self.shows_patterns else 0.0,
            policy_gap=self.policy_gap,
            drew=float(drew),
        )


def late_stretch(length: int) -> int:
    """How many rounds count as the last stretch: few enough that a no-regret learner's cycles do not average out."""
    return math.ceil(min(length / 10, 3 * math.sqrt(length)))
