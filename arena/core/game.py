"""The class that a game's author extends."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from arena.core.ledger import Ledger
from arena.core.numerics import Floats, Ints
from arena.core.seat import Seat
from arena.errors import InputError
from arena.specs.parametrized import Parametrized
from arena.specs.parser import format_value

Profile = tuple[Floats, ...]  # for each seat, the chance of each action, or of each site being picked


class Game(Parametrized):
    """The rules of a repeated game. Annotated fields are its parameters; only `describe` and `play` are required.

    Like a strategy, a game is copied and started before play, and draws from `self.rng`.
    """

    _kind = "game"
    _reserved = ("rng", "seats", "facts")
    _inquiries = ("is_over",)
    _entry_points = ("begin", "play", "retell", "settle", "update_swap_regret", "update_deviation_payoffs", "is_over")
    hindsight: ClassVar[bool] = False  # whether it keeps the ledgers' `gains`
    field: ClassVar[tuple[str, ...]] = ("learners", "uniform")  # who plays when the user names nobody

    if TYPE_CHECKING:
        rng: ClassVar[np.random.Generator]

    def describe(self) -> Sequence[Seat]:
        """The seats. Raise `InputError` here if the parameters do not go together."""
        raise NotImplementedError(f"{type(self).__name__} must define describe()")

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The seats, each knowing its place among the others."""
        return self._fixed_seats if self._is_snapshot else self._snapshot().seats

    def _snapshot(self) -> Self:
        twin = super()._snapshot()
        if twin is not self:
            vars(twin).pop("_fixed_seats", None)
        return twin

    @functools.cached_property
    def _fixed_seats(self) -> tuple[Seat, ...]:
        seats = self.describe()
        if not seats or len({seat.role for seat in seats}) < len(seats):
            raise InputError(f"{self.label} must describe at least one seat, and give each its own role.")
        profiles = math.prod(seat.n_actions for seat in seats)
        cooperation = self.facts.get("cooperation")
        cooperative = cooperation if isinstance(cooperation, Sequence) else [cooperation] * len(seats)
        placed = []
        for index, seat in enumerate(seats):
            seat = dataclasses.replace(
                seat,
                index=index,
                n_seats=len(seats),
                n_opponent_actions=profiles // seat.n_actions,
                cooperation=cooperative[index],
                symmetric=self.symmetric,
            )
            if len(seats) == 2:
                opponent = seats[1 - index]
                seat = dataclasses.replace(
                    seat,
                    opponent_actions=opponent.actions if opponent.enumerable else None,
                    opponent_has_sites=opponent.picks is not None,
                    opponent_cooperation=cooperative[1 - index],
                )
            placed.append(seat)
        return tuple(placed)

    @property
    def symmetric(self) -> bool:
        """Whether the seats are interchangeable, so that a pair of players need meet only once."""
        return False

    @property
    def constant_sum(self) -> bool:
        """Whether the payoffs always add up to the same total."""
        return False

    @property
    def facts(self) -> Mapping[str, Any]:
        """What results use: "lai_robbins" (a constant), "cooperation" (an action's number, or one for each seat)."""
        return {}

    def fits(self, rounds: int | None) -> str | None:
        """Why the game cannot last that many rounds (None: a random number), or None if it can."""
        return None

    def start(self, ledgers: Sequence[Ledger]) -> None:
        """Set up the state that every repetition begins from, without random draws."""

    def begin(self, ledgers: Sequence[Ledger]) -> None:
        """Make this repetition's own draws."""

    def play(self, ledgers: Sequence[Ledger]) -> None:
        """Score one round: read each ledger's `action`, or `picks`, and `pay` it."""
        raise NotImplementedError("a game must define play()")

    def is_over(self) -> bool:
        """Whether the round that was just played is the last. With `stop_early=True`, the arena asks after each."""
        return False

    def retell(self, ledger: Ledger, hits: Ints) -> float:
        """Show a seat the round as though it had those hits. Return the payoff it then believes; NaN if impossible."""
        return np.nan

    def settle(self, ledgers: Sequence[Ledger]) -> None:
        """Bring `gains` up to date, for a game that does not do so in every round."""

    def update_swap_regret(self, ledgers: Sequence[Ledger]) -> None:
        """Bring `swap_regret` up to date."""

    def update_deviation_payoffs(self, ledgers: Sequence[Ledger]) -> None:
        """Work out `deviation_payoffs` from the others' `shares`: for over two seats, and for mixed strategies."""

    def _rules_key(self) -> str:
        """A text that is the same for equal games, however they are named or were entered."""
        return f"{self._registered} {[format_value(getattr(self, name, None)) for name in self._parameters]}"

    def equilibria(self) -> Sequence[Profile] | None:
        """Nash equilibria, for a game whose structure gives them."""
        return None

    def best_response_payoffs(self, frequencies: Profile) -> Profile | None:
        """For each seat, the expected payoff of each action, or site, against the others' frequencies."""
        return None
