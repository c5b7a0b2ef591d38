"""Follows a run as it goes: for the progress bar, and to name a player that holds it up."""

import collections
import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

from arena.errors import printable

TICK = 0.1  # seconds
TICKS_BEFORE_BAR = 15
SLOW_TICKS = 5


class SlowMoves:
    """Counts for each player the ticks at which one of its moves had been under way since the tick before."""

    def __init__(self) -> None:
        self._ticks = collections.Counter[str]()
        self._last: dict[object, object] = {}

    def see(self, lane: object, position: object, player: str) -> None:
        """Take in where a lane is, and whose code runs there."""
        if self._last.get(lane) == position:
            self._ticks[player] += 1
        self._last[lane] = position

    def slowest(self) -> str | None:
        """The player that has kept the run waiting longest, if any has for long."""
        for player, ticks in self._ticks.most_common(1):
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
