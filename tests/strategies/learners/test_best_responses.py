import numpy as np
import pytest

import arena

BIASED = "matrix(row=[[2, -1], [0, 1]])"


def self_play(game, player, rounds, repetitions=10):
    return arena.tournament(game, {seat.role: [player] for seat in arena.game(game).seats}, rounds, repetitions)


@pytest.mark.parametrize(("player", "memory"), [("fictitious_play", 200), ("best_response", 1)])
def test_every_move_is_a_best_response_to_the_moves_remembered(player, memory):
    game = arena.game("matrix(row=[[0, -1, 3], [1, 0, -2], [-3, 2, 0]])")
    log = arena.replay(game, {"row": [player], "column": ["mixed(probabilities=[1/3, 1/2, 1/6])"]}, rounds=200)
    mine, theirs = (log.action[log.role == seat.role].map(seat.action).to_numpy() for seat in game.seats)
    for now in range(1, 200):
        earnings = game.payoffs[0][:, theirs[max(0, now - memory) : now]].sum(axis=1)
        assert earnings[mine[now]] == earnings.max()


@pytest.mark.parametrize(("game", "verdict"), [(BIASED, "nash"), ("shapley", "coarse_correlated")])
def test_fictitious_play_converges_in_a_zero_sum_game_but_not_in_shapleys(game, verdict):
    assert self_play(game, "fictitious_play", 50_000).convergence().verdict.item() == verdict


@pytest.mark.parametrize("opponent", ["constant", "constant(action=1)", "best_response"])
def test_nash_earns_the_value_against_anyone(opponent, agrees):
    matches = arena.tournament(BIASED, {"row": ["nash"], "column": [opponent]}, 1000, 100).matches
    agrees(matches.query("role == 'row'").payoff, 0.5)


def test_nash_plays_each_of_the_equilibria_on_request():
    players = [f"nash(equilibrium={place})" for place in range(3)]
    means = [self_play("battle_of_the_sexes", player, 5000).matches.groupby("role").payoff.mean() for player in players]
    np.testing.assert_allclose(sorted(map(tuple, means)), [(1.2, 1.2), (2, 3), (3, 2)], atol=0.03)


def test_in_a_symmetric_game_nash_plays_the_symmetric_equilibrium(agrees):
    matches = self_play("matrix(row=[[0, 3], [1, 0]], column=[[0, 1], [3, 0]])", "nash", 1000, 100).matches
    agrees(matches.query("role == 'row'").payoff, 0.75)


def test_nash_plays_a_game_of_sites_without_listing_the_subsets(agrees):
    roles = {"hider": ["constant"], "seeker": ["nash"]}
    matches = arena.tournament("hide_and_seek(sites=200, flags=20, checks=30)", roles, 100, 50).matches
    agrees(matches.query("role == 'seeker'").payoff, 20 * 30 / 200)


def test_an_equilibrium_that_does_not_exist_is_refused():
    with pytest.raises(arena.InputError, match="no equilibrium 1"):
        self_play(BIASED, "nash(equilibrium=1)", 10)
