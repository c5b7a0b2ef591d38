"""Lets the compiled loop call a file's `play` function, so that only the bot itself is interpreted."""

import ctypes
from collections.abc import Callable

from arena.bots.function import FunctionBot
from arena.compiler.stubs import call_back
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.engine.bot_starter import BotStarter

FIRST_MOVE = -1  # in the place of the last actions
FAILED = -1  # on which the interpreter plays the block again, and meets the fault itself
_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class CallbackPlayer(Strategy, compiled=True):
    """Takes a bot's seat in machine code. Its parameters are the addresses of two callbacks."""

    start_bot: int
    ask_bot: int

    def start(self, seat: Seat) -> None:
        self.mine = FIRST_MOVE
        self.theirs = FIRST_MOVE

    def begin(self) -> None:
        _call_hook(self.start_bot)

    def act(self) -> int:
        return call_back(self.ask_bot, self.mine, self.theirs)

    def observe(self, turn: Turn) -> None:
        self.mine = turn.action
        self.theirs = turn.opponent_action


class CallbackHooks:
    """The loop's hooks in machine code. An address is 0 where no player stays in Python."""

    def __init__(self, begin: int = 0, end: int = 0) -> None:
        self.begin = begin
        self.end = end

    def begin_repetition(self) -> None:
        _call_hook(self.begin)

    def after_begin(self) -> None:
        """A function has nothing to begin."""

    def end_repetition(self) -> None:
        _call_hook(self.end)


def _call_hook(address: int) -> None:
    if address and call_back(address, 0, 0) == FAILED:
        raise RuntimeError


class Callbacks:
    """Makes C functions, and keeps them for as long as machine code may have their addresses."""

    def __init__(self, bots: BotStarter) -> None:
        self._bots = bots
        self._functions: list[object] = []
        self.hooks = CallbackHooks(self._hook(bots.begin_repetition), self._hook(bots.end_repetition))

    def make_player(self, seat: int) -> CallbackPlayer:
        """A player that stands for whichever bot the present block has in that seat."""
        bot: FunctionBot

        def start() -> None:
            nonlocal bot
            player = self._bots.start(seat).player
            assert isinstance(player, FunctionBot)
            bot = player

        def ask(mine: int, theirs: int) -> int:
            try:
                if mine != FIRST_MOVE:
                    bot.record(mine, theirs)
                return bot.act()
            except BaseException:
                return FAILED

        return CallbackPlayer(start_bot=self._hook(start), ask_bot=self._address(ask))

    def _hook(self, function: Callable[[], None]) -> int:
        def hook(first: int, second: int) -> int:
            try:
                function()
            except BaseException:
                return FAILED
            return 0

        return self._address(hook)

    def _address(self, function: Callable[[int, int], int]) -> int:
        c_function = _C_FUNCTION(function)
        self._functions.append(c_function)
        return ctypes.cast(c_function, ctypes.c_void_p).value or 0
