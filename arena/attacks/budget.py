"""Counts a search's effort in simulated rounds, shows its progress, and ends it at Ctrl-C."""

import contextlib
from collections.abc import Iterator

from arena.parallel.progress import monitor


class Budget:
    """The rounds that a search may simulate. After Ctrl-C none are left, so that every stage ends with its best."""

    def __init__(self, rounds: int, task: str = "Searching") -> None:
        self.rounds = rounds
        self.task = task
        self.spent = 0
        self.was_interrupted = False

    @property
    def left(self) -> int:
        """The rounds that may still be simulated."""
        return 0 if self.was_interrupted else max(0, self.rounds - self.spent)

    def spend(self, rounds: int) -> None:
        """Count rounds as simulated."""
        self.spent += rounds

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
