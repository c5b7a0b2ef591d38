"""Counts a search's effort in simulated rounds, shows its progress, and ends it at Ctrl-C."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from arena.parallel.progress import monitor

Item = TypeVar("Item")


class Budget:
    """The rounds that a search may simulate. After Ctrl-C none are left, so that every stage ends with its best."""

    def __init__(self, rounds: int, task: str = "Searching") -> None:
        self.rounds = rounds
        self.task = task
        self.spent = 0
        self.was_interrupted = False
        self._reserve = 0  # for the stages after the present one

    @property
    def left(self) -> int:
        """The rounds that may still be simulated."""
        return 0 if self.was_interrupted else max(0, self.rounds - self.spent - self._reserve)

    def begin(self, rounds: int) -> None:
        """Start again, with so many rounds."""
        self.rounds = max(1, rounds)
        self.spent = 0

    def spend(self, rounds: int) -> None:
        """Count rounds as simulated."""
        self.spent += rounds

    @contextlib.contextmanager
    def part(self, share: float) -> Iterator[None]:
        """Within the block, only this share of what is left may be spent."""
        outer = self._reserve
        self._reserve += int((1 - share) * self.left)
        try:
            yield
        finally:
            self._reserve = outer

    def rank(self, score: Callable[[Item], float], items: Iterable[Item], share: float = 1.0) -> list[Item]:
        """The first items, as many as that share of the budget can score: best first, and one for each score."""
        by_score: dict[float, Item] = {}
        with self.part(share), self.until_interrupted():
            for item in itertools.takewhile(lambda _: self.left, items):
                by_score.setdefault(score(item), item)
        return [by_score[its] for its in sorted(by_score, reverse=True)]

    @contextlib.contextmanager
    def until_interrupted(self) -> Iterator[None]:
        """Leave the block at Ctrl-C, and go on after it."""
        try:
            yield
        except KeyboardInterrupt:
            self.was_interrupted = True

    def show_progress(self) -> contextlib.AbstractContextManager[None]:
        """Show a bar on a terminal or in a notebook, if the block takes long."""
        return monitor(lambda: (self.task, self.spent / self.rounds), shows_bar=True)
