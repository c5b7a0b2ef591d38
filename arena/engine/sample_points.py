"""The rounds at which the loop notes its curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.engine.metrics import QUANTITIES, THIN_QUANTITIES

LARGE_FIELD = 1_000  # matches
FEWEST_POINTS = 10
MOST_POINTS = 100
THIN_POINTS = 6


@dataclass(frozen=True, eq=False)
class SamplePoints:
    """Curves have a point after each of the `curve_rounds`, and gaps after the `gap_rounds`: about every doubling.

    The curves of a large field are `thin`: they have few points, and only payoff and regret.
    """

    curve_rounds: Ints
    gap_rounds: Ints
    thin: bool

    @classmethod
    def choose(cls, game: Game, horizon: int, points: int | Sequence[int] | None, n_matches: int) -> "SamplePoints":
        """`points` is their number, or their rounds. By default they are so few that noting them is little work."""
        spacing = min(max(20, 2 * game.payoffs[0].size), 200) if isinstance(game, MatrixGame) else 10
        usual_count = min(MOST_POINTS, max(FEWEST_POINTS, horizon // spacing))
        curve_rounds = _spread(horizon, points if isinstance(points, int) else usual_count)
        doublings = horizon / 2.0 ** np.arange(max(4, math.floor(math.log2(horizon)) - 3))
        gap_rounds = np.unique(curve_rounds[np.searchsorted(curve_rounds, doublings)])
        is_large = n_matches > LARGE_FIELD
        if is_large:
            gap_rounds = gap_rounds[-THIN_POINTS:]
            curve_rounds = gap_rounds
        if isinstance(points, Sequence):
            curve_rounds = np.array([number for number in points if number > 0] or [horizon])
        return cls(curve_rounds, gap_rounds, thin=is_large)

    @property
    def quantities(self) -> tuple[str, ...]:
        """What the curves keep."""
        return THIN_QUANTITIES if self.thin else QUANTITIES


def _spread(horizon: int, count: int) -> Ints:
    """About `count` rounds up to the horizon: every one at first, then in even ratios."""
    rounds = [1] if count > 1 else [horizon]
    while rounds[-1] < horizon:
        ratio = (horizon / rounds[-1]) ** (1 / max(1, count - len(rounds)))
        rounds.append(min(horizon, max(rounds[-1] + 1, round(rounds[-1] * ratio))))
    return np.array(rounds, np.int64)
