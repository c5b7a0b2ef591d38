"""What it costs to look inside a match, on one core, and how long whole attacks take."""

import tempfile
from typing import Any

import arena
from timing import pace, seconds, show

EXTRAS: dict[str, dict[str, Any]] = {
    "nothing": {},
    'record="policy"': {"record": "policy"},
    'feedback="expected"': {"feedback": "expected"},
    "stop_early": {"stop_early": True},
}
SMALL = "chicken"
LARGE = "random_game(actions=30)"


def extras() -> list[dict[str, Any]]:
    """Nanoseconds a round, for a pair that never converges."""
    players = {"row": "q_learning(patience=1e9)", "column": "ewf"}
    rows = []
    for name, settings in EXTRAS.items():
        row: dict[str, Any] = {"asked for": name}
        for game in (SMALL, LARGE):
            row[game] = 1e9 / pace(game, players, 10_000, 0.3, workers=1, **settings)
        rows.append(row)
    return rows


def calls() -> list[dict[str, Any]]:
    """Seconds for a call, once its machine code is cached."""
    long = arena.tournament("bertrand", ["q_learning"], 2_000_000, 1, engine="compiled")
    tables = arena.tournament("bertrand", ["q_learning"], 1000, 50, record="values", points=10)
    env = arena.env("prisoners_dilemma", "gtft", rounds=10_000)

    def keep_moves() -> None:
        with tempfile.TemporaryDirectory() as folder:
            arena.tournament("prisoners_dilemma", "classics", noise=0.01, keep_moves=True, out=folder, report=False)

    def step() -> None:
        env.reset()
        for _ in range(10_000):
            env.step(0)

    work = {
        "trained, after 2 million rounds": lambda: long.trained("q_learning"),
        "replay of the last 100 of those": lambda: long.replay(start=1_999_900),
        "recorded, for 3.4 million numbers": tables.recorded,
        "the noisy classics, stored with all their moves": keep_moves,
        "10,000 steps of an environment": step,
        "attack on gtft, which is exact": lambda: arena.attack("prisoners_dilemma", "gtft", noise=0.05),
        "attack on exp3, which is a search": lambda: arena.attack("chicken", "exp3", rounds=1000),
    }
    return [{"call": name, "seconds": seconds(call, runs=1)} for name, call in work.items()]


if __name__ == "__main__":
    show("Looking inside, in ns a round", extras())
    show("Calls", calls())
