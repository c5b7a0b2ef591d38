"""Circles of players in which each beats the next, which no ranking can honour."""

import bisect
from dataclasses import dataclass
from typing import Any

import numpy as np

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
    from scipy.sparse import csgraph, csr_array

    if not board.square or len(board.players) < 3:
        return None
    mean, low, _ = board.intervals("margin", TAIL / len(board.players))
    margins = np.nan_to_num(board.spread_out(np.where((mean > board.tolerance) & ~(low <= 0), mean, 0)))
    margins[margins.T > 0] = 0  # with more than two seats, each of two players can lead in its own matches
    levels = np.unique(margins[margins > 0])

    def beats(level: int) -> Any:
        return csr_array(margins >= levels[level])

    def is_acyclic(level: int) -> bool:
        return bool(csgraph.connected_components(beats(level), connection="strong")[0] == len(margins))

    if (level := bisect.bisect_left(range(len(levels)), True, key=is_acyclic) - 1) < 0:
        return None
    # Every cycle that is left uses a narrowest win; the way back from one of them closes it.
    _, parts = csgraph.connected_components(beats(level), connection="strong")
    winner, loser = np.argwhere((margins == levels[level]) & (parts[:, None] == parts))[0]
    _, before = csgraph.breadth_first_order(beats(level), loser)
    path = [winner]
    while path[-1] != loser:
        path.append(before[path[-1]])
    return Cycle(tuple(board.players[player] for player in [winner, *path[:0:-1]]), float(levels[level]))
