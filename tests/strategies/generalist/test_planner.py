import numpy as np
import pytest

from arena.strategies import OpponentModel, Planner, Reputation, Stage, Streak, Window, unfold

COOPERATION = ((0, 0),)


@pytest.mark.parametrize(
    ("summary", "memory"),
    [
        (Window(3, 1), (1, 1, 0, 0)),
        (Window(0, 2), (0, 1)),
        (Streak((0,), 7), (2, 1)),
        (Streak((0, 1), 7), (1, 1, 0)),
        (Reputation(2), (0,)),  # 2 at most, and then two departures
    ],
)
def test_an_automaton_remembers_what_its_summary_says(summary, memory):
    states, following, _ = unfold(summary, 2, 2, COOPERATION)
    state = 0
    for own, other in [(0, 0), (0, 0), (0, 1), (1, 1), (1, 0)]:
        state = following[state, own, other]
    assert states[state] == (memory, 0, False, True)


def test_an_automaton_has_a_state_for_each_past_unless_they_are_too_many():
    assert len(unfold(Window(3, 2), 2, 2, COOPERATION).states) == 2**5
    assert unfold(Window(3, 3), 3, 3, ()) is None


def test_a_model_of_tit_for_tat_values_cooperation_at_what_it_will_earn(seat):
    automaton = unfold(Window(1, 0), 2, 2, COOPERATION)
    prior = np.array([np.eye(2)[state.memory[0]] for state in automaton.states])
    model = OpponentModel(Stage(seat("prisoners_dilemma")), automaton, prior, strength=1.0, kept=1.0)
    for _ in range(20):
        model.solve(rounds_left=100, curiosity=0.0)
    assert model.values[automaton.following[0, 1, 0]] == pytest.approx(-3 / 5)  # one round of 0 instead of 3


def tit_for_two_tats(mine, theirs):
    return int(mine[-2:] == [1, 1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opponent", "best"),
    [
        (lambda mine, theirs: mine[-1] if mine else 1, 3),
        (tit_for_two_tats, 4),
        (lambda mine, theirs: 0, 5),
        (lambda mine, theirs: 1, 1),
    ],
)
def test_it_finds_the_best_way_to_play_a_simple_opponent(seat, drive, opponent, best):
    place = seat("prisoners_dilemma")
    moves = drive(Planner(place), place, opponent, 70)
    assert place.payoffs[0][moves][40:].mean() == pytest.approx(best, rel=0.08)


def test_against_tit_for_tat_it_defects_in_the_last_round_and_not_the_one_before(seat, drive):
    place = seat("prisoners_dilemma", rounds=30)
    mine, _ = drive(Planner(place), place, lambda mine, theirs: mine[-1] if mine else 0, 30)
    assert mine[-4:].tolist() == [0, 0, 0, 1]
