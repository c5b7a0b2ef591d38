"""Players that never met, or met different opponents, and populations for each role."""

import numpy as np
import pandas as pd
import pytest

import arena

GAME = "prisoners_dilemma"
PLAYERS = ["defector(name='one')", "cooperator", "defector(name='two')", "grudger"]
APART = [("one", "cooperator"), ("two", "grudger")]


@pytest.mark.parametrize("by", ["payoff", "wins", "elo", "worst_case", "nash_average", "maximal_lottery"])
def test_copies_in_two_groups_each_lead_their_own(by):
    board = arena.tournament(GAME, PLAYERS, 10, 2, edges=APART).leaderboard(by)
    assert board[["group", "rank", "player", "chance_first"]].to_numpy().tolist() == [
        [1, 1, "one", 1],
        [1, 2, "cooperator", 0],
        [2, 1, "two", 1],
        [2, 2, "grudger", 0],
    ]


@pytest.mark.slow
def test_groups_stay_apart_across_games_and_in_the_report(tmp_path):
    results = arena.tournament([GAME, "prisoners_dilemma(reward=4)"], PLAYERS, 10, 2, edges=APART)
    assert results.overall().query("rank == 1").player.tolist() == ["one", "two"]
    assert results.ratings().group.tolist() == [1, 1, 2, 2] * 2
    assert "2 groups that never met" in results.report(tmp_path / "report.html").read_text("utf-8")


def test_groups_of_a_game_with_roles_have_a_leaderboard_for_each_role():
    players = [f"uniform(name='{name}')" for name in "abcd"]
    results = arena.tournament("matching_pennies", players, 10, 3, edges=[("a", "b"), ("c", "d")])
    boards = results.leaderboard("elo").groupby(["group", "role"]).player.agg(set)
    assert boards.tolist() == [{"a", "b"}] * 2 + [{"c", "d"}] * 2


def test_nobody_is_clearly_ahead_of_players_that_met_other_opponents():
    results = arena.tournament(GAME, PLAYERS, 10, 2, edges=[*APART, ("cooperator", "grudger")])
    assert "group" not in results.leaderboard()
    assert "different opponents" in results.findings()[0]
    assert "clearly ahead" not in " ".join(results.findings())


def test_a_table_of_two_groups_has_two_leaders():
    table = pd.DataFrame(np.nan, list("abcd"), list("abcd"))
    table.loc["a", "b"], table.loc["b", "a"] = 0.9, 0.1
    table.loc["c", "d"], table.loc["d", "c"] = 0.6, 0.4
    assert arena.rate(table, "nash_average").query("rank == 1").player.tolist() == ["a", "c"]


def test_nash_averages_need_no_self_play():
    results = arena.tournament(GAME, ["defector", "grudger"], 10, 2, edges=[("defector", "grudger")])
    assert results.leaderboard("nash_average").score.tolist() == pytest.approx([0, 0.9 - 1.4])


def test_sentences_on_verdicts_name_the_one_shot_game():
    for players in (["tit_for_tat"], ["tit_for_tat", "cooperator"], ["tit_for_tat", "defector"]):
        [sentence] = [text for text in arena.tournament(GAME, players, 100, 2).findings() if "equilibrium" in text]
        assert "one-shot" in sentence


def constants(shape, roles):
    return {role: [f"constant({action})" for action in range(size)] for role, size in zip(roles, shape, strict=True)}


@pytest.mark.parametrize(("shape", "alpha", "population"), [((3, 4), 0.5, 20), ((2, 2), 5, 5), ((2, 3, 2), 1, 10)])
def test_alpha_rank_with_roles_agrees_with_openspiel(shape, alpha, population):
    library = pytest.importorskip("open_spiel.python.egt.alpharank")
    tables = list(np.random.default_rng(population).random((len(shape), *shape)))
    game = arena.MatrixGame.of(tables)
    roles = [seat.role for seat in game.seats]
    results = arena.tournament(game, constants(shape, roles), 1, 1)
    board = results.leaderboard("alpha_rank", alpha=alpha, population=population).sort_values("player")
    expected = library.compute(tables, m=population, alpha=alpha)[2].reshape(shape)
    for seat, role in enumerate(roles):
        shares = np.moveaxis(expected, seat, 0).reshape(shape[seat], -1).sum(axis=1)
        assert board.score[board.role == role].to_numpy() == pytest.approx(shares, abs=1e-8)


@pytest.mark.parametrize("alpha", [100, 1e300])
def test_alpha_rank_with_roles_finds_the_only_equilibrium_and_not_the_best_mean(alpha):
    game = arena.MatrixGame([[1, 0], [0, 9]], [[1, 0], [1, 0]])  # the column's first action dominates
    board = arena.tournament(game, constants((2, 2), ["row", "column"]), 1, 2).leaderboard("alpha_rank", alpha=alpha)
    assert board.query("player == 'constant(action=0)'").score.tolist() == pytest.approx([1, 1])


def test_alpha_rank_with_roles_states_its_limit():
    results = arena.tournament(np.eye(33), constants((33, 33), ["row", "column"]), 1, 1)
    with pytest.raises(arena.InputError, match="limit of 1,024"):
        results.leaderboard("alpha_rank")
    assert "alpha_rank" not in results.ratings()
