"""The strategies that attacks build."""

import pytest

import arena


def moves(game, player, opponent, **settings):
    played = arena.replay(game, {"row": player, "column": opponent}, rounds=6, **settings)
    return "".join(played.action[played.role == "row"])


@pytest.mark.parametrize("feedback", ["full", "bandit"])
def test_a_timed_machine_goes_by_its_state_and_the_round(feedback):
    machine = 'timed_machine("0 until 4, 1 -> 0 1; 1 -> 0 1")'
    assert moves("prisoners_dilemma", machine, "cycle([1, 0, 0])", feedback=feedback) == "CDCCDD"


def test_a_tracker_replies_by_the_table_of_each_phase():
    wins = [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    copies = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    tracker = arena.strategies.tracker("cycle([0, 1, 2])", [wins, copies], ends=[3])
    assert moves("rock_paper_scissors", tracker, "cycle([0, 1, 2])") == "PSRRPS"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ('timed_machine("C -> 0")', "must read like"),
        ('timed_machine("3 -> 0")', "plays action 3"),
        ('timed_machine("0 -> 1")', "goes to state 1"),
        ('timed_machine("0 -> 0 0")', "needs 1, 3 or 9"),
        ("tracker(switch(uniform, grudger, 3))", "cannot be its opponent"),
        ("tracker(ewf, tables=[[[1]]])", "3 rows of 3"),
        ("tracker(ewf, ends=[5])", "one table more"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(spec, message):
    with pytest.raises(arena.InputError, match=message):
        arena.tournament("rock_paper_scissors", [spec])
