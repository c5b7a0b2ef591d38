"""Stands between the interpreted loop and code that may do anything."""

import contextlib
import copy
import numbers
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.bots.comparisons import ComparisonWatch
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy, defines
from arena.core.turn import Turn
from arena.errors import IllegalMove, InputError


def as_action(move: Any, seat: Seat) -> int:
    """The number of a move that was given by name or by number."""
    if isinstance(move, str) and move in seat.actions:
        return seat.actions.index(move)
    if isinstance(move, int | np.integer | np.bool_) and 0 <= move < seat.n_actions:
        return int(move)
    raise IllegalMove(f"it played {move!r:.60}, but the moves are {_names(seat)}, or 0 to {seat.n_actions - 1}")


def _names(seat: Seat) -> str:
    return ", ".join(map(repr, seat.actions[:8])) + (", ..." if seat.n_actions > 8 else "")


def _action_of_function(move: Any, seat: Seat) -> int:
    """As `as_action`. But a function sees only names, so its number may be a name, and its True could be any move."""
    if isinstance(move, bool | np.bool_):
        if str(move) in seat.actions:
            return seat.actions.index(str(move))
        raise IllegalMove(f"it played {move}, which could stand for any move; return one of {_names(seat)}")
    if not isinstance(move, numbers.Real) or not seat.has_numeric_name(float(move)):
        return as_action(move, seat)
    try:
        return seat.action(int(float(move)) if float(move).is_integer() else float(move))
    except InputError as error:
        raise IllegalMove(f"its move {str(error).rstrip('.')}") from None


class CheckedPlayer:
    """A user's strategy, whose moves may have any type, and which may keep the turns that it is given."""

    def __init__(self, player: Strategy, seat: Seat, watch: ComparisonWatch | None) -> None:
        self._watch = watch
        self._player, self._seat, self._n_actions = player, seat, seat.n_actions
        self._observes, self._picks = defines(player, "observe"), defines(player, "pick")
        self.report = player.report

    def act(self) -> int:
        move = self._player.act()
        return move if type(move) is int and 0 <= move < self._n_actions else as_action(move, self._seat)

    def pick(self) -> Sequence[int] | Ints:
        if not self._picks:
            return self._player._subsets.unrank(self.act())
        picks = self._player.pick()
        with contextlib.suppress(TypeError):
            if len(picks) == self._seat.n_picks:
                return [operator.index(site) for site in picks]
        raise IllegalMove(f"it picked {picks!r:.60}, but must give the numbers of {self._seat.n_picks} sites")

    def observe(self, turn: Turn) -> None:
        if self._observes:
            kept = turn.__copy__()
            if self._watch is None:
                return self._player.observe(kept)
            kept.action = self._watch.number(kept.action)
            kept._others = self._watch.number(kept._others)
            self._player.observe(kept)
            if not self._watch.goes_on():
                self._watch = None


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
    """Plays by a function `play(mine, theirs)` of the two histories."""

    play: Callable[[History, History], Any]

    def fits(self, seat: Seat) -> str | None:
        if not seat.sees_opponent or seat.opponent_actions is None:
            return "play(mine, theirs) needs one opponent whose moves it can see"
        return None

    def __deepcopy__(self, memo: dict[int, Any]) -> "FunctionBot":
        return copy.copy(self)  # the function is copied, or its file is run, for each repetition

    def start(self, seat: Seat) -> None:
        self.seat, self.names, self.their_names = seat, seat.actions, seat.opponent_actions or ()
        self.numbers: dict[str | int, int] = {name: number for number, name in enumerate(self.names)}
        self.my_moves: list[str] = []
        self.their_moves: list[str] = []
        self.mine, self.theirs = History(self.my_moves), History(self.their_moves)
        self.watch: ComparisonWatch | None = None

    def act(self) -> int:
        move = self.play(self.mine, self.theirs)
        if self.watch is not None and not self.watch.goes_on():
            self._stop_watching()
        if type(move) is not str and type(move) is not int:
            return _action_of_function(move, self.seat)
        if move not in self.numbers:
            self.numbers[move] = _action_of_function(move, self.seat)
        return self.numbers[move]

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
