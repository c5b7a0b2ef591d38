"""The tables of every repetition and of every match, and the columns that name a match in other tables."""

from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.targets import values
from arena.engine import columns
from arena.engine.schedule import Schedule
from arena.engine.tally import Played
from arena.interfaces.errors import unknown
from arena.interfaces.numerics import Floats, Ints
from arena.ratings.intervals import mean_of

_COLUMNS = {
    "payoff": columns.PAYOFF,
    "believed_payoff": columns.BELIEVED,
    "lies": columns.LIES,
    "regret": columns.REGRET,
    "optimal": columns.OPTIMAL,
}
TOTALS = ("lies", "regret")  # of a repetition; the other quantities are means per round


def texts(names: Any, codes: Ints) -> Any:
    """A column of text, given as positions in a list of names."""
    return pd.Index(list(names), dtype="str").take(codes.ravel()).array


def seat_columns(schedule: Schedule, match: Ints, seat: Ints) -> dict[str, Any]:
    """Game, role, player and opponent of each (match, seat). Several opponents are joined by " & "."""
    labels, seating = schedule.labels, schedule.seating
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


def with_interval(name: str, samples: Floats) -> dict[str, Floats]:
    """The columns for a mean over the last axis, with its 95% interval."""
    return {f"{name}{end}": found.ravel() for end, found in zip(("", "_low", "_high"), mean_of(samples), strict=True)}


def has_liar(played: Played) -> bool:
    """Whether a seat of the game may lie."""
    return any(seat.reports_to is not None for seat in played.schedule.seats)


def particulars(played: Played) -> list[str]:
    """The quantities that only some games have, and this one does."""
    has = {
        "optimal": not np.isnan(played.records[:1, :1, :, columns.OPTIMAL]).all(),
        "cooperation": "cooperation" in played.schedule.game.facts,
    }
    return ["believed_payoff", "lies"] * has_liar(played) + [name for name in has if has[name]]


def measure(played: Played, quantity: str) -> Floats:
    """A quantity by match, seat and repetition, as each repetition had it. For means, see `weighted_measure`."""
    if quantity in _COLUMNS:
        return played.records[..., _COLUMNS[quantity]].swapaxes(1, 2)
    if quantity not in particulars(played):
        raise unknown(f"quantity of {played.schedule.game.label}", quantity, [*_COLUMNS, *particulars(played)])
    action = played.schedule.game.facts["cooperation"]
    return np.stack([played.shares(seat)[..., action] for seat in range(len(played.schedule.seats))], axis=1)


def weighted_measure(played: Played, quantity: str) -> Floats:
    """A quantity by match, seat and repetition, for means and intervals: see `weigh_by_rounds`."""
    measured = measure(played, quantity)
    return measured if quantity in TOTALS else weigh_by_rounds(played, measured)


def weigh_by_rounds(played: Played, per_round: Floats) -> Floats:
    """Samples whose mean is the total over the total rounds, and whose spread gives that ratio's interval.

    `per_round` holds means per round, with the match as its first axis and the repetition as its last. The samples
    are those of the delta method (Cochran, Sampling Techniques, chapter 6); one alone means nothing.
    """
    if played.schedule.settings.length != "geometric":
        return per_round
    rounds = played.records[:, :, 0, columns.ROUNDS]
    weights = rounds / rounds.mean(axis=1, keepdims=True)
    weights = np.expand_dims(weights, tuple(range(1, per_round.ndim - 1)))
    first = per_round[..., :1]  # measured from this, equal repetitions stay exactly equal
    ratio = first + (weights * (per_round - first)).mean(axis=-1, keepdims=True)
    return np.asarray(ratio + weights * (per_round - ratio))


def matches(played: Played) -> pd.DataFrame:
    """A row for each repetition and seat."""
    match, repetition, seat = np.indices(played.records.shape[:3]).reshape(3, -1)
    named, rounds = seat_columns(played.schedule, match, seat), played.records[..., columns.ROUNDS].ravel()
    table = {"game": named.pop("game"), "repetition": repetition, **named, "rounds": rounds.astype(np.int64)}
    for quantity in dict.fromkeys(["payoff", "believed_payoff", "lies", "regret", *particulars(played)]):
        table[quantity] = measure(played, quantity).swapaxes(1, 2).flatten()
    table["lies"] = table["lies"].astype(np.int64)
    return pd.DataFrame(table | lai_robbins(played, rounds), copy=False)


def lai_robbins(played: Played, rounds: Any) -> dict[str, Floats]:
    """The column of the least regret that any consistent policy has in the long run, where the game knows it."""
    facts = played.schedule.game.facts
    return {"lai_robbins": facts["lai_robbins"] * np.log(rounds)} if "lai_robbins" in facts else {}


def summary(played: Played) -> pd.DataFrame:
    """A row for each match and seat, with means over the repetitions."""
    schedule = played.schedule
    match, seat = np.indices(schedule.seating.shape).reshape(2, -1)
    table = seat_columns(schedule, match, seat) | with_interval("payoff", weighted_measure(played, "payoff"))
    table["value"] = values(schedule.game)[seat]
    for quantity in ["regret", *particulars(played)]:
        table |= with_interval(quantity, weighted_measure(played, quantity))
    return pd.DataFrame(table | lai_robbins(played, schedule.settings.rounds))
