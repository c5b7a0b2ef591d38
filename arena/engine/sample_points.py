"""The rounds at which the loop notes its curves."""

import math
from dataclasses import dataclass

import numpy as np

from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.scheduling.settings import MatchSettings

LARGE_FIELD = 1_000  # matches
FEWEST, MOST, THIN = 10, 100, 6


@dataclass(frozen=True, eq=False)
class SamplePoints:
    """Curves have a point after each round in `marks`; at those in `gauged`, about every doubling, the gaps do too.

    The curves of a large field are `thin`: they have few points, and only payoff and regret.
    """

    curve_rounds: Ints
    gap_rounds: Ints
    thin: bool

    @classmethod
    def of(cls, game: Game, settings: MatchSettings, matches: int) -> "SamplePoints":
        """By default there are so few points that noting them is a small part of the work."""
        horizon = settings.rounds * (3 if settings.length == "geometric" else 1)
        spacing = min(max(20, 2 * game.payoffs[0].size), 200) if isinstance(game, MatrixGame) else 10
        marks = _spread(horizon, settings.points or min(MOST, max(FEWEST, horizon // spacing)))
        doublings = horizon / 2.0 ** np.arange(max(4, math.floor(math.log2(horizon)) - 3))
        gauged = np.unique(marks[np.searchsorted(marks, doublings)])
        return cls(gauged[-THIN:], gauged[-THIN:], True) if matches > LARGE_FIELD else cls(marks, gauged, False)


def _spread(horizon: int, count: int) -> Ints:
    """About `count` rounds up to the horizon: every one at first, then in even ratios."""
    marks = [1] if count > 1 else [horizon]
    while marks[-1] < horizon:
        ratio = (horizon / marks[-1]) ** (1 / max(1, count - len(marks)))
        marks.append(min(horizon, max(marks[-1] + 1, round(marks[-1] * ratio))))
    return np.array(marks, np.int64)
