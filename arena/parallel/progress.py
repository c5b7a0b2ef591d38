"""Follows a run as it goes: for the progress bar, and to name a player that holds it up."""

import collections
import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

from arena.engine.status import BEFORE_PLAY, NO_SEAT
from arena.errors import printable
from arena.parallel.feeder import Feeder
from arena.scheduling.schedule import Schedule

TICK = 0.1  # seconds
TICKS_BEFORE_BAR = 15
SLOW_TICKS = 5


class Progress:
    """Looks at a feeder's executors. A player is slow at each tick that finds the same move of it under way."""

    def __init__(self, schedule: Schedule, feeder: Feeder, repetitions: int) -> None:
        self.task = "Compiling"
        self._schedule = schedule
        self._feeder = feeder
        self._repetitions = repetitions
        self._slow_ticks = collections.Counter[str]()
        self._last_seen: dict[object, object] = {}

    def look(self) -> tuple[str, float]:
        """What the executors are doing, and the share of the run that is done."""
        played = float(self._feeder.repetitions_played)
        for executor, batch in list(self._feeder.busy.items()):
            position = executor.status.position()
            played += position.row + max(0, position.round) / self._schedule.settings.rounds
            is_in_move = position.seat != NO_SEAT and position.round != BEFORE_PLAY
            if is_in_move and self._last_seen.get(executor) == (id(batch), position):
                player = batch.blocks.players[position.block, position.seat]
                self._slow_ticks[self._schedule.labels[player]] += 1
            self._last_seen[executor] = id(batch), position
        slow = self.slowest()
        return f"{self.task}; {slow} is slow" if slow else self.task, played / self._repetitions

    def slowest(self) -> str | None:
        """The player that has kept the run waiting longest, if any has for long."""
        for player, ticks in self._slow_ticks.most_common(1):
            if ticks >= SLOW_TICKS:
                return player
        return None


@contextlib.contextmanager
def monitor(tick: Callable[[], tuple[str, float]], shows_bar: bool) -> Iterator[None]:
    """Call `tick` now and then. The text and the share done that it returns show on a terminal or in a notebook."""
    finished = threading.Event()
    shows_bar = shows_bar and (sys.stderr.isatty() or "ipykernel" in sys.modules)

    def follow() -> None:
        ticks = 0
        while not finished.wait(TICK):
            tick()
            ticks += 1
            if shows_bar and ticks == TICKS_BEFORE_BAR:
                _show_bar(tick, finished)

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _show_bar(tick: Callable[[], tuple[str, float]], finished: threading.Event) -> None:
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = text, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task("", total=1)
        while not finished.wait(TICK):
            description, share = tick()
            bar.update(task, description=printable(description), completed=min(share, 1))
