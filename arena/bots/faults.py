"""What went wrong with a player, and where."""

import inspect
import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots.file import BotFile
from arena.bots.function import FunctionBot
from arena.bots.user_code import is_user_code
from arena.core.strategy import Strategy, defines
from arena.errors import InputError

MAX_NAMED = 40


@dataclass(frozen=True)
class Fault:
    """A player's error. `round` counts from 0, and is None before play. `line` is None where it is not known."""

    player: str
    file: str | None
    line: int | None
    round: int | None
    message: str

    def __str__(self) -> str:
        place = f" ({self.file}{'' if self.line is None else f', line {self.line}'})" if self.file else ""
        return f"{self.player}{place}, {'before play' if self.round is None else f'round {self.round}'}: {self.message}"


@dataclass(frozen=True)
class LeftOut:
    """A player that does not play in a `game` (None: in any), or a file or class that is no entry."""

    name: str
    game: str | None
    reason: str


def describe_left_out(left_out: Sequence[LeftOut]) -> list[str]:
    """A sentence for each game and reason."""
    groups: dict[tuple[str | None, str], list[str]] = {}
    for entry in left_out:
        groups.setdefault((entry.game, entry.reason), []).append(entry.name)
    sentences = []
    for (game, reason), names in groups.items():
        who = ", ".join(names[:MAX_NAMED])
        if len(names) > MAX_NAMED:
            who += f" and {len(names) - MAX_NAMED:,} more"
        if len(names) > 1:
            who = f"Each of {who}"
        sentences.append(f"{who} sits out {game}: {reason}." if game else f"{who} is left out: {reason}.")
    return sentences


class PlayerError(RuntimeError):
    """A player failed in a way that has no exception of its own to raise: it hung, crashed or exited."""


def is_users(file: str) -> bool:
    """Whether a fault may be placed in that file. "<string>" holds the methods that a dataclass was given."""
    return is_user_code(file) and file != "<string>"


def fault_of(player: Strategy, number: int, message: str, line: int | None = None) -> Fault:
    """A fault in round `number` (-1: before play), placed at `line` or else where the player chooses its move."""
    file: str | None
    if isinstance(player, BotFile):
        file = player.path
    else:
        chooser = type(player).act if defines(player, "act") else type(player).pick
        code = getattr(inspect.unwrap(player.play if isinstance(player, FunctionBot) else chooser), "__code__", None)
        file, line = (code.co_filename, line or code.co_firstlineno) if code else (None, None)
    return Fault(player.label, file, line or None, None if number < 0 else number, message)


def fault_from(error: BaseException, player: Strategy, number: int, line: int | None = None) -> Fault:
    """The fault that an exception stands for, placed at the innermost line of the user's own code."""
    message = str(error) if isinstance(error, InputError) else traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, EOFError):
        message += " (a bot cannot call input())"
    if isinstance(error, ModuleNotFoundError) and isinstance(player, BotFile):
        message += " (a bot is one file, and can import only what is installed)"
    fault = fault_of(player, number, f"{message:.500}", line)
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [place for place in places if place[0] == fault.file] or [place for place in places if is_users(place[0])]
    return Fault(fault.player, *own[-1], fault.round, fault.message) if own else fault
