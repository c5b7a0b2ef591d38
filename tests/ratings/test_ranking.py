"""Intervals that cover, and what is said about the first place."""

import numpy as np
import pytest

import arena
from arena.ratings.intervals import mean_of

GAME = "prisoners_dilemma"
COOPERATION = {"a": 0.40, "b": 0.42, "c": 0.7, "d": 0.9}
PLAYERS = [f"mixed([{chance}, {1 - chance:.2f}], name='{name}')" for name, chance in COOPERATION.items()]


def expected(own, other):
    return 3 * own * other + 5 * (1 - own) * other + (1 - own) * (1 - other)


@pytest.mark.slow
@pytest.mark.parametrize("repetitions", [8, 40])
def test_intervals_and_ranges_of_ranks_cover_the_truth(repetitions):
    table = np.array(
        [[expected(own, other) for other in COOPERATION.values() if other != own] for own in COOPERATION.values()]
    )
    covered = {"payoff": [], "worst_case": [], "rank": []}
    for seed in range(150):
        results = arena.tournament(GAME, PLAYERS, 10, repetitions, seed=seed, workers=1, engine="compiled")
        for by, truth in (("worst_case", table.min(axis=1)), ("payoff", table.mean(axis=1))):
            board = results.leaderboard(by).sort_values("player") if by == "payoff" or seed < 50 else None
            covered[by] += [] if board is None else list((board.low <= truth) & (truth <= board.high))
        covered["rank"] += list((board.best_rank <= [1, 2, 3, 4]) & (board.worst_rank >= [1, 2, 3, 4]))
    assert 0.925 < np.mean(covered["payoff"]) < 0.985  # three standard errors of 600
    assert np.mean(covered["worst_case"]) > 0.91
    assert np.mean(covered["rank"]) > 0.95


def test_intervals_cover_the_mean_of_skewed_payoffs_better_than_students():
    _, low, high = mean_of(np.random.default_rng(0).exponential(size=(20_000, 8)))
    assert np.mean((low <= 1) & (high >= 1)) > 0.91  # Student's covers 0.89


def test_exact_ties_share_their_rank_and_the_chance_of_being_first():
    board = arena.tournament(GAME, ["tit_for_tat", "grudger", "cooperator"], 10, 2).leaderboard()
    assert board[["rank", "score", "low", "high", "worst_rank"]].to_numpy().tolist() == [[1, 3, 3, 3, 1]] * 3
    assert board.chance_first.tolist() == pytest.approx([1 / 3] * 3)


def test_one_repetition_gives_no_interval():
    assert (
        arena.tournament(GAME, PLAYERS, 10, 1).leaderboard()[["low", "best_rank", "chance_first"]].isna().all(axis=None)
    )


def test_leaders_that_chance_could_swap_are_not_separated():
    assert "not separated" in arena.tournament(GAME, PLAYERS, 10, 8).findings()[0]
    assert "clearly ahead" in arena.tournament(GAME, [PLAYERS[0], PLAYERS[3]], 100, 8).findings()[0]


def test_a_winner_that_lives_off_one_victim_is_pointed_out():
    # Over ten rounds the defector earns (5 + 1.4 + 1.4) / 3 = 2.6, the reciprocators (3 + 3 + 0.9) / 3 = 2.3.
    results = arena.tournament(GAME, ["defector", "cooperator", "tit_for_tat", "grudger"], 10, 1)
    assert results.leaderboard().score.tolist() == pytest.approx([2.6, 2.3, 2.3, 2])
    assert "without cooperator, grudger would lead" in results.findings()[1]


def test_the_strongest_cycle_is_the_one_whose_narrowest_win_is_widest():
    players = [*(f"constant({move}, name='{move}')" for move in "RPS"), "mixed([0.9, 0.1, 0], name='mostly R')"]
    cycle = arena.tournament("rock_paper_scissors", players, 100, 10).cycle()
    assert cycle.margin == 2
    assert "".join(cycle.players) in "RSPRS"
    assert arena.tournament(GAME, PLAYERS[1:], 100, 10).cycle() is None


def test_in_a_constant_sum_game_to_win_is_to_beat_the_value():
    players = {"row": ["constant(0)", "constant(1)"], "column": ["constant(0)"]}
    board = arena.tournament("matrix(row=[[12, 9], [10, 11]])", players, 5, 1).leaderboard("wins")  # its value is 10.5
    assert board[board.role == "row"].score.tolist() == [1, 0]


def test_the_overall_leaderboard_weighs_each_game_by_its_range():
    games = [GAME, "prisoners_dilemma(reward=300, temptation=500, punishment=100)", "stag_hunt"]
    overall = arena.tournament(games, ["constant(0)", "constant(1)"], 5, 2).overall()
    assert overall.score.tolist() == pytest.approx([(1 + 1 + 3 / 4) / 3, 0])


def test_regret_ranks_the_lowest_first():
    board = arena.tournament("bernoulli_bandit", ["constant(action={0, 1, 2})"], 100, 2).leaderboard("regret")
    assert board.score.tolist() == pytest.approx([0, 20, 30])
    assert board.optimal.tolist() == [1, 0, 0]


@pytest.mark.parametrize("by", ["wins", "elo", "nash_average", "maximal_lottery"])
def test_a_seats_own_offset_decides_no_ranking_in_a_general_sum_game(by):
    game = arena.MatrixGame([[103, 100], [105, 101]], [[3, 5], [0, 1]])
    board = arena.tournament(game, ["constant(0)", "constant(1)"], 5, 2).leaderboard(by)
    assert board.player[board["rank"] == 1].tolist() == ["constant(action=1)"] * 2


def test_among_equals_few_repetitions_rule_nobody_out_and_find_no_upset():
    players = [f"uniform(name='p{number}')" for number in range(12)]
    runs = [arena.tournament("rock_paper_scissors", players, 20, 3, seed=seed) for seed in range(10)]
    assert np.mean([results.leaderboard().best_rank == 1 for results in runs]) > 0.95
    assert sum("depends on the field" in " ".join(results.findings("worst_case")) for results in runs) <= 1
