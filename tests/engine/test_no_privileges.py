"""A built-in that is copied into a user's file plays the same."""

import inspect
import re
import sys
import types

import numpy as np
import pytest

import arena
from arena.engine.metrics import METRICS

# A user's class inherits no probabilities from a base whose rule it replaces, and so may have no policy gap.
OF_PLAY = [name != "policy_gap" for name in METRICS]


def copy_of(built_in, folder):
    """The same class from a copy of its file, which registers nothing."""
    source = inspect.getsource(sys.modules[built_in.__module__])
    source = re.sub(r"^@arena\.register.*?^(?=class|def)", "", source, flags=re.MULTILINE | re.DOTALL)
    (file := folder / "copied.py").write_text(source, "utf-8")
    module = types.ModuleType("copied")
    module.__package__ = built_in.__module__.rpartition(".")[0]
    exec(compile(source, file, "exec"), vars(module))
    return getattr(module, built_in.__name__)


def assert_same_play(one, other):
    [first], [second] = one.run.games, other.run.games
    np.testing.assert_allclose(first.records[..., OF_PLAY], second.records[..., OF_PLAY], atol=1e-9)
    is_known = ~np.isnan(first.metric("policy_gap") + second.metric("policy_gap"))
    np.testing.assert_allclose(first.metric("policy_gap")[is_known], second.metric("policy_gap")[is_known], atol=1e-9)
    np.testing.assert_array_equal(first.frequencies, second.frequencies)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("spec", ["hide_and_seek", "bernoulli_bandit"])
def test_a_copied_game_plays_as_the_built_in(spec, engine, tmp_path):
    built_in = type(arena.game(spec))
    players = ["uniform", "exp3"] + ["lying_hider(budget=2)"] * (spec == "hide_and_seek")
    games = built_in(), copy_of(built_in, tmp_path)()
    one, other = (arena.tournament(game, players, 30, 3, noise=0.1, engine=engine, workers=1) for game in games)
    assert set(other.engines().engine) == {engine}
    assert_same_play(one, other)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("name", ["Exp3", "Thompson", "Ucb1", "Gradual"])
def test_a_copied_strategy_plays_as_the_built_in(name, engine, tmp_path):
    built_in = getattr(arena.strategies, name)
    one, other = (
        arena.tournament("prisoners_dilemma", [cls, "uniform"], 60, 3, noise=0.1, engine=engine, workers=1)
        for cls in (built_in, copy_of(built_in, tmp_path))
    )
    assert set(other.engines().engine) == {engine}
    assert_same_play(one, other)
