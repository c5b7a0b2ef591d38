"""`arena.tune` and `Results.compare`."""

import numpy as np
import pytest
from scipy import stats

import arena

DILEMMA = "prisoners_dilemma"


class Guess(arena.Strategy):
    """Earns 1 with a chance that peaks at a rate of 0.02 and 7 steps."""

    rate: arena.Positive = 1.0
    steps: arena.PositiveCount = 1

    def act(self):
        return int(self.rng.random() < np.exp(-(np.log10(self.rate / 0.02) ** 2) - abs(self.steps - 7) / 5))


@pytest.mark.slow
def test_a_users_class_is_tuned_to_its_peak():
    tuning = arena.tune("bernoulli_bandit([0, 1])", Guess, parameters={"rate": None, "steps": (1, 12)}, effort=60_000)
    assert tuning.parameters["steps"] == 7
    assert 0.01 < tuning.player.rate < 0.04
    assert tuning.gain_low < tuning.score - np.exp(-(np.log10(50) ** 2) - 6 / 5) < tuning.gain_high


@pytest.mark.slow
def test_the_score_is_not_flattered_by_the_search():
    tuning = arena.tune("matching_pennies", "exp3", ["uniform"], rounds=10, effort=5_000)
    assert tuning.low < 0 < tuning.high


def test_a_list_of_chances_is_tuned():
    tuning = arena.tune(DILEMMA, "memory_one([1, 1, 1, 1], opening=0)", ["cooperator"], "chances", effort=100_000)
    assert tuning.score > 4.95
    assert tuning.player.opening == 0


@pytest.mark.slow
def test_an_evolved_machine_tells_its_opponents_apart():
    tuning = arena.tune(DILEMMA, "machine", ["cooperator", "tit_for_tat"], states=4, rounds=100, effort=300_000)
    assert 3.95 < tuning.score <= (5 + 3.02) / 2


@pytest.mark.parametrize(
    ("player", "parameters", "message"),
    [
        ("grudger", None, "no open parameter"),
        ("exp3", ["gama"], "did you mean 'gamma'"),
        ("exp3", {"gamma": (0, 2)}, "at most 1"),
        ("go_by_majority", ["tie"], "no number"),
        ("classics", None, "Only one strategy"),
    ],
)
def test_what_cannot_be_tuned_is_refused(player, parameters, message):
    with pytest.raises(arena.InputError, match=message):
        arena.tune(DILEMMA, player, ["defector"], parameters)


def test_a_comparison_is_a_paired_interval():
    results = arena.tournament("testbed", ["ucb", "uniform"], rounds=50, repetitions=400)
    payoffs = results.matches.pivot(index="repetition", columns="player", values="payoff")
    expected = stats.ttest_rel(payoffs.ucb, payoffs.uniform).confidence_interval()
    [row] = results.compare("ucb", "uniform").itertuples()
    assert row.difference == pytest.approx((payoffs.ucb - payoffs.uniform).mean())
    assert (row.low, row.high) == pytest.approx(expected, abs=0.003)


def test_a_comparison_without_chance_is_a_point():
    results = arena.tournament(DILEMMA, ["cooperator", "defector"], repetitions=1)
    assert results.compare("defector", "cooperator")[["difference", "low", "high"]].to_numpy().tolist() == [[5, 5, 5]]
    with pytest.raises(arena.InputError, match="did you mean 'defector'"):
        results.compare("defecter", "cooperator")
