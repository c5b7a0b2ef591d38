"""What is attacked, to what end, and with how much effort."""

import functools
from dataclasses import dataclass
from typing import Literal

from arena.bots.sources import PlayerSource
from arena.core.game import Game
from arena.core.seat import Seat
from arena.scheduling.settings import MatchSettings

Goal = Literal["exploit", "hurt"]


@dataclass(frozen=True, eq=False)
class Problem:
    """A `victim` in one `role` of a game of two seats. `effort` is the number of rounds that a search may simulate.

    The adversary's `goal` is to earn the most ("exploit"), or to hold the victim lowest ("hurt").
    """

    game: Game
    victim: PlayerSource
    role: str
    goal: Goal
    settings: MatchSettings
    effort: int

    @property
    def seed(self) -> int:
        """The seed of the search. What it finds is measured on another."""
        return self.settings.seed

    @functools.cached_property
    def seats(self) -> tuple[Seat, ...]:
        """Both seats, as their players see them."""
        return self.settings.seats(self.game)

    @property
    def victim_seat(self) -> Seat:
        """The seat that is attacked."""
        return next(seat for seat in self.seats if seat.role == self.role)

    @property
    def attacker_seat(self) -> Seat:
        """The adversary's seat."""
        return self.seats[1 - self.victim_seat.index]
