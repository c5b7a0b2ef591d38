"""What the checks in a user's compiled class cost: each class against the same code without them."""

import inspect
import re
import sys
import tempfile
import types
from pathlib import Path

import arena
from timing import pace, show

ROUNDS = 10_000
BUILT_INS = ("Uniform", "Exp3", "Ucb1", "Thompson", "RegretMatching", "FictitiousPlay", "QLearning")
GAMES = ("prisoners_dilemma", "random_game(20)")
PLAIN_EXP3 = """
import math
import numpy as np
import arena

class PlainExp3(arena.Strategy, compiled=True):
    gamma: float = 0.1

    def start(self, seat):
        self.n = seat.n_actions
        self.weights = np.ones(self.n)
        self.chances = np.zeros(self.n)

    def act(self):
        total = 0.0
        for action in range(self.n):
            total += self.weights[action]
        for action in range(self.n):
            self.weights[action] /= total
            self.chances[action] = (1 - self.gamma) * self.weights[action] + self.gamma / self.n
        left = self.rng.random()
        for action in range(self.n):
            left -= self.chances[action]
            if left < 0:
                return action
        return self.n - 1

    def observe(self, turn):
        estimate = turn.reward / self.chances[turn.action]
        self.weights[turn.action] *= math.exp(self.gamma * estimate / self.n)
"""


def load(source: str, module_name: str, folder: Path, package: str = "") -> types.ModuleType:
    """Run some source as a module. Its classes count as built-ins if its name is within `arena`."""
    file = folder / f"{module_name}.py"
    file.write_text(source, "utf-8")
    module = types.ModuleType(module_name)
    module.__package__ = package
    exec(compile(source, file, "exec"), vars(module))
    return module


def users_copy(built_in: type, folder: Path) -> type:
    """The same class from a copy of its file, which registers nothing."""
    source = inspect.getsource(sys.modules[built_in.__module__])
    source = re.sub(r"^@arena\.register.*?^(?=class|def)", "", source, flags=re.MULTILINE | re.DOTALL)
    module = load(source, f"users_{built_in.__name__}", folder, package=built_in.__module__.rpartition(".")[0])
    return getattr(module, built_in.__name__)


def nanoseconds(game: str, cls: type) -> float:
    """The time of one round of self-play."""
    return 1e9 / pace(game, {"row": cls, "column": cls}, ROUNDS, duration=0.15, runs=7, engine="compiled", workers=1)


def main() -> None:
    """Print the table."""
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built_ins = [getattr(arena.strategies, name) for name in BUILT_INS]
        pairs = [(built_in, users_copy(built_in, folder)) for built_in in built_ins]
        pairs.append(tuple(load(PLAIN_EXP3, name, folder).PlainExp3 for name in ("arena.plain", "users_plain")))
        for built_in, copy in pairs:
            for game in GAMES:
                unchecked = nanoseconds(game, built_in)
                checked = nanoseconds(game, copy)
                times = {"built-in, ns": round(unchecked), "user's, ns": round(checked)}
                rows.append({"class": built_in.__name__, "game": game, **times, "ratio": round(checked / unchecked, 1)})
    show("A round of self-play", rows)


if __name__ == "__main__":
    main()
