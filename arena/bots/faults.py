"""What went wrong with a player, and where."""

import dataclasses
import pickle
import sys
import traceback
from dataclasses import dataclass

from arena.bots.sources import PlayerSource
from arena.bots.user_code import is_user_file
from arena.errors import InputError

MAX_MESSAGE = 500


@dataclass(frozen=True)
class Fault:
    """A player's error. `round` counts from 0, and is None before play. `line` is None where it is not known."""

    player: str
    file: str | None
    line: int | None
    round: int | None
    message: str

    @classmethod
    def at(cls, player: PlayerSource, round_number: int, message: str, line: int | None = None) -> "Fault":
        """A fault in a round (-1: before play), placed at `line` or else where the player chooses its move."""
        file, first_line = player.location()
        line = (line or first_line) if file else None
        return cls(player.label, file, line, None if round_number < 0 else round_number, message)

    @classmethod
    def from_exception(cls, error: BaseException, player: PlayerSource, round_number: int) -> "Fault":
        """The fault that an exception stands for, placed at the innermost line of the user's own code."""
        fault = cls.at(player, round_number, _describe(error, player)[:MAX_MESSAGE])
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own_places = [place for place in places if place[0] == fault.file]
        own_places = own_places or [place for place in places if can_be_blamed(place[0])]
        if not own_places:
            return fault
        file, line = own_places[-1]
        return dataclasses.replace(fault, file=file, line=line)

    def __str__(self) -> str:
        place = ""
        if self.file:
            place = f" ({self.file})" if self.line is None else f" ({self.file}, line {self.line})"
        time = "before play" if self.round is None else f"round {self.round}"
        return f"{self.player}{place}, {time}: {self.message}"


class PlayerError(RuntimeError):
    """A player failed in a way that has no exception of its own to raise: it hung, crashed or exited."""


def can_be_blamed(file: str) -> bool:
    """Whether a fault may be placed in that file. "<string>" holds the methods that a dataclass was given."""
    return is_user_file(file) and file != "<string>"


def _describe(error: BaseException, player: PlayerSource) -> str:
    if isinstance(error, InputError):
        return str(error)
    message = traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, EOFError):
        return f"{message} (a bot cannot call input())"
    if isinstance(error, ModuleNotFoundError) and player.isolated:
        return f"{message} (a bot is one file, and can import only what is installed)"
    return message


def picklable_error(error: BaseException) -> BaseException:
    """The error with its traceback as a note; or, where it cannot be sent or would end the program, a stand-in."""
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = PlayerError(repr(error))
    home = getattr(sys.modules.get(type(error).__module__), "__file__", "<frozen")
    if not isinstance(copy, Exception) or can_be_blamed(home):
        copy = PlayerError(repr(error))
    copy.add_note(f"In a worker process:\n{''.join(traceback.format_exception(error))}")
    return copy
