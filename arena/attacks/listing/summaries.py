"""A function of the two histories as a strategy that remembers only what the function asks about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from arena.attacks.listing.branches import Branches, CannotList, StateTooSmall
from arena.bots.function import FunctionBot
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn

MAX_MEMORY = 16  # moves at either end of a history


@dataclass(eq=False)
class Questions:
    """What a function has so far asked of one history."""

    branches: Branches
    first: int = 0  # moves
    last: int = 0
    length: bool = False
    most_counted: dict[str, float] = field(default_factory=dict)  # by name: 1 for `in`, and no limit for `count`

    def __deepcopy__(self, memo: dict[int, object]) -> "Questions":
        return self

    def begin_again(self) -> NoReturn:
        """After another question has been added."""
        if max(self.first, self.last) > MAX_MEMORY:
            self.branches.abort(CannotList("the player reads its whole history"))
        self.branches.abort(StateTooSmall())

    @property
    def longest(self) -> int:
        """Histories from this length on are not told apart by their length, unless that was asked for."""
        return max(1, self.first, self.last)


class Summary(Sequence[str]):
    """A history that can answer the `questions`. Any other is added to those, and the listing begins again."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._first: tuple[str, ...] = ()
        self._last: tuple[str, ...] = ()
        self._length = 0
        self._counts = [0] * len(questions.most_counted)

    def add(self, move: str) -> None:
        """Take in the latest move."""
        questions = self._questions
        self._first = (*self._first, move)[: questions.first]
        self._last = (*self._last, move)[-questions.last :] if questions.last else ()
        self._length = self._length + 1 if questions.length else min(self._length + 1, questions.longest)
        for place, (name, most) in enumerate(questions.most_counted.items()):
            self._counts[place] += int(name == move and self._counts[place] < most)

    def __bool__(self) -> bool:
        return self._length > 0

    def __len__(self) -> int:
        if not self._questions.length and self._length == self._questions.longest:
            self._questions.length = True
            self._questions.begin_again()
        return self._length

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return self._slice(place)
        if place < 0:
            return self._last_moves(-place)[place]
        if place < max(1, self._questions.first) or 2 * place < len(self) - 1:
            return self._first_moves(place + 1)[place]
        if place >= len(self):
            raise IndexError("list index out of range")
        return self[place - len(self)]

    def _slice(self, part: slice) -> list[str]:
        start = part.start or 0
        if part.step is None and start < 0 and (part.stop is None or part.stop < 0):
            return list(self._last_moves(-start)[part])
        if part.step is None and start == 0 and part.stop is not None and part.stop >= 0:
            return list(self._first_moves(part.stop)[part])
        return [self[place] for place in range(len(self))[part]]

    def _first_moves(self, count: int) -> tuple[str, ...]:
        if count > self._questions.first:
            self._questions.first = count
            self._questions.begin_again()
        return self._first

    def _last_moves(self, count: int) -> tuple[str, ...]:
        if count > self._questions.last:
            self._questions.last = count
            self._questions.begin_again()
        return self._last

    def _count_up_to(self, name: Any, most: float) -> int:
        most_counted = self._questions.most_counted
        if most_counted.get(name, 0) < most:
            most_counted[name] = most
            self._questions.begin_again()
        return self._counts[list(most_counted).index(name)]

    def count(self, value: Any) -> int:
        """How often a move was played."""
        return self._count_up_to(value, float("inf"))

    def __contains__(self, value: object) -> bool:
        return self._count_up_to(value, 1) > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or isinstance(other, str):
            return False
        if not other:
            return not self
        return len(self) == len(other) and list(self) == list(other)

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    def __mul__(self, times: int) -> list[str]:
        return list(self) * times

    __rmul__ = __mul__

    def copy(self) -> list[str]:
        """As a list's."""
        return list(self)

    def __repr__(self) -> str:
        return repr(list(self))


class SummaryBot(Strategy):
    """Plays a function, whose moves a started `FunctionBot` reads."""

    def __init__(self, play: Any, questions: tuple[Questions, Questions]) -> None:
        self.play = play
        self.mine = Summary(questions[0])
        self.theirs = Summary(questions[1])

    def start(self, seat: Seat) -> None:
        self.reader = FunctionBot()
        self.reader.start(seat)

    def act(self) -> int:
        return self.reader.find_action(self.play(self.mine, self.theirs))

    def observe(self, turn: Turn) -> None:
        self.mine.add(self.reader.names[turn.action])
        self.theirs.add(self.reader.their_names[turn.opponent_action])
