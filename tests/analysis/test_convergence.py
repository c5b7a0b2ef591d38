"""Frequencies that look like an equilibrium are not convergence."""

import numpy as np
import pytest

import arena

BIASED = "matrix(row=[[2, -1], [0, 1]])"


def verdict(game, players, rounds=20_000, repetitions=40, **settings):
    results = arena.tournament(game, players, rounds, repetitions, engine="compiled", **settings)
    [row] = results.convergence().itertuples()
    return row, results


def test_uniform_play_in_hide_and_seek_is_an_equilibrium():
    row, _ = verdict("hide_and_seek", ["uniform"])
    assert (row.verdict, row.settled, row.value) == ("nash", True, pytest.approx(1.2))
    assert row.distance < 0.015


def test_hide_and_seek_is_judged_from_site_frequencies_at_any_size():
    row, _ = verdict("hide_and_seek(sites=200, flags=20, checks=20)", ["uniform"], 10_000, 4)
    assert row.verdict == "nash"
    assert row.payoff == pytest.approx(18, abs=0.03)


def test_exponential_weights_in_shapleys_game_reach_only_a_coarse_correlated_equilibrium():
    row, results = verdict("shapley", ["ewf(eta=0.1)"], 50_000, 200)
    assert row.verdict == "coarse_correlated"
    assert row.nash_gap > 0.1
    assert results.frequencies().frequency.to_numpy() == pytest.approx(1 / 3, abs=0.08)  # pooled, it looks like Nash


def test_each_run_in_the_battle_of_the_sexes_reaches_one_of_the_pure_equilibria():
    row, results = verdict("battle_of_the_sexes", ["ewf"])
    runs, equilibria = results.convergence(per_repetition=True), arena.solve("battle_of_the_sexes").equilibria
    assert row.verdict == "nash"
    assert sorted(equilibria[number][0].tolist() for number in runs.equilibrium.unique()) == [[0, 1], [1, 0]]
    assert row.reached == runs.equilibrium.value_counts(normalize=True).max()
    assert set(results.frequencies().equilibrium) == {0, 1}
    assert "different equilibria" in row.explanation


def test_two_cyclers_with_perfect_frequencies_are_no_equilibrium():
    row, _ = verdict("rock_paper_scissors", {"row": "cycle([0, 1, 2])", "column": "cycle([1, 2, 0])"}, 3000, 2)
    assert (row.verdict, row.payoff) == ("none", -1)
    assert (row.nash_gap, row.cce_gap, row.ce_gap) == pytest.approx((0, 1, 2), abs=1e-12)


def test_taking_turns_is_a_correlated_equilibrium_and_no_nash_equilibrium():
    row, _ = verdict("battle_of_the_sexes", ["cycle([0, 1])"], 1000, 2)
    assert (row.verdict, row.ce_gap, row.nash_gap) == ("correlated", 0, pytest.approx(0.25))


def test_no_regret_against_tit_for_tat_hides_policy_regret():
    row, results = verdict("prisoners_dilemma", {"row": "ewf", "column": "tit_for_tat"}, repetitions=5)
    learner = results.policy_regret().iloc[0]
    assert row.verdict == "nash"
    assert (learner.best_action, learner.best_payoff) == ("C", 3)
    assert learner.policy_regret == pytest.approx(2, abs=0.04)
    assert "wrong yardstick" in learner.explanation


def test_against_an_opponent_that_does_not_react_policy_regret_is_external_regret():
    table = verdict(BIASED, {"row": "uniform", "column": "cycle([0, 0, 1])"}, 3000, 10)[1].policy_regret()
    assert table.policy_regret[0] == pytest.approx(1 - 2 / 3, abs=0.02)
    assert not table.explanation.any()


def test_in_a_zero_sum_game_the_average_converges_while_the_current_strategy_cycles():
    cycling, settling = (verdict(BIASED, [player], 100_000, 20)[0] for player in ("ewf", "nash"))
    assert [(row.verdict, row.settled) for row in (cycling, settling)] == [("nash", False), ("nash", True)]
    assert cycling.payoff == pytest.approx(cycling.value, abs=0.01)
    assert "have not settled" in cycling.explanation


def test_sampling_an_equilibrium_too_briefly_is_inconclusive_at_the_rate_of_chance():
    row, results = verdict(BIASED, ["nash"], 200, 2000)
    assert row.verdict == "inconclusive"
    assert row.nash_rate == pytest.approx(-0.5, abs=0.05)
    assert results.gaps().nash_gap.iloc[-1] == pytest.approx(row.nash_gap)
    assert results.convergence(tolerance=0.5).verdict[0] == "nash"


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_verdicts_do_not_depend_on_the_units(scale, offset):
    game = arena.MatrixGame(np.array([[2, -1], [0, 1]]) * scale + offset)
    assert [verdict(game, [player], repetitions=10)[0].verdict for player in ("nash", "uniform")] == ["nash", "none"]


def test_a_seat_with_small_stakes_is_held_to_its_own_range():
    game = arena.MatrixGame([[1000, 1000], [0, 0]], [[0, 1], [0, 1]])
    assert verdict(game, ["constant(0)"], 100, 2)[0].verdict == "none"


def test_a_point_inside_a_continuum_is_its_own_nearest_equilibrium():
    game = arena.MatrixGame([[1, 1], [0, 0]], [[1, 1], [0, 0]])
    row, results = verdict(game, {"row": "constant(0)", "column": "cycle([0, 1, 1, 1])"}, 100, 2)
    assert (row.verdict, row.distance) == ("nash", pytest.approx(0, abs=1e-6))
    assert results.frequencies().equilibrium.tolist() == pytest.approx([1, 0, 0.25, 0.75], abs=1e-6)


def test_three_players_get_the_gap_of_the_product_of_their_frequencies():
    payoffs = np.zeros((3, 2, 2, 2))
    payoffs[:, 0, 0, 0] = payoffs[:, 1, 1, 1] = 1
    row, _ = verdict(arena.MatrixGame.of(payoffs), ["cycle([0, 0, 0, 1])"], 400, 2)
    assert row.nash_gap == pytest.approx(0.75**2 - 0.75**3 - 0.25**3)
    assert row.verdict == "correlated"


def test_linked_moves_with_equilibrium_frequencies_are_pointed_out():
    row, _ = verdict("matrix(row=[[1, 0], [0, 1]], column=[[1, 0], [0, 1]])", ["cycle([0, 1])"], 100, 2)
    assert row.verdict == "nash"
    assert "earns 0.5 a round more" in row.explanation


def test_brief_equilibrium_play_is_not_called_no_equilibrium_on_few_repetitions():
    assert {verdict("rock_paper_scissors", ["nash"], 200, 3, seed=seed)[0].verdict for seed in range(20)} == {
        "inconclusive"
    }
