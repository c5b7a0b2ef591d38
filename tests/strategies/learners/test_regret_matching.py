import math

import numpy as np
import pytest

import arena
from arena.strategies.learners.regret_matching import solve_stationary

LOPSIDED = "matrix(row=[[0, -1, 3], [1, 0, -2], [-3, 2, 0]])"
OPPONENTS = ["constant", "uniform", "cycle(actions=[0, 1, 1, 2])", "best_response", "fictitious_play"]


def play(game, row, column, rounds=5000, repetitions=20):
    return arena.tournament(game, {"row": [row], "column": [column]}, rounds, repetitions)


@pytest.mark.slow
@pytest.mark.parametrize("player", ["regret_matching", "no_swap_regret"])
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_external_regret_stays_within_the_root_of_actions_times_rounds(player, opponent):
    assert play(LOPSIDED, player, opponent).matches.query("role == 'row'").regret.mean() < 6 * math.sqrt(3 * 5000)


def test_the_second_move_is_in_proportion_to_the_regrets_of_the_first(agrees):
    # After the rewards 0, 1 and 3, the second round earns (1·1 + 3·3)/4, 3 and, without regrets, 4/3.
    matches = play("matrix(row=[[0], [1], [3]])", "regret_matching", "constant", 2, 20_000).matches
    agrees(matches.query("role == 'row'").payoff, (4 / 3 + (2.5 + 3 + 4 / 3) / 3) / 2)


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_swap_regret_counted_from_the_moves_stays_within_its_bound(opponent):
    game = arena.game("shapley")
    log = arena.replay(game, {"row": ["no_swap_regret"], "column": [opponent]}, rounds=5000)
    mine, theirs = (log.action[log.role == seat.role].map(seat.action).to_numpy() for seat in game.seats)
    earnings = np.array([game.payoffs[0][:, theirs[mine == action]].sum(axis=1) for action in range(3)])
    assert earnings.max(axis=1).sum() - earnings.trace() < 3 * math.sqrt(5000)


def test_in_shapleys_game_only_the_swap_learner_reaches_a_correlated_equilibrium():
    external, swap = (
        play("shapley", player, player, 50_000, 10).convergence().iloc[0]
        for player in ("regret_matching", "no_swap_regret")
    )
    assert external.verdict == "coarse_correlated"
    assert swap.ce_gap < 0.01 < 0.1 < external.ce_gap


@pytest.mark.parametrize("size", [1, 2, 7, 60])
def test_the_stationary_distribution_balances_the_flows_however_far_the_rates_differ(size):
    rates, chances = 10 ** np.random.default_rng(size).uniform(-9, 9, (size, size)), np.zeros(size)
    np.fill_diagonal(rates, 0)
    solve_stationary(rates.copy(), chances)
    assert chances.sum() == pytest.approx(1)
    np.testing.assert_allclose(chances @ rates, chances * rates.sum(axis=1), rtol=1e-10)


def test_a_long_one_way_chain_does_not_overflow():
    chances = np.zeros(50)
    solve_stationary(np.eye(50, k=1) * 1e12 + 1e-9, chances)
    assert chances[-1] == pytest.approx(1)


def test_the_swap_learner_refuses_too_many_actions():
    with pytest.raises(arena.InputError, match="at most 200 actions"):
        play(np.zeros((201, 2)), "no_swap_regret", "uniform")
