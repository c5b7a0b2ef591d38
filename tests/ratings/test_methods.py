"""Each rating against a closed form or another library."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import arena
from arena.ratings import methods

METHODS = ["payoff", "wins", "elo", "worst_case", "nash_average", "maximal_lottery", "alpha_rank"]
RPS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
BIASED = [[0, -1, 3], [1, 0, -2], [-3, 2, 0]]  # its equilibrium is (2, 3, 1) / 6


def scores(table, by, **parameters):
    return arena.rate(table, by, **parameters).sort_values("player").score.to_numpy()


def test_payoff_wins_and_worst_case_leave_self_play_out():
    table = [[9, 1, 4], [2, -9, 5], [0, 5, 9]]
    assert scores(table, "payoff").tolist() == [2.5, 3.5, 2.5]
    assert scores(table, "wins").tolist() == [1, 1, 0]
    assert scores(table, "worst_case").tolist() == [1, 2, 0]
    assert arena.rate(table)[["rank", "player"]].to_numpy().tolist() == [[1, "1"], [2, "0"], [2, "2"]]


def test_elo_of_two_players_is_the_logit_of_their_wins():
    results = arena.tournament("rock_paper_scissors", ["mixed([0.8, 0.2, 0])", "mixed([0, 0.6, 0.4])"], 1, 500)
    wins = results.head_to_head("wins").to_numpy()
    share = (1 + wins[0, 1] - wins[1, 0]) / 2
    ratings = results.leaderboard("elo").sort_values("player").score.to_numpy()
    assert ratings[0] - ratings[1] == pytest.approx(400 * math.log10(share / (1 - share)), abs=0.5)


def test_elo_is_finite_for_an_unbeaten_player():
    board = arena.rate(np.tril(np.ones((30, 30))), "elo")
    assert np.isfinite(board.score).all()
    assert board.player.tolist() == [str(player) for player in range(29, -1, -1)]


def test_a_copy_changes_no_nash_average():
    table = np.array([[0, -1, 3, 1], [1, 0, -2, 2], [-3, 2, 0, 4], [-1, -2, -4, 0]])
    expected = [0, 0, 0, -2 * (2 * 1 + 3 * 2 + 1 * 4) / 6]
    assert scores(table, "nash_average") == pytest.approx(expected, abs=1e-6)
    copied = [0, 1, 2, 3, 1, 1]
    assert scores(table[np.ix_(copied, copied)], "nash_average") == pytest.approx(np.take(expected, copied), abs=1e-6)


def test_the_maximal_lottery_counts_wins_and_not_their_size():
    assert scores(BIASED, "maximal_lottery") == pytest.approx([1 / 3] * 3, abs=1e-6)
    assert scores([[0, 1, 1], [0, 0, 9], [0, 0, 0]], "maximal_lottery") == pytest.approx([1, 0, 0], abs=1e-6)


@pytest.mark.parametrize("alpha", [0, 1e-9, 1, 1000, 1e300])
def test_alpha_rank_gives_rock_paper_and_scissors_a_third_each_at_any_intensity(alpha):
    assert scores(RPS, "alpha_rank", alpha=alpha) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(("alpha", "population"), [(0.1, 50), (1, 10), (3, 5)])
def test_alpha_rank_agrees_with_openspiels_full_model(alpha, population):
    library = pytest.importorskip("open_spiel.python.egt.alpharank")
    table = np.random.default_rng(population).random((6, 6))
    expected = library.compute([table], m=population, alpha=alpha, use_local_selection_model=False)[2]
    assert scores(table, "alpha_rank", alpha=alpha, population=population) == pytest.approx(expected, abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("by", METHODS)
@given(table=arrays(int, (5, 5), elements=st.integers(0, 3)), order=st.permutations("abcde"))
def test_ratings_depend_on_neither_the_order_nor_the_names(by, table, order):
    expected = scores(table, by)
    renamed = arena.rate(pd.DataFrame(table, order, order), by).set_index("player").score[order]
    assert renamed.to_numpy() == pytest.approx(expected, abs=1e-4)


@given(table=arrays(int, (6, 6), elements=st.integers(-2, 2)))
def test_nobody_beats_the_maximal_lottery(table):
    weights = scores(table, "maximal_lottery")
    assert weights.sum() == pytest.approx(1)
    assert (np.sign(table - table.T) @ weights).max() < 1e-6


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        ([[1, 2, 3], [4, 5, 6]], {}, "2 rows and 3 columns"),
        ([[1, "x"], [2, 3]], {}, "'x'"),
        ([[1, np.inf], [2, 3]], {}, "inf"),
        (RPS, {"by": "regret"}, "tournaments only"),
        (RPS, {"by": "eloo"}, "did you mean 'elo'"),
        (RPS, {"by": "elo", "alpha": 1}, "alpha_rank"),
        (RPS, {"by": "alpha_rank", "population": 1}, "population"),
        (pd.DataFrame(RPS, list("abc"), list("abd")), {}, "'c' has no column"),
    ],
)
def test_a_bad_table_or_method_is_refused_with_its_cause(table, arguments, cause):
    with pytest.raises(arena.InputError, match=cause):
        arena.rate(table, **arguments)


def test_a_table_of_results_with_decimal_commas_is_not_taken_for_pairs(tmp_path):
    (tmp_path / "table.csv").write_text(";a;b\na;;2,5\nb;1,5;\n")
    assert scores(tmp_path / "table.csv", "payoff").tolist() == [2.5, 1.5]


def test_elo_recovers_the_ratings_behind_a_table_of_win_rates():
    ratings = np.array([1300, 1500, 1700])
    assert scores(1 / (1 + 10 ** ((ratings - ratings[:, None]) / 400)), "elo") == pytest.approx(ratings, abs=2)


@pytest.mark.parametrize(
    ("quantity", "scores"), [("payoff", [3, 5]), ("margin", [0, 5]), ("wins", [0, 1]), ("win_margin", [0, 1])]
)
def test_a_method_that_is_only_listed_ranks_tournaments_and_tables(monkeypatch, quantity, scores):
    method = methods.Method("best_case", "its best cell", quantity, lambda table, square: np.nanmax(table, axis=1))
    monkeypatch.setitem(methods.METHODS, method.name, method)
    players = ["cooperator", "defector"]
    results = arena.tournament("prisoners_dilemma", players, rounds=5, repetitions=3)
    table = pd.DataFrame([[3, 0], [5, 1]], players, players)
    for leaderboard in (results.leaderboard("best_case"), arena.rate(table, "best_case")):
        assert leaderboard.set_index("player").score[players].tolist() == scores
    assert results.ratings().set_index("player").best_case[players].tolist() == [2, 1]

    noisy = arena.tournament("prisoners_dilemma", players, rounds=5, repetitions=8, noise=0.2).leaderboard("best_case")
    assert (noisy.low < noisy.high).any()
