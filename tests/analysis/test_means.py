"""Means weigh rounds and co-players as the game does, and their intervals cover."""

import pytest

import arena

GAME = "prisoners_dilemma"


@pytest.mark.parametrize(("rounds", "payoff"), [(3, 7 / 3), (10, 1.4)])
def test_with_a_random_ending_a_mean_is_the_discounted_payoff(rounds, payoff):
    # The defector earns 5 once and then 1: (4 + rounds) / rounds. The grudger cooperates once.
    results = arena.tournament(GAME, {"row": "defector", "column": "grudger"}, rounds, 4000, length="geometric")
    defector, grudger = results.summary().itertuples()
    assert defector.payoff == pytest.approx(payoff, rel=0.03)
    assert defector.payoff_low < payoff < defector.payoff_high
    assert grudger.cooperation == pytest.approx(1 / rounds, rel=0.05)
    assert results.frequencies().frequency[2] == pytest.approx(1 / rounds, rel=0.05)
