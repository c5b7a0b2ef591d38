"""A function `play(mine, theirs)` as a strategy."""

import numbers
from collections.abc import Callable

import numpy as np

from arena.bots.checked import as_action
from arena.bots.comparisons import ComparisonWatch, list_actions
from arena.bots.history import History, fastest_history
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.errors import IllegalMove, InputError

Play = Callable[[History, History], object]


class FunctionBot(Strategy):
    """Plays by whichever function of the two histories it was last given."""

    def fits(self, seat: Seat) -> str | None:
        if not seat.sees_opponent or seat.opponent_actions is None:
            return "play(mine, theirs) needs one opponent whose moves it can see"
        return None

    def start(self, seat: Seat) -> None:
        self.seat = seat
        self.names = seat.actions
        self.their_names = seat.opponent_actions or ()
        self.actions: dict[object, int] = {}  # by the moves that the function has returned

    def restart(self, play: Play, watch: ComparisonWatch | None) -> None:
        """Begin a repetition, at a fraction of the cost of starting another bot.

        A watch sees a comparison only where the function makes it itself, so its histories keep no counts.
        """
        self.play = play
        self.watch = watch
        history = History if watch else fastest_history(self.seat.rounds)
        self.mine = history()
        self.theirs = history()

    def act(self) -> int:
        move = self.play(self.mine, self.theirs)
        if self.watch is not None and not self.watch.goes_on():
            self._stop_watching()
        return self.find_action(move)

    def find_action(self, move: object) -> int:
        """The action that a move stands for."""
        if type(move) is not str and type(move) is not int:
            return _as_action(move, self.seat)
        if move not in self.actions:
            self.actions[move] = _as_action(move, self.seat)
        return self.actions[move]

    def observe(self, turn: Turn) -> None:
        mine = self.names[turn.action]
        theirs = self.their_names[turn.opponent_action]
        list.append(self.mine, mine if self.watch is None else self.watch.name(mine))
        list.append(self.theirs, theirs if self.watch is None else self.watch.name(theirs))

    def _stop_watching(self) -> None:
        self.watch = None
        history = fastest_history(self.seat.rounds)
        self.mine = history(map(str, self.mine))
        self.theirs = history(map(str, self.theirs))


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
