"""Runs code once for each way that its random draws can go."""

from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn, TypeVar

Result = TypeVar("Result")
MAX_DRAWS = 100  # in one run


class CannotList(BaseException):
    """A player's states cannot be listed, for the reason in the message. No `except Exception` of its own sees this."""


class StateTooSmall(BaseException):
    """The player has read something that its state left out, and now holds. The listing must begin again."""


class Branches:
    """Code calls `choose` at each draw. `explore` runs it again and again, until every sequence of choices is made."""

    def __init__(self) -> None:
        self._path: list[int] | None = None  # the choices of this run, as far as they are fixed
        self._untried: list[list[int]] = []
        self._made = 0
        self._chance = 1.0
        self._abortion: BaseException | None = None

    def explore(self, run: Callable[[], Result]) -> Iterator[tuple[float, Result]]:
        """The chance and the result of each run. `run` must begin from the same state each time."""
        untried: list[list[int]] = [[]]
        while untried:
            self._untried = untried
            self._path = untried.pop()
            self._made = 0
            self._chance = 1.0
            try:
                result = run()
            finally:
                self._path = None
                self.check()
            yield self._chance, result

    def choose(self, chances: Sequence[float]) -> int:
        """One of the places that has a chance."""
        if self._path is None:
            self.abort(CannotList("the player draws before play begins"))
        if self._made == MAX_DRAWS:
            self.abort(CannotList("the player draws too often in one round"))
        if self._made == len(self._path):
            first, *others = [place for place, chance in enumerate(chances) if chance > 0]
            self._untried += [[*self._path, other] for other in others]
            self._path.append(first)
        place = self._path[self._made]
        self._made += 1
        self._chance *= chances[place]
        return place

    def abort(self, error: BaseException) -> NoReturn:
        """Raise an error, which `check` raises again in case that the code has caught it."""
        self._abortion = error
        raise error

    def check(self) -> None:
        """Raise the error that has ended a run, if one has."""
        error = self._abortion
        self._abortion = None
        if error:
            raise error from None
