"""Python's side of a player that the compiled loop calls. It starts the player, and tells the loop what to call."""

import ctypes
import functools
import sys

import numpy as np

from arena.bots.checked import CheckedPlayer, as_action
from arena.bots.function import FunctionBot
from arena.core.composition import defines
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.engine.bot_starter import BotStarter
from arena.engine.callback import CallbackPlayer, Link
from arena.engine.shared_turn import share_turn

MAX_RECOGNISED = 16  # actions that machine code compares a move with, before it asks Python
_ACT = "act"
_PLAY = "play"
_OBSERVE = "observe"


def can_call_back(game: Game, seat: Seat) -> bool:
    """Whether all that a seat is told of a round fits in a `SharedTurn`. Only a matrix game's rewards never change."""
    is_plain = seat.picks is None and not seat.opponent_has_sites and seat.n_contexts == 1 and seat.reports_to is None
    return is_plain and not seat.expected and (type(game) is MatrixGame or not seat.sees_rewards)


class BotCaller:
    """Serves one seat. It holds every object whose `id` is in its link. `turn` is the seat's, in an unplayed match."""

    def __init__(self, seat: Seat, turn: Turn, bots: BotStarter) -> None:
        self._seat = seat
        self._template = turn
        self._bots = bots
        # A move is recognised by identity with a bot's own literal. Names that came in a pickle are other objects.
        self._names = list(map(sys.intern, seat.actions))
        self._their_names = list(map(sys.intern, seat.opponent_actions or ()))
        self._numbers = list(range(min(seat.n_actions, MAX_RECOGNISED)))
        self._as_action = functools.partial(as_action, seat=seat)
        self._chances = np.zeros(seat.n_actions)
        self._functions = {
            "start": self._start,
            "renew_turn": self._renew_turn,
            "ask_chances": self._ask_chances,
            "ask_converged": self._ask_converged,
        }
        functions = {name: id(function) for name, function in self._functions.items()}
        self._link = Link(observe=id(_OBSERVE), chances=self._chances.ctypes.data, **functions)
        self._renew_turn()

    def make_player(self) -> CallbackPlayer:
        """The strategy that takes the seat in machine code."""
        names = [id(name) for name in self._names]
        their_names = [id(name) for name in self._their_names] or [0]
        return CallbackPlayer(self._link, names, their_names, [id(number) for number in self._numbers])

    def _renew_turn(self) -> None:
        self._turn = share_turn(self._template)
        self._link.turn = id(self._turn)
        self._link.turn_fields = ctypes.addressof(self._turn)

    def _start(self) -> None:
        started = self._bots.start(self._seat.index)
        started.begin()
        self.player = started.player
        if not self._link_directly():
            self._link_methods(self.player, observer=self)

    def _ask_chances(self) -> int:
        chances = self.player.probabilities()
        if len(chances) != len(self._chances):
            return 0
        self._chances[:] = chances
        return len(chances)

    def _ask_converged(self) -> bool:
        return self.player.has_converged()

    def observe(self, turn: Turn) -> None:
        """Show a turn to a player that needs watching, and call it directly once it no longer does."""
        self.player.observe(turn)
        self._link_directly()

    def _link_directly(self) -> bool:
        player = self.player
        if isinstance(player, FunctionBot) and player.watch is None:
            self._link_function(player)
        elif isinstance(player, CheckedPlayer) and player.watch is None:
            self._link_methods(player.player, observer=player.player if defines(player.player, "observe") else None)
        else:
            return False
        return True

    def _link_function(self, bot: FunctionBot) -> None:
        self._find_action = bot.find_action
        link = self._link
        link.actor = id(bot)
        link.act = id(_PLAY)
        link.mine = id(bot.mine)
        link.theirs = id(bot.theirs)
        link.n_arguments = 3
        link.takes_numbers = not self._seat.has_numeric_names
        link.convert = id(self._find_action)

    def _link_methods(self, actor: Strategy, observer: object) -> None:
        link = self._link
        link.actor = id(actor)
        link.act = id(_ACT)
        link.mine = 0
        link.n_arguments = 1
        link.takes_numbers = True
        link.convert = id(self._as_action)
        link.observer = 0 if observer is None else id(observer)
