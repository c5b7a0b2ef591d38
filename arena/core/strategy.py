"""The class that a strategy's author extends."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, SupportsIndex, TypeVar

import numpy as np

from arena.core.live_state import LiveState
from arena.core.numerics import Floats, Ints
from arena.core.seat import Seat
from arena.core.subsets import Subsets
from arena.core.turn import Turn
from arena.specs.parametrized import Parametrized

if TYPE_CHECKING:
    from arena.core.composition import SharedState

Held = TypeVar("Held", bound="Strategy")


class Training(NamedTuple):
    """Where a trained strategy comes from. Its `members` are the strategies that it holds, and then itself."""

    untrained: "Strategy"
    seat: Seat
    members: Sequence["Strategy"]


class Strategy(Parametrized):
    """One player's way to play. Annotated fields are its parameters; only `act`, or `pick`, is required.

    A parameter that is a strategy, or a list or dictionary of them, is started and begun before its holder.
    """

    _kind = "strategy"
    _reserved = ("rng", "context", "isolated", "interactive")
    _inquiries = ("probabilities", "has_converged")
    _entry_points = ("begin", "act", "pick", "observe", "report", *_inquiries)
    isolated: ClassVar[bool] = False  # whether it must play in a process that can be killed
    interactive: ClassVar[bool] = False  # whether it talks to a person, and so is asked for its moves at the terminal
    _training: ClassVar[Training | None] = None  # of a player from `Results.trained`
    _is_trained: ClassVar[bool] = False  # whether it is such a player, or is held by one

    if TYPE_CHECKING:
        rng: ClassVar[np.random.Generator]
        _context: ClassVar[Ints]
        _subsets: ClassVar[Subsets]
        _shared: ClassVar["SharedState"]

    def fits(self, seat: Seat) -> str | None:
        """Why this strategy cannot play in that seat, or None if it can."""
        return None

    def start(self, seat: Seat) -> None:
        """Set up the state that every repetition begins from. Any Python will do, but no random draws."""

    def begin(self) -> None:
        """Make this repetition's own draws."""

    def act(self) -> int:
        """Choose an action."""
        return self._subsets.rank(self._subsets.hold(self.pick()))

    def pick(self) -> Ints:
        """Choose `seat.n_picks` distinct sites. A strategy that defines this plays games of sites at any size."""
        return self._subsets.unrank(self.act())

    def observe(self, turn: Turn) -> None:
        """Learn from a round. `turn.action` is not the chosen action where noise or a holder overruled it."""

    def report(self, picks: Ints, hits: Ints) -> None:
        """Lie, by editing `hits`: 1 for each of the seeker's `picks` that found a flag, else 0.

        The arena asks before `observe`, and only while fewer lies have been told than the parameter `budget`.
        """

    def probabilities(self) -> Floats:
        """The mixed strategy: the chance of each action at the next `act`, or of each site at the next `pick`.

        It draws nothing, and changes nothing that play reads. An empty array says that the chances are not known.
        """
        return self._subsets.chances[:0]

    def has_converged(self) -> bool:
        """Whether it has finished learning. With `stop_early=True`, the arena asks after each round."""
        return False

    @property
    def context(self) -> int:
        """The context of this round, in `act` and in `observe`. It is below `seat.n_contexts`."""
        return int(self._context[0])

    def hold(self, strategy: Held, seat: Seat) -> Held:
        """In `start`: a started copy of a strategy, for this one to call."""
        return self._shared.start_copy(strategy, seat)

    def _snapshot(self) -> Self:
        return copy.deepcopy(self) if self._training else super()._snapshot()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return LiveState.of(self).build(type(self)) if self._training else super().__deepcopy__(memo)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if self._training:
            return LiveState.build, (LiveState.of(self), type(self))
        return super().__reduce_ex__(protocol)
