"""Which equilibria come from nashpy."""

import subprocess
import sys

import nashpy
import numpy as np
import pytest

import arena
from arena.games import MatrixGame


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_nashpy_finds_all_three_equilibria_of_chicken_in_any_unit(scale):
    row = scale * np.array([[0, -1], [1, -10]])
    assert arena.solve(MatrixGame(row, row.T)).sources == ("nashpy",) * 3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("row", [[[0, 0], [0, 0]], [[1, 2, 3]], [[1], [2]], [[7]], [[0, 1], [0, 2]]])
def test_games_on_which_nashpy_raises_or_warns_still_get_its_answer(row):
    assert "nashpy" in arena.solve(MatrixGame(row)).sources


def test_what_nashpy_misses_is_added_and_what_it_gets_wrong_is_dropped(monkeypatch):
    swerve, straight = np.eye(2)
    monkeypatch.setattr(nashpy.Game, "vertex_enumeration", lambda game: [(swerve, swerve), (straight, swerve)])
    solution = arena.solve("chicken")
    assert solution.sources == ("exact enumeration", "nashpy", "exact enumeration")
    assert np.array_equal(solution.equilibria[1], [straight, swerve])


def test_nashpy_is_not_asked_to_enumerate_a_large_game():
    assert set(arena.solve(MatrixGame(np.eye(8), np.eye(8))).sources) == {"exact enumeration"}


@pytest.mark.parametrize(("size", "source"), [(8, "nashpy"), (30, "nashpy"), (151, "HiGHS")])
def test_a_zero_sum_game_goes_to_nashpys_linear_program_while_that_is_quick(size, source):
    assert arena.solve(np.random.default_rng(0).normal(size=(size, size))).sources == (source,)


def test_nashpy_is_imported_only_when_the_sources_are_read():
    script = (
        "import sys, arena; solution = arena.solve('chicken'); print('nashpy' in sys.modules);"
        "solution.sources; print('nashpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "True"]
