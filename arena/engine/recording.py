"""What `record=` keeps of the players and the game, and where each number goes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.core.numerics import Ints
from arena.errors import InputError, unknown

POLICY = "policy"


@dataclass(frozen=True, eq=False)
class Recording:
    """The `names` are noted after each of the `rounds`. A size is how many numbers a name has, or 0 if none is kept.

    The owners of values are the seats and, after them, the game. Each has columns for the largest size of each name.
    """

    names: Sequence[str] = ()
    rounds: Sequence[int] = ()
    player_sizes: Mapping[str, Sequence[Sequence[int]]] = field(default_factory=dict)  # by label, seat and name
    game_sizes: Sequence[int] = ()  # by name

    def choose(self, name: str | None) -> str:
        """One of the names, which may be left out if it is the only one."""
        if not self.names:
            raise InputError('Nothing was recorded; play the tournament with names such as record=["policy"].')
        if name is None and len(self.names) > 1:
            raise InputError(f"{len(self.names)} names were recorded; choose one, such as {self.names[0]!r}.")
        if name is not None and name not in self.names:
            raise unknown("recorded name", str(name), self.names)
        return name or self.names[0]

    def sizes(self, labels: Sequence[str], seating: Ints) -> Ints:
        """By match, owner and name. `seating` holds places among the labels."""
        n_matches, n_seats = seating.shape
        nothing = np.zeros((n_seats, len(self.names)), np.int64)
        by_player = np.array([self.player_sizes.get(label, nothing) for label in labels], np.int64)
        of_game = np.tile(np.array(self.game_sizes, np.int64), (n_matches, 1, 1))
        return np.concatenate([by_player[seating, np.arange(n_seats)], of_game], axis=1)

    @functools.cached_property
    def widths(self) -> Ints:
        """The number of columns, by owner and name."""
        if not self.names:
            return np.zeros((0, 0), np.int64)
        return np.vstack([np.max(list(self.player_sizes.values()), axis=0), self.game_sizes]).astype(np.int64)

    @functools.cached_property
    def starts(self) -> Ints:
        """The first column, by owner and name."""
        return np.asarray(self.widths.cumsum().reshape(self.widths.shape) - self.widths)

    @property
    def shape(self) -> tuple[int, int]:
        """The rounds and the columns of one repetition."""
        return len(self.rounds), int(self.widths.sum())

    @property
    def column_keys(self) -> Ints:
        """For each column a number that stands for its owner, its name and its position, whoever else plays."""
        widths = self.widths.ravel()
        positions = np.arange(widths.sum()) - np.repeat(self.starts.ravel(), widths)
        return np.asarray((np.repeat(np.arange(len(widths)), widths) << 32) + positions)
