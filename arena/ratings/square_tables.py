"""What the cells of a square table are: payoffs, win rates, percent or counts of wins."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from arena.core.numerics import Floats
from arena.errors import InputError
from arena.ratings.board import payoff_tolerance
from arena.ratings.match_results import MatchResults, check_all_played, summarise
from arena.ratings.pairs import Pairs

Cells = Literal["payoffs", "win_rates", "percent", "wins", "margins"]

TOTALS = {"win_rates": 1, "percent": 100}  # of the two cells of a pair
MEANINGS = {"win_rates": "win rates", "percent": "win rates in percent"}
# How far a pair may miss its total, as a share of it.
ROUNDING = 0.011
NEAR = 0.05  # if all pairs do
FAR = 0.1  # if only some do
FEW_GAMES = 5  # below this, whole numbers around a diagonal of zeros are no sign of counts


@dataclass(frozen=True, eq=False)
class Reading:
    """Results, and a sentence on how they were taken. `doubt` says why the shares of wins may be otherwise."""

    pairs: Pairs
    note: str
    doubt: str | None = None


def read_square_table(table: Floats, players: tuple[str, ...], cells: Cells | None) -> Reading:
    """The results in a table with NaN where nobody met. Without `cells`, the numbers must tell what they are."""
    if cells == "wins":
        return _read_counts(table, players)
    if cells in TOTALS:
        _check_range(table, players, TOTALS[cells], MEANINGS[cells])
        return _read_shares(table, players, TOTALS[cells], MEANINGS[cells])
    if cells is not None or len(players) == 1:
        return _read_payoffs(table, players, None)
    for kind, total in TOTALS.items():
        if _are_shares(table, total):
            return _read_shares(table, players, total, MEANINGS[kind])
    totals = _pair_totals(table)
    if _may_be_counts(table) and np.ptp(totals) == 0 and not np.nan_to_num(table.diagonal()).any():
        return _read_shares(table, players, totals[0], f"counts of wins in {totals[0]:g} games")
    return _read_payoffs(table, players, _find_doubt(table))


def _off_diagonal(table: Floats) -> Floats:
    return table[~np.eye(len(table), dtype=bool) & ~np.isnan(table)]


def _pair_totals(table: Floats) -> Floats:
    return _off_diagonal(table + table.T)


def _fits_shares(table: Floats, total: float) -> bool:
    """Whether the cells lie within the total, and self-play is empty, 0 or about half of it."""
    diagonal = np.nan_to_num(table.diagonal())
    is_usual = (diagonal == 0) | (np.abs(diagonal / total - 0.5) <= FAR)
    return bool(is_usual.all() and np.nanmin(table) >= 0 and np.nanmax(table) <= total)


def _are_shares(table: Floats, total: float) -> bool:
    misses = np.abs(_pair_totals(table) / total - 1).round(9)
    if misses.max() <= ROUNDING:
        return bool(np.nanmin(table) >= 0)
    allowed = FAR if np.median(misses) <= ROUNDING else NEAR
    return _fits_shares(table, total) and misses.max() <= allowed


def _may_be_counts(table: Floats) -> bool:
    """A draw may count as half a win."""
    counts = _off_diagonal(table)
    totals = _pair_totals(table)
    if counts.min() < 0 or (counts % 0.5).any() or not totals.any():
        return False
    diagonal = table.diagonal()
    if np.isnan(diagonal).all():
        return True
    is_half = np.ptp(totals) == 0 and (diagonal == totals[0] / 2).all()
    return bool(np.median(totals) >= FEW_GAMES and (is_half or not np.nan_to_num(diagonal).any()))


def _find_doubt(table: Floats) -> str | None:
    """What else the cells may be, if that would change a pair's share of wins."""
    # Payoffs would give a pair to the higher cell outright, where counts or shares split it.
    is_split = _off_diagonal(np.minimum(table, table.T) * (table - table.T)).any()
    if is_split and _may_be_counts(table):
        return "counts of wins"
    totals = _pair_totals(table)
    for kind, total in TOTALS.items():
        shares = totals / total
        has_draws = shares.max() <= 1 + ROUNDING and np.median(shares) > 0.2
        is_near = np.median(np.abs(shares - 1)) <= FAR
        if _fits_shares(table, total) and (has_draws or is_near) and (is_split or (table % total > 0).any()):
            return f"{MEANINGS[kind]}, though not every pair adds up to {total}"
    return None


def _check_range(table: Floats, players: tuple[str, ...], most: float, meaning: str) -> None:
    outside = np.argwhere((table < 0) | (table > most))
    if len(outside):
        row, column = outside[0]
        raise InputError(
            f"{players[row]} has {table[row, column]:g} against {players[column]}, so the cells are not {meaning}."
        )


def _read_payoffs(table: Floats, players: tuple[str, ...], doubt: str | None) -> Reading:
    note = "The cells were taken as payoffs: each pair is one match, which the higher payoff wins."
    return Reading(_pairs_of(table, players, None), note, doubt)


def _read_shares(table: Floats, players: tuple[str, ...], total: float, meaning: str) -> Reading:
    table = np.where(np.eye(len(table), dtype=bool), total / 2, table)
    note = f"The cells were taken as {meaning}."
    misses = np.nan_to_num(np.abs(table + table.T - total))
    if misses.max() > ROUNDING * total:
        row, column = np.unravel_index(misses.argmax(), misses.shape)
        note += (
            f" Those of {players[row]} and {players[column]} add up to {table[row, column] + table[column, row]:.4g}, "
            f"not {total:g}; a pair's shortfall counts as draws, and its excess is scaled away."
        )
    return Reading(_pairs_of(table, players, total), note)


def _read_counts(table: Floats, players: tuple[str, ...]) -> Reading:
    _check_range(table, players, np.inf, "counts of wins")
    winner, loser = np.nonzero((table > 0) & ~np.eye(len(table), dtype=bool))
    results = MatchResults(winner, loser, np.ones(len(winner)), np.zeros(len(winner)), table[winner, loser])
    check_all_played(results, players)
    note = "The cells were taken as counts of wins; a payoff is the share of a pair's games that the player won."
    return Reading(summarise(results, players), note)


def _pairs_of(table: Floats, players: tuple[str, ...], total: float | None) -> Pairs:
    """Without the `total` of which the cells are shares, the higher cell of a pair wins outright."""
    row, column = np.nonzero(~np.isnan(table))
    own = table[row, column]
    other = table[column, row]
    margin = own - other
    payoff_range = (float(own.min()), float(own.max()))
    margin[np.abs(margin) <= payoff_tolerance(*payoff_range)] = 0
    means = {
        "payoff": own,
        "margin": margin,
        "wins": (margin > 0).astype(float),
        "win_margin": np.sign(margin) if total is None else margin / np.maximum(own + other, total),
    }
    return Pairs(players, row, column, payoff_range, means)
