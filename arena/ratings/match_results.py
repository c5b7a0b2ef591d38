"""Single matches from elsewhere, summed up for each pair of players."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.ratings.intervals import critical
from arena.ratings.pairs import Pairs
from arena.ratings.unseen import agreement_of, unseen_share

OFTEN = 5  # matches that at least half of the pairs must have played for intervals
MAX_WITH_INTERVALS = 500  # players


@dataclass(frozen=True, eq=False)
class Outcomes:
    """In `games` matches, `player` earned `own` and `opponent` earned `other`."""

    player: Ints
    opponent: Ints
    own: Floats
    other: Floats
    games: Floats

    def is_mirrored(self) -> bool:
        """Whether every match between two players is listed again from the other's side."""
        rivalry = (self.player != self.opponent) & (self.games > 0)
        listed = np.array([self.player, self.opponent, self.own, self.other, self.games])[:, rivalry].round(6)
        mirrored = listed[[1, 0, 3, 2, 4]]
        return bool(
            rivalry.any() and np.allclose(listed[:, np.lexsort(listed[::-1])], mirrored[:, np.lexsort(mirrored[::-1])])
        )

    def halve(self) -> "Outcomes":
        """The outcomes, each of which was listed twice."""
        return dataclasses.replace(self, games=self.games / 2)


def summarise(outcomes: Outcomes, players: tuple[str, ...], has_spread: bool = True) -> Pairs:
    """The means of each cell, with errors where pairs met often. Outcomes that are means themselves lack a spread."""
    played = np.tile(outcomes.games > 0, 2)
    row = np.concatenate([outcomes.player, outcomes.opponent])[played]
    column = np.concatenate([outcomes.opponent, outcomes.player])[played]
    own = np.concatenate([outcomes.own, outcomes.other])[played]
    other = np.concatenate([outcomes.other, outcomes.own])[played]
    weights = np.tile(outcomes.games, 2)[played]
    cells, cell = np.unique(row * len(players) + column, return_inverse=True)
    games = np.bincount(cell, weights)
    samples = {"payoff": own, "margin": own - other, "wins": (own > other) * 1.0, "win_margin": np.sign(own - other)}
    means = {name: np.asarray(np.bincount(cell, weights * values) / games) for name, values in samples.items()}
    errors = None
    if has_spread and np.median(games).round(6) >= OFTEN and len(players) <= MAX_WITH_INTERVALS:
        low = float(own.min())
        high = float(own.max())
        limits = {"payoff": (low, high), "margin": (low - high, high - low), "wins": (0, 1), "win_margin": (-1, 1)}
        errors = {name: _errors(samples[name], means[name], cell, weights, limits[name]) for name in samples}
    row, column = np.divmod(cells, len(players))
    return Pairs(players, row, column, (float(own.min()), float(own.max())), means, errors, np.asarray(games, float))


def _errors(values: Floats, means: Floats, cell: Ints, weights: Floats, limits: tuple[float, float]) -> Floats:
    """Each cell's standard error, with room for an unseen event where its matches nearly all agree."""
    games = np.asarray(np.bincount(cell, weights), float)
    squares = np.bincount(cell, weights * (values - means[cell]) ** 2)
    errors = np.sqrt(squares / games / np.maximum(games - 1, 1))
    distance = np.maximum(means - limits[0], limits[1] - means)
    exceptions = np.divide(squares, distance**2, out=np.zeros(len(games)), where=distance > 0)
    unseen = agreement_of(games, exceptions) * unseen_share(games) * distance
    return np.asarray(np.maximum(errors, unseen / critical(np.inf)))
