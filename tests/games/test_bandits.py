import math

import numpy as np
import pandas as pd
import pytest

import arena

HARD = [0.43, 0.45, 0.49, 0.48]


def play(game, players, rounds, repetitions=1, **settings):
    return arena.tournament(game, players, rounds, repetitions, workers=1, **settings).matches


@pytest.mark.parametrize(
    ("means", "constant"), [([0.5, 0.7, 0.4], 3.856), (HARD, 70.73), ([0.3, 0.3], 0), ([0, 1], 0), ([0, 0.5], 0.7213)]
)
def test_the_lai_robbins_constant_is_the_sum_of_gaps_over_divergences(means, constant):
    matches = play(f"bernoulli_bandit(means={means})", ["uniform"], 50)
    assert matches.lai_robbins[0] / math.log(50) == pytest.approx(constant, rel=2e-4)


def test_the_best_of_ten_normal_means_is_1_539_above_an_arbitrary_one(agrees):
    matches = play("testbed(shift=4)", ["constant"], 5, 2000)
    agrees(matches.payoff, 4)
    agrees(matches.regret / 5, 1.53875)
    agrees(matches.optimal, 0.1)


def test_all_players_of_a_testbed_meet_the_same_problems():
    players = [f"constant(action={arm})" for arm in range(3)]
    payoffs = play("testbed(arms=3, deviation=0)", players, 1, 20).groupby("repetition")
    assert (payoffs.optimal.sum() == 1).all()
    assert payoffs.regret.max().tolist() == pytest.approx((payoffs.payoff.max() - payoffs.payoff.min()).tolist())


def test_drifting_means_are_random_walks(agrees):
    matches = play("testbed(arms=2, spread=0, deviation=0, drift=0.5)", ["constant"], 10, 2000)
    variance = 0.25 * sum(steps**2 for steps in range(10))  # of one arm's total
    agrees((10 * matches.payoff) ** 2, variance)
    agrees(matches.regret, math.sqrt(variance / math.pi))


@pytest.mark.parametrize(("weights", "first"), [(None, 0.5), ([3, 1], 0.75)])
def test_contextual_regret_is_against_the_best_arm_of_each_context(weights, first, agrees):
    matches = play(f"contextual_bandit(means=[[0.1, 0.3], [0.9, 0.8]], weights={weights})", ["constant"], 100, 100)
    agrees(matches.payoff, 0.1 * first + 0.9 * (1 - first))
    agrees(matches.regret, 100 * 0.2 * first)
    agrees(matches.optimal, 1 - first)


@pytest.mark.parametrize("rounds", range(1, 9))
def test_a_table_is_played_in_order_and_then_repeats(rounds):
    rows = [[5, -1], [0, 2], [1, 3]]
    totals = np.sum((rows + rows[1:] * 3)[:rounds], axis=0)
    matches = play(f"reward_table(rewards={rows}, repeat_from=1)", ["constant(action=0)", "constant(action=1)"], rounds)
    assert (matches.payoff * rounds).tolist() == pytest.approx(totals)
    assert matches.regret.tolist() == pytest.approx(totals.max() - totals)


class Leader(arena.Strategy):
    def start(self, seat):
        self.totals = np.zeros(seat.n_actions)

    def act(self):
        return int(self.totals.argmax())

    def observe(self, turn):
        self.totals += turn.rewards


def test_the_trap_pays_a_follower_of_the_leader_nothing_after_the_first_round():
    matches = play("leader_trap", [Leader()], 101)
    assert (matches.payoff[0] * 101, matches.regret[0]) == pytest.approx((0.5, 50))


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    ["testbed(arms=40)", "testbed(drift=0.1)", "contextual_bandit", "contextual_bandit(weights=[1, 4])", "leader_trap"],
)
def test_both_engines_agree_bit_for_bit(game):
    compiled, interpreted = (
        arena.tournament(game, ["associative", "kl_ucb", "exp3"], 200, 3, noise=0.05, engine=engine, workers=1)
        for engine in ("compiled", "python")
    )
    assert not compiled.notes
    pd.testing.assert_frame_equal(compiled.matches, interpreted.matches, check_exact=True)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("testbed(arms=0)", "arms"),
        ("testbed(drift=-1)", "drift"),
        ("contextual_bandit(means=[])", "at least one arm"),
        ("contextual_bandit(means=[[0.5], [0.1, 0.2]])", r"means\[1\] has 2 arms"),
        ("contextual_bandit(weights=[1])", "1 weights for 2 contexts"),
        ("reward_table(rewards=[[]])", "at least one action"),
        ("reward_table(rewards=[[1, 2], [3]])", r"rewards\[1\] has 1"),
        ("reward_table(rewards=[[1, 2]], repeat_from=1)", "the last row is 0"),
    ],
)
def test_bad_parameters_are_refused_with_the_cause(game, cause):
    with pytest.raises(arena.InputError, match=cause):
        play(game, ["uniform"], 1)


def test_the_normal_bandit_pays_around_its_given_means():
    game = "normal_bandit(means=[10, 14, 13], deviation=2)"
    payoffs = arena.replay(game, ["constant(2)"], rounds=4000).payoff
    assert (payoffs.mean(), payoffs.std()) == pytest.approx((13, 2), abs=0.13)
    matches = arena.tournament(game, ["constant(0)"], 100, 2).matches
    assert matches.regret.tolist() == [400, 400]
    assert matches.lai_robbins.tolist() == pytest.approx([(8 / 4 + 8 / 1) * np.log(100)] * 2)
