"""Whether the strategies of a match are an equilibrium of the repeated game: what each seat gains by another."""

import math
from typing import Any, NamedTuple

import pandas as pd

from arena.analysis.best_replies import BestReplies
from arena.analysis.matches import summary
from arena.attacks.duel import expect_payoffs
from arena.attacks.planning import TOLERANCE
from arena.attacks.result import Attack
from arena.core.numerics import Floats

ROUNDING = 10 * TOLERANCE  # of the payoff range
SURENESS = 1.5  # times the reach of its interval, that a measured gain must have to decide a verdict


class Gain(NamedTuple):
    """A seat's gain from the best reply that was found."""

    payoff: float
    best_payoff: float
    gain: float
    gain_low: float
    gain_high: float
    exact: bool

    @property
    def is_sure(self) -> bool:
        """Whether it is above 0 beyond doubt."""
        return self.gain_low > 0 and self.gain > SURENESS * (self.gain - self.gain_low)


def deviations(replies: BestReplies) -> pd.DataFrame:
    """See `Results.deviations`."""
    played = list(summary(replies.result).itertuples())
    rows = []
    for match in range(len(replies.schedule.seating)):
        seats: list[Any] = played[2 * match : 2 * match + 2]
        attacks = [replies.against(row.opponent, 1 - seat) for seat, row in enumerate(seats)]
        known = _work_out_payoffs(replies, match, seats)
        gains = [
            _find_gain(seats[seat], None if known is None else known[seat], attacks[seat], its.span)
            for seat, its in enumerate(replies.schedule.seats)
        ]
        verdict, explanation = _judge(seats, gains, attacks)
        for row, gain, attack in zip(seats, gains, attacks, strict=True):
            reply = attack.description if attack else None
            rows.append((row.game, row.role, row.player, row.opponent, *gain, verdict, reply, explanation))
    columns = ["game", "role", "player", "opponent", *Gain._fields, "verdict", "reply", "explanation"]
    return pd.DataFrame(rows, columns=columns)


def _work_out_payoffs(replies: BestReplies, match: int, seats: list[Any]) -> Floats | list[float] | None:
    """The true payoffs of a match, if it had no chance in it or both players are listed."""
    if not replies.result.chance[match]:
        return [row.payoff for row in seats]
    schedule = replies.schedule
    first, second = (replies.model(row.player, seat) for seat, row in enumerate(seats))
    payoffs = schedule.seats[0].payoffs
    if first is None or second is None or payoffs is None or not all(seat.sees_opponent for seat in schedule.seats):
        return None
    return expect_payoffs(first, second, payoffs, schedule.settings)


def _find_gain(row: Any, known: float | None, attack: Attack | None, span: float) -> Gain:
    """A player can always keep its strategy, so no gain is below 0."""
    payoff, low, high = (row.payoff, row.payoff_low, row.payoff_high) if known is None else [float(known)] * 3
    if attack is None:
        return Gain(payoff, math.nan, math.nan, math.nan, math.nan, exact=False)
    gain = attack.payoff - payoff
    least = gain - math.hypot(attack.payoff - attack.payoff_low, high - payoff)
    most = gain + math.hypot(attack.payoff_high - attack.payoff, payoff - low)
    gain, least, most = (0.0 if end <= ROUNDING * span else end for end in (gain, least, most))
    return Gain(payoff, payoff + gain, gain, least, most, exact=attack.exact and known is not None)


def _judge(seats: list[Any], gains: list[Gain], attacks: list[Attack | None]) -> tuple[str, str]:
    """The verdict, and a sentence on it."""
    match = f"{seats[0].player} v {seats[1].player}"
    if all(gain.exact and gain.gain == 0 for gain in gains):
        return "equilibrium", f"{match} is an equilibrium of the repeated game: no other strategy earns either more."
    sure = [seat for seat, gain in enumerate(gains) if gain.is_sure]
    if not sure:
        return "unknown", f"{match}: no strategy was found that surely earns either more, but one may exist."
    seat = max(sure, key=lambda seat: gains[seat].gain)
    attack = attacks[seat]
    assert attack
    amount = f"{'' if gains[seat].exact else 'about '}{gains[seat].gain:.3g}"
    advice = f"as {seats[seat].role}, another strategy gains {amount} a round over {seats[seat].player}"
    return "none", f"{match} is no equilibrium of the repeated game: {advice}. {attack.description}"
