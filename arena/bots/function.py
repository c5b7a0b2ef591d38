"""A function `play(mine, theirs)` as a strategy."""

import copy
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.bots.checked import as_action
from arena.bots.comparisons import ComparisonWatch, list_actions
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.errors import IllegalMove, InputError


class History:
    """The moves so far, by name: a read-only view of a list."""

    # Slots that hold the list's own methods make every operation as fast as the list's.
    __slots__ = ("__contains__", "__getitem__", "__iter__", "__len__", "__repr__", "__reversed__", "count", "index")

    def __init__(self, moves: list[str]) -> None:
        for name in self.__slots__:
            object.__setattr__(self, name, getattr(moves, name))

    def __getattr__(self, name: str) -> Any:
        if name == "copy":
            return lambda: list(self)
        raise AttributeError(f"a history is a read-only sequence and has no {name}; list(history) makes a copy")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a history is read-only")

    def __eq__(self, other: Any) -> bool:
        return (
            isinstance(other, Sequence)
            and not isinstance(other, str)
            and len(self) == len(other)
            and list(self) == list(other)
        )

    def __add__(self, other: Any) -> list[str]:
        return [*self, *other]

    def __radd__(self, other: Any) -> list[str]:
        return [*other, *self]


Sequence.register(History)


class FunctionBot(Strategy):
    """Plays by a function of the two histories."""

    play: Callable[[History, History], object]

    def __deepcopy__(self, memo: dict[int, object]) -> "FunctionBot":
        return copy.copy(self)  # its source makes one for each repetition

    def fits(self, seat: Seat) -> str | None:
        if not seat.sees_opponent or seat.opponent_actions is None:
            return "play(mine, theirs) needs one opponent whose moves it can see"
        return None

    def start(self, seat: Seat) -> None:
        self.seat = seat
        self.names = seat.actions
        self.their_names = seat.opponent_actions or ()
        self.actions: dict[object, int] = {}  # by the moves that the function has returned
        self.my_moves: list[str] = []
        self.their_moves: list[str] = []
        self.mine = History(self.my_moves)
        self.theirs = History(self.their_moves)
        self.watch: ComparisonWatch | None = None

    def act(self) -> int:
        move = self.play(self.mine, self.theirs)
        if self.watch is not None and not self.watch.goes_on():
            self._stop_watching()
        if type(move) is not str and type(move) is not int:
            return _as_action(move, self.seat)
        if move not in self.actions:
            self.actions[move] = _as_action(move, self.seat)
        return self.actions[move]

    def observe(self, turn: Turn) -> None:
        self.record(turn.action, turn.opponent_action)

    def record(self, mine: int, theirs: int) -> None:
        """Add a round to the histories."""
        if self.watch is None:
            self.my_moves.append(self.names[mine])
            self.their_moves.append(self.their_names[theirs])
        else:
            self.my_moves.append(self.watch.name(self.names[mine]))
            self.their_moves.append(self.watch.name(self.their_names[theirs]))

    def _stop_watching(self) -> None:
        self.watch = None
        self.my_moves[:] = map(str, self.my_moves)
        self.their_moves[:] = map(str, self.their_moves)


def _as_action(move: object, seat: Seat) -> int:
    """A function sees only names, so its number may be a name, and its True could be any move."""
    if isinstance(move, bool | np.bool_):
        if str(move) in seat.actions:
            return seat.actions.index(str(move))
        raise IllegalMove(
            f"it played {move}, which could stand for any move; return one of {list_actions(seat.actions)}"
        )
    if not isinstance(move, numbers.Real) or not seat.has_numeric_name(number := float(move)):
        return as_action(str(move) if isinstance(move, str) else move, seat)
    try:
        return seat.action(int(number) if number.is_integer() else number)
    except InputError as error:
        raise IllegalMove(f"its move {str(error).rstrip('.')}") from None
