"""What plain Python bots cost in the arena, on one core, beside a bare loop that calls the same bot."""

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arena
from timing import pace, seconds, show

BOTS = {
    "copies": "def play(mine, theirs):\n    return theirs[-1] if theirs else 'C'",
    "looks back": "def play(mine, theirs):\n    return 'D' if 'D' in theirs[-3:] else 'C'",
    "draws": "import random\ndef play(mine, theirs):\n    return 'D' if random.random() < 0.1 else 'C'",
    "counts": "def play(mine, theirs):\n    return 'D' if theirs.count('D') > theirs.count('C') else 'C'",
}
CLASS = """
import arena
class Bot(arena.Strategy):
    def start(self, seat):
        self.calm = 3
    def act(self):
        return 0 if self.calm >= 3 else 1
    def observe(self, turn):
        self.calm = 0 if turn.opponent_action else self.calm + 1
"""
GAME = "prisoners_dilemma"
NOISE = 0.01  # so that every repetition is played


def define(source: str, name: str) -> Any:
    """A function or a class, as a notebook would define it."""
    scope: dict[str, Any] = {"__name__": "__main__"}
    exec(source, scope)
    return scope[name]


def bare_nanoseconds(play: Callable[[list[str], list[str]], str], rounds: int) -> float:
    """For a round. It checks no move, scores nothing and has no noise."""
    repetitions = max(1, 40_000 // rounds)

    def work() -> None:
        for _ in range(repetitions):
            first: list[str] = []
            second: list[str] = []
            for _ in range(rounds):
                one, other = play(first, second), play(second, first)
                first.append(one)
                second.append(other)

    return seconds(work) / rounds / repetitions * 1e9


def cost(name: str, form: str, player: Any, like: str, rounds: int) -> dict[str, Any]:
    """A row of the table. A file's worker takes a third of a second to start, so it plays for longer."""
    bare = bare_nanoseconds(define(BOTS[like], "play"), rounds)
    ours = 1e9 / pace(GAME, [player], rounds, 3 if form == "file" else 0.4, runs=1, noise=NOISE, workers=1)
    return {"bot": name, "form": form, "rounds": rounds, "bare, ns a round": bare, "ours": ours, "ratio": ours / bare}


def evaluator_milliseconds() -> dict[str, float]:
    """For one more candidate, over 10 repetitions of 200 rounds."""

    class Reactive(arena.Strategy, compiled=True):
        forgiveness: float

        def start(self, seat: arena.Seat) -> None:
            self.last = 0

        def act(self) -> int:
            return 0 if self.rng.random() < self.forgiveness else self.last

        def observe(self, turn: arena.Turn) -> None:
            self.last = turn.opponent_action

    evaluator = arena.Evaluator(GAME, "tit_for_tat", noise=NOISE)
    times = {}
    for name, make in {"a user's class": Reactive, "exp3": arena.strategies.Exp3}.items():
        best = math.inf
        for _ in range(5):
            began = time.perf_counter()
            for step in range(1, 201):
                evaluator.score(make(step / 201))
            best = min(best, time.perf_counter() - began)
        times[name] = best / 200 * 1e3
    return times


if __name__ == "__main__":
    rows = []
    for length in (200, 5_000):
        rows += [cost(name, "object", define(source, "play"), name, length) for name, source in BOTS.items()]
        rows.append(cost("looks back", "class", define(CLASS, "Bot"), "looks back", length))
        with tempfile.TemporaryDirectory() as folder:
            for name in ("looks back", "draws"):
                (file := Path(folder) / "bot.py").write_text(BOTS[name])
                rows.append(cost(name, "file", file, name, length))
    show("Plain Python", rows)
    show("One more candidate, in ms", [evaluator_milliseconds()])
