"""Whole tournaments at default settings, beside Axelrod, which plays a deterministic match once. Needs that library."""

import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import axelrod

import arena
from timing import seconds, show

GAME = "prisoners_dilemma"
ROUNDS = 200
REPETITIONS = 100
BOT = """TABLE = {table}


def play(mine, theirs):
    return TABLE[mine[-1] + theirs[-1]] if mine else {first!r}
"""
# The first move, and the replies to CC, CD, DC and DD.
RULES = list(itertools.product("CD", repeat=5))[:30]


def play_in_axelrod(make_players: Callable[[], list[Any]]) -> None:
    """With its own defaults, and so on one core."""
    axelrod.Tournament(make_players(), turns=ROUNDS, repetitions=REPETITIONS, seed=0).play(progress_bar=False)


def memory_one_players() -> list[Any]:
    """The rules as the library's own players."""
    return [
        axelrod.MemoryOnePlayer([float(reply == "C") for reply in replies], axelrod.Action.from_char(first))
        for first, *replies in RULES
    ]


def compare(work: str, players: Any, make_players: Callable[[], list[Any]]) -> dict[str, Any]:
    """A row of the table. This process has imported both libraries; the arena's workers have yet to."""
    ours = seconds(lambda: arena.tournament(GAME, players, ROUNDS, REPETITIONS).leaderboard(), runs=1)
    theirs = seconds(lambda: play_in_axelrod(make_players), runs=1)
    return {"work": work, "Axelrod, s": theirs, "ours, s": ours, "times": theirs / ours}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for number, (first, *replies) in enumerate(RULES):
            table = dict(zip(("CC", "CD", "DC", "DD"), replies, strict=True))
            (Path(folder) / f"bot{number}.py").write_text(BOT.format(table=table, first=first))
        rows = [compare("30 deterministic files", folder, memory_one_players)]
    first_field = axelrod.axelrod_first_strategies
    rows.append(compare("axelrod:first", "axelrod:first", lambda: [cls() for cls in first_field]))
    show("Default settings", rows)
