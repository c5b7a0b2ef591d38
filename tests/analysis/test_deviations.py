"""Equilibria of the repeated game, and exploitability."""

import pytest

import arena

DILEMMA = "prisoners_dilemma"


def deviations(players, **settings):
    return arena.tournament(DILEMMA, players, **{"repetitions": 5} | settings).deviations()


@pytest.mark.parametrize(
    ("player", "rounds", "gain"),
    [
        ("grudger", 1, 2),
        ("grudger", 2, 0),  # a chance of going on of 1/2
        ("tit_for_tat", 2, 5 / 1.5 - 3),  # D and C in turn
        ("tit_for_tat", 3, 0),  # 2/3
        ("tit_for_tat", 100, 0),
    ],
)
def test_reciprocity_is_an_equilibrium_once_the_match_is_likely_enough_to_go_on(player, rounds, gain):
    table = deviations([player], rounds=rounds, length="geometric")
    assert table.gain.tolist() == pytest.approx([gain, gain])
    assert table.exact.all()
    assert set(table.verdict) == {"none" if gain else "equilibrium"}


def test_at_a_known_length_only_defection_is_an_equilibrium():
    table = deviations(["grudger", "defector"], rounds=50).set_index(["player", "opponent"]).sort_index()
    assert table.gain.tolist() == pytest.approx([0, 0, (3 * 49 + 5 - 5 - 49) / 50, 1 / 50, 2 / 50, 2 / 50])
    assert table.verdict.tolist() == ["equilibrium"] * 2 + ["none"] * 4


def test_a_noisy_matchs_own_payoff_is_worked_out_and_not_sampled():
    table = deviations({"row": "cooperator", "column": "defector"}, noise=0.1)
    cooperating = 0.9 * (0.1 * 3) + 0.1 * (0.1 * 5 + 0.9)
    defecting = 0.1 * (0.1 * 3) + 0.9 * (0.1 * 5 + 0.9)
    assert table.gain.tolist() == pytest.approx([defecting - cooperating, 0])
    assert table.exact.all()


def test_a_hidden_length_proves_no_equilibrium():
    table = deviations(["grudger"], length="hidden")
    assert (set(table.verdict), table.gain.max(), table.exact.any()) == ({"unknown"}, 0, False)


def test_a_stored_run_is_judged_too(tmp_path):
    arena.tournament("matching_pennies", {"row": "uniform", "column": "mixed([0.75, 0.25])"}, out=tmp_path)
    assert arena.load(tmp_path).deviations().gain.tolist() == pytest.approx([0.5, 0])


def test_other_than_two_seats_are_refused():
    with pytest.raises(arena.InputError, match="two seats"):
        arena.tournament("public_goods", ["uniform"], repetitions=2).deviations()


def test_exploitability_is_the_maxmin_value_less_the_worst_payoff():
    results = arena.tournament(DILEMMA, ["cooperator", "tit_for_tat", "defector"], rounds=50, repetitions=1)
    table = results.leaderboard("exploitability")
    assert table.player.tolist() == ["defector", "tit_for_tat", "cooperator"]
    assert table.score.tolist() == pytest.approx([0, 1 / 50, 1])
    assert table.best_rank.tolist() == table.worst_rank.tolist() == [1, 2, 3]
    assert "The least exploitability is 0 a round, for defector." in results.findings("exploitability")


def test_a_player_that_is_safe_in_only_one_of_two_equal_seats_is_exploitable():
    class BySeat(arena.Strategy):
        def start(self, seat):
            self.action = seat.index

        def act(self):
            return self.action

    [row] = arena.tournament("prisoners_dilemma", [BySeat], 10, 1).leaderboard("exploitability").itertuples()
    assert (row.score, row.exact) == (1, True)


def test_each_role_is_measured_from_its_own_maxmin_value():
    game = "matrix(row=[[3, 0], [0, 2]], column=[[1, 0], [0, 4]])"
    table = arena.tournament(game, ["uniform"], rounds=10, repetitions=2).leaderboard("exploitability")
    assert table.score.tolist() == pytest.approx([6 / 5 - 1, 4 / 5 - 1 / 2])


@pytest.mark.slow
def test_a_bound_is_told_apart_and_may_rank_anywhere_below():
    results = arena.tournament("rock_paper_scissors", ["uniform", "constant", "fpl"], rounds=50, repetitions=2)
    table = results.leaderboard("exploitability", effort=200_000).set_index("player")
    assert table.exact.to_dict() == {"uniform": True, "fpl": False, "constant": True}
    assert (table.best_rank["fpl"], table.worst_rank["fpl"]) == (2, 3)


@pytest.mark.slow
def test_a_file_that_fails_under_attack_gets_no_score(tmp_path, capsys):
    bot = tmp_path / "frail.py"
    bot.write_text("def play(mine, theirs):\n    assert 'D' not in theirs\n    return 'C'\n")
    results = arena.tournament(DILEMMA, [bot, "grudger"], rounds=10, repetitions=1)
    assert results.leaderboard("exploitability").score.isna().tolist() == [False, True]
    assert "frail" in capsys.readouterr().err
