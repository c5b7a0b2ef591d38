"""Plays the jobs on standard input, and looks for NaN in the players' memory."""

import json
import sys
from unittest import mock

import numpy as np

import arena
from arena.compiler.types import Array
from arena.engine.runner import Runner


def floats(image):
    memory = image.memory
    for word, layout in image.strategies:
        for name, (offset, kind) in layout.slots.items():
            start = word + offset
            if kind == "float64":
                yield name, memory[start : start + 1].view(float)
            elif isinstance(kind, Array) and kind.writable and kind.dtype == "float64":
                first, count = (memory[start] - memory.ctypes.data) // 8, memory[start + 2 :][: kind.ndim].prod()
                yield name, memory[first : first + count].view(float)


for spec, game, roles in json.load(sys.stdin):
    with mock.patch.object(Runner, "play", autospec=True, side_effect=Runner.play) as play:
        results = arena.tournament(game, roles, 10**6, 1, engine="compiled", workers=1)
    assert not results.notes and np.isfinite(results.matches[["payoff", "regret"]].to_numpy()).all(), spec
    runner = play.call_args.args[0]
    for seat, player in enumerate(results.run.games[0].schedule.seating[0].tolist()):
        for name, values in floats(runner.compiled.player(player, seat)._image):
            assert not np.isnan(values).any(), (spec, name)
    print(spec)
