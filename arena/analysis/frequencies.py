"""How often each action was played, beside the equilibrium."""

import numpy as np
import pandas as pd

from arena.analysis.matches import estimate_columns, seat_columns, summary, texts, weigh_by_rounds, weighted_measure
from arena.analysis.nearest_equilibrium import nearest, values
from arena.core.numerics import Floats
from arena.ratings.unseen import Limits
from arena.scheduling.tally import GameResult

MAX_IN_A_CELL = 6


def frequencies(played: GameResult, quick: bool = False) -> pd.DataFrame:
    """See `Results.frequencies`."""
    schedule, near = played.schedule, nearest(played, quick)
    match, option = np.indices((len(schedule.seating), schedule.n_options)).reshape(2, -1)
    seat = np.repeat(np.arange(len(schedule.seats)), [its.n_sites for its in schedule.seats])[option]
    usual = near.usual
    limits = Limits(np.zeros(len(match)), np.ones(len(match)))
    return pd.DataFrame(
        {
            **seat_columns(schedule, match, seat),
            "action": texts([name for its in schedule.seats for name in its.options], option),
            **estimate_columns(played, "frequency", played.frequencies.swapaxes(1, 2), limits),
            "equilibrium": (np.einsum("mr,mro->mo", usual, near.point) / usual.sum(axis=1)[:, None]).ravel(),
            "reached": np.where(near.index[:, 0] < 0, np.nan, usual.mean(axis=1))[match],
            "payoff": weighted_measure(played, "payoff").mean(axis=2)[match, seat],
            "value": values(schedule.game, schedule.settings.noise)[seat],
            "nash_gap": _nash_gaps(played)[match, seat],
        }
    )


def _nash_gaps(played: GameResult) -> Floats:
    """By match and seat."""
    return np.asarray(weigh_by_rounds(played, played.metric("nash_gap").swapaxes(1, 2)).mean(axis=2))


def at_a_glance(played: GameResult) -> pd.DataFrame:
    """The means of `summary` with each seat's Nash gap and, where its actions are few, its frequencies as one text."""
    table, seats = summary(played), played.schedule.seats
    table = table[[name for name in table.columns if name.startswith("payoff") or not name.endswith(("_low", "_high"))]]
    table["nash_gap"] = _nash_gaps(played).ravel()
    if max(seat.n_sites for seat in seats) <= MAX_IN_A_CELL:
        long = frequencies(played, quick=True)
        ends = np.cumsum([seat.n_sites for seat in seats] * len(played.schedule.seating))[:-1]
        for name, column in (("frequencies", long.frequency), ("equilibrium", long.equilibrium)):
            if column.notna().all():
                table[name] = [
                    "\N{NO-BREAK SPACE}".join(f"{share:.2f}" for share in part)
                    for part in np.split(column.to_numpy(), ends)
                ]
    return table.drop(columns=["cooperation", "lai_robbins"], errors="ignore")
