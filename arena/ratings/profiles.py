"""The payoffs of a game with roles, for the ratings that need all roles at once."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from arena.core.numerics import Floats
from arena.errors import InputError
from arena.ratings.resampling import draw_means_allowing
from arena.ratings.unseen import Allowance

MAX_PROFILES = 1_024
QUICK_PROFILES = 256  # up to which there are intervals


@dataclass(frozen=True, eq=False)
class Profiles:
    """A profile is a player for each role, and so a match. `shape` is the number of each role's players."""

    shape: tuple[int, ...]
    n_matches: int
    samples: Callable[[], Floats]  # payoffs by appearance and repetition, with the matches in the order of the profiles
    unseen: Callable[[], Allowance]  # by appearance
    weights: dict[str, Floats] = field(default_factory=dict)  # that one role's rating found, for the others to use

    def payoffs(self) -> Floats:
        """The mean payoffs, with an axis for each role's player and a last one for the seat."""
        if self.n_matches < math.prod(self.shape):
            raise InputError("This needs all players of the roles to have met; rank by payoff, wins or worst_case.")
        if self.n_matches > MAX_PROFILES:
            raise InputError(
                f"With a population for each role, {self.n_matches:,} matches pass the limit of {MAX_PROFILES:,}; "
                "enter fewer players, or rank by another method."
            )
        return np.asarray(self.samples().mean(axis=1)).reshape(*self.shape, -1)

    def draw_payoffs(self, count: int) -> Iterator[Floats]:
        """Other mean payoffs that there might have been."""
        samples = self.samples()
        for means in draw_means_allowing(samples, self.unseen(), count, lambda rng: rng.standard_normal(len(samples))):
            yield means.reshape(*self.shape, -1)
