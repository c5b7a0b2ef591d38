"""Single matches from elsewhere, summed up for each pair of players."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.errors import InputError
from arena.ratings.board import quantity_range
from arena.ratings.intervals import critical
from arena.ratings.pairs import Pairs
from arena.ratings.unseen import agreement_of, unseen_share

OFTEN = 5  # matches that at least half of the pairs must have played for intervals
MAX_WITH_INTERVALS = 500  # players


@dataclass(frozen=True, eq=False)
class MatchResults:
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
        return bool(rivalry.any() and np.allclose(_sort_columns(listed), _sort_columns(mirrored)))

    def halve(self) -> "MatchResults":
        """The results, each of which was listed twice."""
        return dataclasses.replace(self, games=self.games / 2)


def _sort_columns(array: Floats) -> Floats:
    return array[:, np.lexsort(array[::-1])]


def check_all_played(results: MatchResults, players: tuple[str, ...]) -> None:
    """Refuse a player who met no other."""
    rivalry = (results.games > 0) & (results.player != results.opponent)
    idle = set(range(len(players))) - {*results.player[rivalry], *results.opponent[rivalry]}
    if idle:
        raise InputError(f"{players[min(idle)]} has no game against another player; add one, or drop it.")


def summarise(results: MatchResults, players: tuple[str, ...], has_spread: bool = True) -> Pairs:
    """The means of each cell, with errors where pairs met often. Results that are means themselves lack a spread."""
    played = np.tile(results.games > 0, 2)
    row = np.concatenate([results.player, results.opponent])[played]
    column = np.concatenate([results.opponent, results.player])[played]
    own = np.concatenate([results.own, results.other])[played]
    other = np.concatenate([results.other, results.own])[played]
    weights = np.tile(results.games, 2)[played]
    cells, cell = np.unique(row * len(players) + column, return_inverse=True)
    games = np.bincount(cell, weights)
    margin = own - other
    samples = {"payoff": own, "margin": margin, "wins": (own > other).astype(float), "win_margin": np.sign(margin)}
    means = {name: np.asarray(np.bincount(cell, weights * values) / games) for name, values in samples.items()}
    payoff_range = (float(own.min()), float(own.max()))
    errors = None
    if has_spread and np.median(games).round(6) >= OFTEN and len(players) <= MAX_WITH_INTERVALS:
        limits = {name: quantity_range(name, payoff_range) for name in samples}
        errors = {name: _standard_errors(samples[name], means[name], cell, weights, limits[name]) for name in samples}
    row, column = np.divmod(cells, len(players))
    return Pairs(players, row, column, payoff_range, means, errors, np.asarray(games, float))


def _standard_errors(values: Floats, means: Floats, cell: Ints, weights: Floats, limits: tuple[float, float]) -> Floats:
    """Each cell's standard error, with room for an unseen event where its matches nearly all agree."""
    games = np.asarray(np.bincount(cell, weights), float)
    squares = np.bincount(cell, weights * (values - means[cell]) ** 2)
    errors = np.sqrt(squares / games / np.maximum(games - 1, 1))
    distance = np.maximum(means - limits[0], limits[1] - means)
    exceptions = np.divide(squares, distance**2, out=np.zeros(len(games)), where=distance > 0)
    unseen = agreement_of(games, exceptions) * unseen_share(games) * distance
    return np.asarray(np.maximum(errors, unseen / critical(np.inf)))
