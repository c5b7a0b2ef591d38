"""Lets the compiled loop call a file's `play` function, so that only the bot itself is interpreted."""

import ctypes
from collections.abc import Callable
from typing import Any

from arena.bots.function import FunctionBot
from arena.compiler.instance import call_back
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn

BEGIN, FIRST_MOVE = -2, -1  # in the place of the last actions
FAILED = -1  # an illegal move, on which the interpreter plays the block again and meets the fault itself


class CallbackPlayer(Strategy, compiled=True):
    """Takes a bot's seat in machine code. It hands the last round's actions to the callback at `address`."""

    address: int

    def start(self, seat: Seat) -> None:
        self.mine, self.theirs = FIRST_MOVE, FIRST_MOVE

    def begin(self) -> None:
        call_back(self.address, BEGIN, BEGIN)

    def act(self) -> int:
        return call_back(self.address, self.mine, self.theirs)

    def observe(self, turn: Turn) -> None:
        self.mine, self.theirs = turn.action, turn.opponent_action


def callback(start: Callable[[], Any]) -> Any:
    """A C function that plays for the bot which `start` gives anew for each repetition."""
    player: FunctionBot | None = None

    def called(mine: int, theirs: int) -> int:
        nonlocal player
        try:
            if mine >= 0 and player:
                player.record(mine, theirs)
            elif mine == BEGIN:
                player = None
                player = start()
                return 0
            return player.act() if player else FAILED
        except BaseException:
            return FAILED

    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(called)
