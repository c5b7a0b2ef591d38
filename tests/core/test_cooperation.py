"""The payoffs tell which action cooperates, whatever its name or place."""

import itertools

import nashpy
import numpy as np
import pytest

import arena

PLAYERS = ["cooperator", "defector", "tit_for_tat", "grudger", "gradual", "win_stay_lose_shift", "prober"]


@pytest.mark.parametrize("game", ["prisoners_dilemma", "stag_hunt", "chicken"])
@pytest.mark.parametrize(("rows", "columns"), list(itertools.product([[0, 1], [1, 0]], repeat=2)))
def test_the_classics_play_a_dilemma_alike_in_any_order_of_its_actions(game, rows, columns):
    payoffs = arena.game(game).payoffs[:, rows][:, :, columns]
    reordered = arena.MatrixGame.of(payoffs - 10, actions=["Confess", "Silent"])
    expected, found = (
        arena.tournament(its, {"row": PLAYERS, "column": PLAYERS}, 20, 1).matches for its in (game, reordered)
    )
    assert found.payoff.to_numpy() == pytest.approx(expected.payoff.to_numpy() - 10)
    assert found.cooperation.equals(expected.cooperation)


@pytest.mark.parametrize("game", ["matching_pennies", "battle_of_the_sexes", "matrix(row=[[3, 2], [1, 0]])"])
def test_a_game_that_is_no_dilemma_has_no_cooperation(game):
    assert "cooperation" not in arena.tournament(game, ["uniform"], 1, 1).matches


def test_tit_for_tat_copies_by_name(moves):
    game = arena.MatrixGame(np.eye(3), actions=[["R", "P", "S"], ["S", "R", "P"]])
    assert moves(game, {"row": "tit_for_tat", "column": "cycle([S, P, R])"}, rounds=4) == ["R", "S", "P", "R"]


def test_a_game_of_two_players_converts_to_nashpy():
    game = arena.game("battle_of_the_sexes").to_nashpy()
    assert isinstance(game, nashpy.Game)
    assert [table.tolist() for table in game.payoff_matrices] == [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]
    with pytest.raises(arena.InputError, match="two players"):
        arena.game("public_goods").to_nashpy()
