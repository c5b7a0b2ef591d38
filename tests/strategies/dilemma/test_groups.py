"""Dilemmas of more than two seats."""

import numpy as np
import pytest

import arena

SCRIPTS = {"player1": "cycle([0, 0, 1, 0, 0, 0])", "player3": "cycle([0, 0, 0, 0, 1, 0])"}


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("cooperator", "CCCCCCC"), ("defector", "DDDDDDD"), ("tit_for_tat", "CCCDCDC"), ("grudger", "CCCDDDD")],
)
def test_a_defection_by_any_of_the_others_counts(spec, expected, moves):
    assert "".join(moves("public_goods", SCRIPTS | {"player2": spec}, "player2", rounds=7)) == expected


@pytest.mark.parametrize("spec", ["cooperator", "tit_for_tat", "grudger"])
@pytest.mark.parametrize("flipped", [(1,), (2, 3), (1, 2, 3)])
def test_they_cooperate_however_each_seats_actions_are_ordered(spec, flipped):
    game = arena.MatrixGame.of(np.flip(arena.game("public_goods").payoffs, flipped))
    assert arena.replay(game, [spec], rounds=4).payoff.tolist() == pytest.approx([1.6] * 12)


@pytest.mark.parametrize("game", ["public_goods(levels=3)", "auction(players=3, levels=2)", "random_game(2, 3)"])
@pytest.mark.parametrize("spec", ["defector", "tit_for_tat", "grudger"])
def test_a_game_of_three_that_is_no_dilemma_is_refused(game, spec):
    with pytest.raises(arena.InputError, match="needs a dilemma"):
        arena.replay(game, [spec])


@pytest.mark.slow
def test_both_engines_agree(in_both_engines):
    in_both_engines("public_goods", ["cooperator", "defector", "tit_for_tat", "grudger"], 30, 2, noise=0.1)
