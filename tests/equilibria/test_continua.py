"""Which extreme equilibria span a continuum, and which stand alone."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import arena
from arena.equilibria.continua import corners_of
from arena.games import MatrixGame

# Staying out is an equilibrium against any threat to fight with a chance of at least 1/4.
ENTRY = [[-3, 1], [0, 0]]


def is_nash(payoffs, row, column):
    row_gain = (payoffs[0] @ column).max() - row @ payoffs[0] @ column
    column_gain = (row @ payoffs[1]).max() - row @ payoffs[1] @ column
    return max(row_gain, column_gain) < 1e-12


def test_in_the_entry_game_the_threats_span_a_continuum_and_entry_stands_alone():
    solution = arena.solve(MatrixGame(ENTRY, ENTRY))
    assert solution.components == [(0,), (1, 2)]
    assert solution.continua == [(1, 2)]
    rows, columns = corners_of(solution.equilibria, (1, 2))
    assert rows.tolist() == [[0, 1]]
    assert columns.tolist() == [[0.25, 0.75], [1, 0]]


def test_the_three_equilibria_of_chicken_stand_alone():
    solution = arena.solve("chicken")
    assert solution.components == [(0,), (1,), (2,)]
    assert solution.continua == []


def test_two_continua_that_meet_in_a_corner_are_one_component():
    # Both earn 1 unless both take their second action, so either may mix while the other takes its first.
    solution = arena.solve(MatrixGame([[1, 1], [1, 0]], [[1, 1], [1, 0]]))
    assert solution.continua == [(0, 1), (0, 2)]
    assert solution.components == [(0, 1, 2)]


def test_a_lone_player_may_mix_its_best_actions():
    assert arena.solve(MatrixGame.of([[2, 0, 2]])).continua == [(0, 1)]


def test_nothing_is_claimed_about_the_components_of_three_players():
    solution = arena.solve("public_goods(players=3)")
    assert solution.components is None
    assert solution.continua is None


@given(arrays(np.int64, (2, 3, 3), elements=st.integers(0, 2), fill=st.nothing()))
def test_two_equilibria_share_a_continuum_just_if_a_mixture_of_them_is_an_equilibrium(payoffs):
    solution = arena.solve(MatrixGame(*payoffs))
    for one, other in itertools.combinations(range(len(solution.equilibria)), 2):
        # An odd weight, since a midpoint can be an equilibrium by coincidence.
        mixture = np.average([solution.equilibria[one], solution.equilibria[other]], axis=0, weights=[1, np.pi])
        share = any(one in members and other in members for members in solution.continua)
        assert share == is_nash(payoffs, *mixture)
