"""OpenSpiel's bots from the RoShamBo competitions as opponents: `roshambo:NAME` and `roshambo:all`."""

import ctypes
import functools
import os
from types import ModuleType

import numpy as np

import arena

from ..feedback import check_sees_opponent
from .base import LibraryPlayer, import_library, match_name

THROWS = 1000  # the competitions' length; some bots overrun their memory when they are made for another
WINS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]  # rock, paper, scissors


@functools.cache
def _library() -> ModuleType:
    return import_library("pyspiel", extra="roshambo")


@arena.register_library("roshambo")
def roshambo(name: str) -> list["RoshamboBot"]:
    """A bot of the RoShamBo competitions, as OpenSpiel ships it: `roshambo:greenberg`. `roshambo:all` enters all 43.

    Lanctot et al., Population-based evaluation in repeated rock-paper-scissors as a benchmark for multiagent
    reinforcement learning, 2023.
    """
    if os.name != "posix":
        raise arena.InputError("The roshambo: players can be seeded only on Linux and macOS; on Windows, use WSL.")
    library = _library()
    names = library.roshambo_bot_names()
    name = match_name(name, ["all", *names], "RoShamBo bot")
    members = names if name == "all" else [name]
    return [RoshamboBot(member=member, version=library.__version__, name=f"roshambo:{member}") for member in members]


class RoshamboBot(LibraryPlayer):
    """Plays the first rounds of a match of `THROWS`."""

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := check_sees_opponent(seat):
            return reason
        if seat.payoffs is None or not np.array_equal(np.sign(seat.payoffs[0] - seat.payoffs[1]), WINS):
            return "it plays only rock-paper-scissors, with the actions in that order"
        if seat.rounds is None or seat.rounds > THROWS:
            return f"it needs a known length of at most {THROWS:,} rounds"
        return None

    def start(self, seat: arena.Seat) -> None:
        game = _library().load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
        self.history = game.new_initial_state()

    def begin(self) -> None:
        # The bots draw from the C library's one generator. That is repeatable, since a process plays one match at once.
        ctypes.CDLL(None).srandom(int(self.rng.integers(2**31)))
        self.bot = _library().make_roshambo_bot(0, self.member, THROWS)

    def act(self) -> int:
        return int(self.bot.step(self.history))

    def observe(self, turn: arena.Turn) -> None:
        self.history.apply_actions([turn.action, turn.opponent_action])
