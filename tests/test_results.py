"""The tables agree with each other, and with what can be worked out by hand."""

import pickle

import numpy as np
import pytest

import arena

GAME = "prisoners_dilemma"


@pytest.fixture(scope="module")
def results():
    return arena.tournament(GAME, ["exp3", "gtft", "uniform"], 60, 12, noise=0.05)


def test_curves_end_at_the_means_and_spreads_of_the_matches(results):
    keys = ["role", "player", "opponent"]
    ends, matches = results.curves().groupby(keys).last(), results.matches.groupby(keys)
    for quantity in ("payoff", "regret"):
        assert ends[quantity].to_numpy() == pytest.approx(matches[quantity].mean().to_numpy())
        assert ends[f"{quantity}_sd"].to_numpy() == pytest.approx(matches[quantity].std().to_numpy())


def test_a_players_curve_ends_at_its_score(results):
    ends = results.curves("player").groupby("player").payoff.last()
    assert ends.to_dict() == pytest.approx(results.leaderboard().set_index("player").score.to_dict())


def test_self_play_is_recorded_but_does_not_count(results):
    others = results.matches.query("player != opponent").groupby("player")[["payoff", "cooperation"]].mean()
    board = results.leaderboard().set_index("player").sort_index()
    assert len(results.matches) == 6 * 2 * 12
    assert board[["score", "cooperation"]].to_numpy() == pytest.approx(others.to_numpy())


def test_a_replay_gives_the_stored_payoff_of_any_repetition(results):
    moves = results.replay("uniform", "exp3", repetition=7)
    stored = results.matches.query("repetition == 7 and player == 'exp3' and opponent == 'uniform'")
    assert moves[moves.player == "exp3"].payoff.mean() == pytest.approx(stored.payoff.item())
    assert moves.equals(arena.replay(GAME, ["uniform", "exp3"], 7, rounds=60, noise=0.05))


def test_results_survive_pickling(results):
    results.leaderboard()
    assert pickle.loads(pickle.dumps(results)).leaderboard().equals(results.leaderboard())


def test_regret_and_curves_of_a_known_match():
    results = arena.tournament(GAME, {"row": "tit_for_tat", "column": "defector"}, 10, 2)
    assert results.summary()[["payoff", "regret", "cooperation"]].to_numpy().tolist() == [[0.9, 1, 0.1], [1.4, 0, 0]]
    curve = results.curves().query("role == 'column'")
    assert curve.payoff.tolist() == pytest.approx([(4 + number) / number for number in range(1, 11)])
    assert curve.recent_payoff.tolist() == [5] + [1] * 9


def test_frequencies_stand_beside_the_equilibrium_and_the_value():
    table = arena.tournament("matrix(row=[[2, -1], [0, 1]])", ["exp3"], 100_000, 20).frequencies()
    assert table.equilibrium.tolist() == pytest.approx([0.25, 0.75, 0.5, 0.5])
    assert table.frequency.tolist() == pytest.approx([0.25, 0.75, 0.5, 0.5], abs=0.02)
    assert table.value.tolist() == [0.5, 0.5, -0.5, -0.5]


def test_the_value_of_a_large_zero_sum_game_needs_no_enumeration(monkeypatch):
    monkeypatch.setattr("arena.equilibria.vertex_enumeration.extreme_equilibria", None)
    results = arena.tournament(np.eye(12), ["uniform"], 5, 2)
    assert results.summary().value.tolist() == pytest.approx([1 / 12, -1 / 12])
    assert results.findings()


def test_a_large_field_has_curves_for_each_player():
    results = arena.tournament(GAME, [f"mixed([{k / 50}, {1 - k / 50}])" for k in range(50)], 64, 2, engine="compiled")
    curves = results.curves()
    assert set(curves.opponent) == {"all"}
    assert curves.groupby("player").payoff.last().max() == pytest.approx(results.leaderboard().score[0])


def test_a_sweep_lists_its_settings_in_order():
    table = arena.tournament("bernoulli_bandit", ["exp3(gamma={0.5, 0.05, 1})", "uniform"], 5, 2).sweep()
    assert table.setting.tolist() == [0.05, 0.5, 1]
    assert set(table.family) == {"exp3(gamma=…)"}
    games = arena.tournament("prisoners_dilemma(reward={2, 4})", ["cooperator"], 5, 2).sweep()
    assert games.payoff.tolist() == games.setting.tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda results: results.head_to_head("payof"), "did you mean 'payoff'"),
        (lambda results: results.replay("exp3", "gtf"), "did you mean 'gtft'"),
        (lambda results: results.replay("exp3", "gtft", repetition=12), "0 to 11"),
        (lambda results: results.convergence(-1), "tolerance"),
        (lambda results: results.only("chicken"), "Unknown game"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(results, call, cause):
    with pytest.raises(arena.InputError, match=cause):
        call(results)
