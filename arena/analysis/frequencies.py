"""How often each action was played, beside the equilibrium."""

import numpy as np
import pandas as pd

from arena.analysis.matches import estimate_columns, seat_columns, summary, texts, weigh_by_rounds, weighted_measure
from arena.analysis.nearest_equilibrium import nearest, values
from arena.core.numerics import Floats
from arena.ratings.unseen import Limits
from arena.scheduling.tally import GameResult

MAX_IN_A_CELL = 6  # frequencies


def frequencies(result: GameResult, quick: bool = False) -> pd.DataFrame:
    """See `Results.frequencies`."""
    schedule = result.schedule
    near = nearest(result, quick)
    match, option = np.indices((len(schedule.seating), schedule.n_options)).reshape(2, -1)
    actions = [name for seat in schedule.seats for name in seat.options]
    seat_of_option = np.repeat(np.arange(len(schedule.seats)), [seat.n_sites for seat in schedule.seats])
    seat = seat_of_option[option]
    usual = near.usual
    equilibrium = np.einsum("mr,mro->mo", usual, near.point) / usual.sum(axis=1)[:, None]
    limits = Limits(np.zeros(len(match)), np.ones(len(match)))
    return pd.DataFrame(
        {
            **seat_columns(schedule, match, seat),
            "action": texts(actions, option),
            **estimate_columns(result, "frequency", result.frequencies.swapaxes(1, 2), limits),
            "equilibrium": equilibrium.ravel(),
            "reached": np.where(near.index[:, 0] < 0, np.nan, usual.mean(axis=1))[match],
            "payoff": weighted_measure(result, "payoff").mean(axis=2)[match, seat],
            "value": values(schedule.game, schedule.settings.noise)[seat],
            "nash_gap": _nash_gaps(result)[match, seat],
        }
    )


def _nash_gaps(result: GameResult) -> Floats:
    """By match and seat."""
    return np.asarray(weigh_by_rounds(result, result.metric("nash_gap").swapaxes(1, 2)).mean(axis=2))


def at_a_glance(result: GameResult) -> pd.DataFrame:
    """The means of `summary` with each seat's Nash gap and, where its actions are few, its frequencies as one text."""
    table = summary(result)
    interval_ends = [name for name in table.columns if name.endswith(("_low", "_high"))]
    table = table.drop(columns=[name for name in interval_ends if not name.startswith("payoff")])
    table["nash_gap"] = _nash_gaps(result).ravel()
    sizes = [seat.n_sites for seat in result.schedule.seats]
    if max(sizes) <= MAX_IN_A_CELL:
        by_action = frequencies(result, quick=True)
        row_ends = np.cumsum(np.tile(sizes, len(result.schedule.seating)))[:-1]
        for name, column in (("frequencies", by_action.frequency), ("equilibrium", by_action.equilibrium)):
            if column.notna().all():
                table[name] = [_format_shares(shares) for shares in np.split(column.to_numpy(), row_ends)]
    return table.drop(columns=["cooperation", "lai_robbins"], errors="ignore")


def _format_shares(shares: Floats) -> str:
    return "\N{NO-BREAK SPACE}".join(f"{share:.2f}" for share in shares)
