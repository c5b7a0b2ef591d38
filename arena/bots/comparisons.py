"""Catches a bot that compares a move's name with a number, or its number with a name. That is never equal."""

import sys
from collections.abc import Sequence
from types import FrameType, TracebackType

import numpy as np

from arena.bots.user_code import is_user_file
from arena.compiler.bytecode import OuterNames
from arena.core.seat import Seat
from arena.errors import IllegalMove

MAX_COMPARISONS = 200
MAX_ROUNDS = 1_000
_NAMES_IN_FULL = ("cooperate", "cooperation", "defect", "defection", "rock", "paper", "scissors", "heads", "tails")


def can_watch(names: OuterNames) -> bool:
    """Watched moves are new objects of a subclass, so a bot that looks at either would play otherwise with them."""
    return names.mentioned.isdisjoint(("is", "type", "__class__", "intern"))


class ComparisonWatch:
    """Hands out moves that tell it what they are compared with. A line that tries both kinds makes no mistake."""

    def __init__(self, seat: Seat) -> None:
        own = seat.actions if seat.enumerable else ()
        self._action_names = (own, seat.opponent_actions or ())
        self._comparisons = 0
        self._rounds = 0
        self._sound_lines: set[tuple[str, int]] = set()
        self._sound_names: set[object] = set()
        self._mistakes: dict[tuple[str, int], IllegalMove] = {}

    def name(self, name: str) -> str:
        """A move's name, watched."""
        move = _WatchedName(name)
        move.watch = self
        return move

    def number(self, number: int) -> int:
        """A move's number, watched."""
        move = _WatchedNumber(number)
        move.watch = self
        return move

    def goes_on(self) -> bool:
        """After a round: raise its first mistake, and tell whether the next round is still to be watched."""
        for line, mistake in self._mistakes.items():
            if line not in self._sound_lines:
                raise mistake
        self._rounds += 1
        return self._comparisons < MAX_COMPARISONS and self._rounds < MAX_ROUNDS

    def notice(self, move: str | int, other: object, frame: FrameType) -> None:
        """Take in a comparison that the code in a frame makes."""
        if self._comparisons > 2 * MAX_COMPARISONS or not is_user_file(frame.f_code.co_filename):
            return
        self._comparisons += 1
        line = frame.f_code.co_filename, frame.f_lineno
        if isinstance(move, str):
            is_sound = isinstance(other, str) and any(other in names for names in self._action_names)
            message = self._mistake_with_name(move, other)
        else:
            is_sound = isinstance(other, int)
            message = self._mistake_with_number(move, other)
        if is_sound:
            self._sound_lines.add(line)
            self._sound_names.add(other)
        elif message and line not in self._mistakes:
            place = TracebackType(None, frame, frame.f_lasti, frame.f_lineno)
            self._mistakes[line] = IllegalMove(message).with_traceback(place)

    def _mistake_with_name(self, move: str, other: object) -> str | None:
        for names in self._action_names:
            if isinstance(other, int | np.integer) and (0 <= other < len(names) or str(other) in names):
                return (
                    f"it compares the move {move!r} with the number {other}, but histories hold names: "
                    f"{list_actions(names)} (for no move yet, use None)"
                )
            meant = _name_meant(other, names)
            if meant is not None and meant not in self._sound_names:
                return f"it compares the move {move!r} with {other!r}, but the moves are {list_actions(names)}"
        return None

    def _mistake_with_number(self, move: int, other: object) -> str | None:
        for names in self._action_names:
            if _name_meant(other, names) is not None:
                return (
                    f"it compares the move {move} with {other!r}, but turns hold numbers, from 0: {list_actions(names)}"
                )
        return None


def _name_meant(word: object, names: Sequence[str]) -> str | None:
    """The name that a word is, in any letter case, as an initial or written out."""
    if not isinstance(word, str):
        return None
    word = word.casefold()
    for name in names:
        if word in (name.casefold(), name.casefold()[:1]) or (word in _NAMES_IN_FULL and word[0] == name.casefold()):
            return name
    return None


def list_actions(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    return ", ".join(map(repr, names[:8])) + (", ..." if len(names) > 8 else "")


class _WatchedName(str):
    watch: ComparisonWatch
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        self.watch.notice(str(self), other, sys._getframe(1))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        self.watch.notice(str(self), other, sys._getframe(1))
        return super().__ne__(other)

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[str]]:
        return str, (str(self),)


class _WatchedNumber(int):
    watch: ComparisonWatch
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        self.watch.notice(int(self), other, sys._getframe(1))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        self.watch.notice(int(self), other, sys._getframe(1))
        return super().__ne__(other)

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[int]]:
        return int, (int(self),)
