"""The moves so far, as a `play` function sees them."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

LONG_MATCH = 500  # rounds, beyond which searching a history costs more than keeping counts


class History(list[str]):
    """The moves so far, by name. It is read as fast as any list, and only the arena adds to it."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a history is read-only; list(history) makes a copy")

    append = extend = insert = pop = remove = clear = sort = reverse = __setitem__ = __delitem__ = __imul__ = _refuse

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or isinstance(other, str):
            return False
        return len(self) == len(other) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    __iadd__ = __add__  # type: ignore[assignment]

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[list[str]]]:
        return list, (list(self),)


class CountingHistory(History):
    """Counts a name in the same time in every round, by looking at each move once."""

    def __init__(self, moves: Iterable[str] = ()) -> None:
        list.extend(self, moves)
        self._counts: dict[str, tuple[int, int]] = {}  # by name: in how many moves, and how often

    def count(self, name: Any) -> int:
        if type(name) is not str:
            return super().count(name)
        seen, count = self._counts.get(name, (0, 0))
        count += self[seen:].count(name)
        self._counts[name] = len(self), count
        return count


class LongHistory(CountingHistory):
    """Answers `in` from its counts too."""

    def __contains__(self, name: object) -> bool:
        return self.count(name) > 0


def fastest_history(rounds: int | None) -> type[CountingHistory]:
    """The class for a match of that length. None is any length."""
    return LongHistory if rounds is None or rounds > LONG_MATCH else CountingHistory
