"""What is attacked, to what end, and with how much effort."""

import functools
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from arena.bots.pickled import PickledPlayer
from arena.bots.sources import PlayerSource
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.scheduling.settings import ExecutionOptions, MatchSettings

Goal = Literal["exploit", "hurt"]
Adversary = Strategy | PickledPlayer  # one that runs a copy of a file stays in workers, as the file does
MAX_ROUNDS = 10**7
HORIZON = 3  # times the mean length


@dataclass(frozen=True, eq=False)
class Problem:
    """A `victim` in one `role` of a game of two seats. `effort` is the number of rounds that a search may simulate.

    The adversary's `goal` is to earn the most ("exploit"), or to hold the victim lowest ("hurt"). An effort of 0
    stands for the default, until a search has worked that out. `limits` holds those on a file's time and memory.
    """

    game: Game
    victim: PlayerSource
    role: str
    goal: Goal
    settings: MatchSettings
    effort: int
    limits: ExecutionOptions = field(default_factory=ExecutionOptions)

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

    @property
    def horizon(self) -> int:
        """The rounds that an adversary plans for."""
        return self.settings.rounds * (1 if self.settings.length == "fixed" else HORIZON)

    @property
    def is_matrix(self) -> bool:
        """Whether the game is played by its table of payoffs alone, and what the seats see follows from the moves."""
        return type(self.game) is MatrixGame and not any(seat.expected for seat in self.seats)

    @functools.cached_property
    def payoffs(self) -> Floats:
        """In a matrix game: the attacker's table and the victim's, each by the attacker's action and the victim's."""
        assert isinstance(self.game, MatrixGame)
        tables = self.game.payoffs
        return tables if self.victim_seat.index == 1 else tables[::-1].transpose(0, 2, 1)

    def objective(self, payoffs: Floats) -> Floats:
        """What the adversary maximises, from its own payoffs and the victim's along the first axis."""
        return np.asarray(payoffs[0] if self.goal == "exploit" else -payoffs[1])


class Candidate(NamedTuple):
    """An adversary, with a sentence that says what it does."""

    strategy: Adversary
    description: str
    cost: int = 1  # how many times as slow as the others it makes a match


def check_attackable(game: Game, settings: MatchSettings) -> None:
    """Refuse a game or a length that no attack can handle."""
    if len(game.seats) != 2:
        raise InputError(f"Only games of two seats can be attacked, and {game.label} has {len(game.seats)}.")
    if settings.stop_early:
        raise InputError("Attacks compare matches of equal length; play the tournament without stop_early.")
    if settings.rounds > MAX_ROUNDS:
        raise InputError(f"Matches of more than {MAX_ROUNDS:,} rounds cannot be attacked; ask for fewer.")
