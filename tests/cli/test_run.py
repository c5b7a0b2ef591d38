"""`arena run`."""

import json
from pathlib import Path


def test_the_demonstration_needs_no_arguments(arena):
    status, out, _ = arena("run --repetitions 2")
    assert status == 0
    assert "tit_for_tat" in out


def test_run_shows_true_and_believed_payoffs_beside_the_value(arena):
    line = (
        "run hide_and_seek 'hider=lying_hider(budget={0, 10})' 'seeker=exp3m(gamma=0.25)' --rounds 50 --repetitions 3"
    )
    assert {"believed", "value", "0.800"} <= set(arena(line)[1].split())
    seekers = [row for row in json.loads(arena(line + " --json")[1])["summary"] if row["role"] == "seeker"]
    assert [row["believed_payoff"] > row["payoff"] for row in seekers] == [False, True]


def test_run_shows_a_leaderboard_for_each_group_that_never_met_the_rest(arena):
    Path("groups.toml").write_text(
        'games = ["prisoners_dilemma"]\n'
        'players = ["cooperator", "defector", "grudger", "tit_for_tat"]\n'
        'edges = [["cooperator", "defector"], ["grudger", "tit_for_tat"]]\n'
    )
    first, second = arena("run groups.toml --repetitions 2")[1].split("group 2, by payoff")
    assert ("defector" in first, "grudger" in first, "grudger" in second) == (True, False, True)
