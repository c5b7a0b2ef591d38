"""Circles of players in which each beats the next, which no ranking can honour."""

import bisect
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import Floats, Ints
from arena.ratings.board import Board
from arena.ratings.intervals import TAIL


@dataclass(frozen=True)
class Cycle:
    """Each of the `players` beats the next, and the last the first, by at least `margin` a round."""

    players: tuple[str, ...]
    margin: float

    def __str__(self) -> str:
        return f"{self.players[0]} beats " + ", which beats ".join([*self.players[1:], self.players[0]])


def strongest(board: Board) -> Cycle | None:
    """The cycle whose narrowest win is widest. Only wins that chance does not explain count."""
    if not board.square or len(board.players) < 3:
        return None
    margins = _sure_margins(board)
    levels = np.unique(margins[margins > 0])

    def is_acyclic(level: float) -> bool:
        return len(set(_strong_components(margins >= level))) == len(margins)

    cyclic_levels = bisect.bisect_left(levels, True, key=is_acyclic)
    if cyclic_levels == 0:
        return None
    narrowest = levels[cyclic_levels - 1]
    return Cycle(tuple(board.players[player] for player in _trace_cycle(margins, narrowest)), float(narrowest))


def _sure_margins(board: Board) -> Floats:
    """By how much each row's player beats each column's; 0 unless it surely does."""
    mean, low, _ = board.intervals("margin", TAIL / len(board.players))
    is_sure = (mean > board.tolerance) & ~(low <= 0)  # `low` is NaN where there are no intervals
    margins: Floats = np.nan_to_num(board.spread_out(np.where(is_sure, mean, 0)))
    margins[margins.T > 0] = 0  # with more than two seats, each of two players can lead in its own matches
    return margins


def _strong_components(beats: NDArray[np.bool_]) -> Ints:
    """A number for each player, which is the same for those that a chain of wins links both ways."""
    from scipy.sparse import csgraph, csr_array

    return np.asarray(csgraph.connected_components(csr_array(beats), connection="strong")[1])


def _trace_cycle(margins: Floats, narrowest: float) -> list[int]:
    """Every cycle of wins this wide uses a narrowest one; the way back from its loser to its winner closes it."""
    from scipy.sparse import csgraph, csr_array

    beats = margins >= narrowest
    components = _strong_components(beats)
    in_a_cycle = components[:, None] == components
    winner, loser = np.argwhere((margins == narrowest) & in_a_cycle)[0]
    _, beaten_by = csgraph.breadth_first_order(csr_array(beats), loser)
    backwards = [beaten_by[winner]]
    while backwards[-1] != loser:
        backwards.append(beaten_by[backwards[-1]])
    return [winner, *reversed(backwards)]
