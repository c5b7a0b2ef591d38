"""The tables of every repetition and of every match, and the columns that name a match in other tables."""

from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.nearest_equilibrium import values
from arena.core.numerics import Floats, Ints
from arena.engine.metrics import INTERNAL, METRICS
from arena.errors import unknown
from arena.ratings.intervals import Mean, mean_of, weigh_samples
from arena.ratings.unseen import Limits, allow_for_unseen
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult

_SHOWN = [name for name in METRICS if name not in ("rounds", *INTERNAL)]
TOTALS = ("lies", "regret")  # of a repetition; the other quantities are means per round
SHARES = ("optimal", "cooperation", "frequency")


def texts(names: Any, codes: Ints) -> Any:
    """A column of text, given as positions in a list of names."""
    return pd.Index(list(names), dtype="str").take(codes.ravel()).array


def seat_columns(schedule: Schedule, match: Ints, seat: Ints) -> dict[str, Any]:
    """Game, role, player and opponent of each (match, seat). Several opponents are joined by " & "."""
    labels = schedule.labels
    seating = schedule.seating
    n_seats = seating.shape[1]
    if n_seats == 2:
        opponent = texts(labels, seating[match, 1 - seat])
    else:
        joined = [
            " & ".join(labels[player] for other, player in enumerate(players) if other != own)
            for players in seating.tolist()
            for own in range(n_seats)
        ]
        opponent = texts(joined, match * n_seats + seat)
    return {
        "game": texts([schedule.game.label], np.zeros_like(match)),
        "role": texts([its.role for its in schedule.seats], seat),
        "player": texts(labels, seating[match, seat]),
        "opponent": opponent,
    }


def match_columns(schedule: Schedule, match: Ints) -> dict[str, Any]:
    """Game, player and opponent of each match. The player is the one in the first seat."""
    return {name: text for name, text in seat_columns(schedule, match, np.zeros_like(match)).items() if name != "role"}


def estimate_columns(result: GameResult, name: str, measured: Floats, limits: Limits) -> dict[str, Floats]:
    """The columns for the means of a quantity by match, seat or action, and repetition.

    The intervals allow for an unseen event within the `limits`, which are by the first two axes, flattened.
    """
    samples = measured if name in TOTALS else weigh_by_rounds(result, measured)
    chance = result.chance.repeat(measured.shape[1])
    unseen = allow_for_unseen(measured.reshape(len(chance), -1), chance, limits)
    interval = unseen.widen(mean_of(samples.reshape(len(chance), -1)))
    if name in SHARES:
        interval = Mean(*np.clip(interval, 0, 1))
    return _interval_columns(name, interval)


def _interval_columns(name: str, interval: Mean) -> dict[str, Floats]:
    return {name: interval.mean.ravel(), f"{name}_low": interval.low.ravel(), f"{name}_high": interval.high.ravel()}


def limits_of(result: GameResult, quantity: str, n_matches: int) -> Limits:
    """What a quantity lies between in a repetition of the usual length, by match and seat, flattened."""
    schedule = result.schedule
    low, high = np.tile(np.array([seat.payoff_range for seat in schedule.seats], float).T, n_matches)
    zeros = np.zeros(len(low))
    if quantity in SHARES:
        return Limits(zeros, zeros + 1)
    if quantity == "lies":
        return Limits(zeros, zeros + schedule.settings.rounds)
    if quantity == "regret":
        return Limits((low - high) * schedule.settings.rounds, (high - low) * schedule.settings.rounds)
    return Limits(low, high)


def has_liar(result: GameResult) -> bool:
    """Whether a seat of the game may lie."""
    return any(seat.reports_to is not None for seat in result.schedule.seats)


def particulars(result: GameResult) -> list[str]:
    """The quantities that only some games have, and this one does."""
    quantities = ["believed_payoff", "lies"] if has_liar(result) else []
    if not np.isnan(result.metric("optimal")[:1, :1, :]).all():
        quantities.append("optimal")
    if all(seat.cooperation is not None for seat in result.schedule.seats):
        quantities.append("cooperation")
    return quantities


def measure(result: GameResult, quantity: str) -> Floats:
    """A quantity by match, seat and repetition, as each repetition had it. For means, see `weighted_measure`."""
    if quantity in _SHOWN:
        return result.metric(quantity).swapaxes(1, 2)
    if quantity not in particulars(result):
        raise unknown(f"quantity of {result.schedule.game.label}", quantity, [*_SHOWN, *particulars(result)])
    return np.stack([result.shares(seat.index)[..., seat.cooperation] for seat in result.schedule.seats], axis=1)


def weighted_measure(result: GameResult, quantity: str) -> Floats:
    """A quantity by match, seat and repetition, for means and intervals: see `weigh_by_rounds`."""
    measured = measure(result, quantity)
    return measured if quantity in TOTALS else weigh_by_rounds(result, measured)


def weigh_by_rounds(result: GameResult, per_round: Floats) -> Floats:
    """Samples whose mean is the total over the total rounds: see `weigh_samples`.

    `per_round` holds means per round, with the match as its first axis and the repetition as its last.
    """
    if not result.schedule.settings.lengths_vary:
        return per_round
    rounds = result.metric("rounds")[:, :, 0]
    return weigh_samples(per_round, np.expand_dims(rounds, tuple(range(1, per_round.ndim - 1))))


def matches(result: GameResult) -> pd.DataFrame:
    """A row for each repetition and seat."""
    match, repetition, seat = np.indices(result.records.shape[:3]).reshape(3, -1)
    named = seat_columns(result.schedule, match, seat)
    rounds = result.metric("rounds").ravel()
    table = {"game": named.pop("game"), "repetition": repetition, **named, "rounds": rounds.astype(np.int64)}
    in_every_game = [name for name in _SHOWN if name != "optimal"]
    for quantity in dict.fromkeys([*in_every_game, *particulars(result)]):
        table[quantity] = measure(result, quantity).swapaxes(1, 2).flatten()
    table["lies"] = table["lies"].astype(np.int64)
    return pd.DataFrame(table | lai_robbins(result, rounds), copy=False)


def lai_robbins(result: GameResult, rounds: Any) -> dict[str, Floats]:
    """The column of the least regret that any consistent policy has in the long run, where the game knows it."""
    facts = result.schedule.game.facts
    return {"lai_robbins": facts["lai_robbins"] * np.log(rounds)} if "lai_robbins" in facts else {}


def summary(result: GameResult) -> pd.DataFrame:
    """A row for each match and seat, with means over the repetitions."""
    schedule = result.schedule
    match, seat = np.indices(schedule.seating.shape).reshape(2, -1)
    table = seat_columns(schedule, match, seat)
    for quantity in ["payoff", "regret", *particulars(result)]:
        limits = limits_of(result, quantity, len(schedule.seating))
        table |= estimate_columns(result, quantity, measure(result, quantity), limits)
        if quantity == "payoff":
            table["value"] = values(schedule.game, schedule.settings.noise)[seat]
    return pd.DataFrame(table | lai_robbins(result, schedule.settings.rounds))
