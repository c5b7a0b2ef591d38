"""Trembling hands: now and then a move is replaced by another."""

import math

import numpy as np
from numpy.random import Generator

from arena.core.numerics import Ints, below, shuffle
from arena.core.seat import Seat

NEVER = 2**62


def waiting_time(chance: float, rng: Generator) -> int:
    """How many trials fail before the first that succeeds."""
    if not 0 < chance < 1:
        return 0 if chance >= 1 else NEVER
    return int(min(math.log(1.0 - rng.random()) / math.log1p(-chance), 2.0**61))


def draw_length(mean: int, rng: Generator) -> int:
    """The rounds of a match that is as likely to end after each."""
    return 1 + waiting_time(1 / mean, rng)


class Noise:
    """One seat's slips. It draws the rounds between them, so that a round without one costs nothing."""

    def __init__(self, seat: Seat, rng: Generator) -> None:
        self.chance = seat.noise if seat.n_actions > 1 else 0.0
        self.rng = rng
        self.n_sites = seat.n_sites
        self.sites = np.arange(0 if seat.picks is None else seat.n_sites)

    def wait(self) -> int:
        """How many rounds pass before the next slip."""
        return waiting_time(self.chance, self.rng)

    def other_action(self, action: int) -> int:
        """Any action but this one."""
        other = below(self.n_sites - 1, self.rng)
        return other + int(other >= action)

    def draw_picks(self, picks: Ints) -> None:
        """Overwrite the picks with any distinct sites."""
        shuffle(self.sites, len(picks), self.rng)
        for place in range(len(picks)):
            picks[place] = self.sites[place]
