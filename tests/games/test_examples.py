"""The example files, and the games in the guide to writing one."""

import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena.specs import registry

ROOT = Path(__file__).parents[2]


def test_the_worker_shirks_a_quarter_of_the_time_and_is_inspected_half():
    # The boss is indifferent at 3p = 1 - p, and the worker at 4(1 - q) = 2.
    (equilibrium,) = arena.solve(ROOT / "examples/games/inspection.csv").equilibria
    assert np.concatenate(equilibrium) == pytest.approx([1 / 4, 3 / 4, 1 / 2, 1 / 2])


def test_the_penalty_kicks_are_zero_sum():
    game = arena.game(ROOT / "examples/games/penalty-kicks.csv")
    assert game.constant_sum and game.payoffs[0].diagonal().tolist() == [0.6, 0.1, 0.7]


def test_exactly_one_volunteer_helps_in_each_pure_equilibrium():
    game = arena.game(ROOT / "examples/games/volunteers.nfg")
    helping = [[chances[0] for chances in equilibrium] for equilibrium in arena.solve(game).equilibria]
    assert game.symmetric and sorted(helping) == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]


@pytest.mark.slow
def test_the_guides_games_compile_and_play_alike_in_both_engines(tmp_path, monkeypatch):
    registry.registered("game")
    monkeypatch.setattr(registry, "_registrations", dict(registry._registrations))
    guide, script = (ROOT / "docs/writing-a-game.md").read_text(encoding="utf-8"), tmp_path / "guide.py"
    script.write_text("\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), encoding="utf-8")
    names = runpy.run_path(str(script), run_name="__main__")
    for game in names["Commute"](), names["Market"]():
        compiled, interpreted = (
            arena.tournament(game, ["exp3"], 50, 2, engine=engine, workers=1) for engine in ("compiled", "python")
        )
        assert not compiled.notes
        pd.testing.assert_frame_equal(compiled.matches, interpreted.matches, check_exact=True)
