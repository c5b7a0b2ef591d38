import pytest

from arena.strategies import Teacher


@pytest.mark.parametrize(
    ("game", "action"),
    [
        ("chicken", 1),
        ("stag_hunt", 0),
        ("matrix(row=[[2, 4], [1, 3]], column=[[1, 0], [0, 1]])", 1),  # the dominated action earns 3, the other 2
    ],
)
def test_it_insists_on_the_stackelberg_action_while_the_opponent_best_responds(seat, drive, game, action):
    place = seat(game)
    teacher = Teacher(place)
    mine, _ = drive(teacher, place, lambda mine, theirs: place.payoffs[1][mine[-1] if mine else 0].argmax(), 200)
    assert teacher.holds and set(mine) == {action}


@pytest.mark.parametrize("game", ["prisoners_dilemma", "rock_paper_scissors", "matrix(row=[[2, 1], [0, -1]])"])
def test_there_is_no_lesson_where_commitment_gains_nothing(seat, game):
    teacher = Teacher(seat(game))
    assert not teacher.holds and teacher.budget == 0


def test_it_gives_up_on_an_opponent_that_does_not_yield(seat, drive):
    place = seat("chicken", rounds=100)
    teacher = Teacher(place)
    # The gain is 2 of a range of 11, so the budget is 2·2·√100 = 40 in payoffs. A crash falls 10.2 short of its hope.
    drive(teacher, place, lambda mine, theirs: 1, 3)
    assert teacher.holds
    drive(teacher, place, lambda mine, theirs: 1, 1)
    assert not teacher.holds
