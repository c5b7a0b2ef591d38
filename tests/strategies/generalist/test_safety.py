import math
from types import SimpleNamespace

import numpy as np
import pytest

import arena
from arena.strategies import Safety

BIASED = "matrix(row=[[3, -1], [-2, 1]])"  # its value is 1/7, with 3/7 on the first row


def test_it_knows_the_maxmin_mixture_and_value_of_either_seat(seat):
    row, column = (Safety(seat(BIASED, index)) for index in (0, 1))
    assert row.safest == pytest.approx([3 / 7, 4 / 7])
    assert column.safest == pytest.approx([2 / 7, 5 / 7])
    assert (row.value, column.value) == pytest.approx(((1 / 7 + 2) / 5, (3 - 1 / 7) / 5))


def test_its_value_allows_for_noise(seat):
    both_defect = 0.81 * 1 + 0.09 * 5 + 0.09 * 0 + 0.01 * 3
    assert Safety(seat("prisoners_dilemma", noise=0.1)).value == pytest.approx(both_defect / 5)


@pytest.mark.parametrize("loan", [0, 10])
def test_an_opponent_that_sees_the_chances_takes_the_overdraft_and_no_more(seat, loan):
    place = seat(BIASED)
    rewards = arena.scaled(place.payoffs[0])
    safety = Safety(place, loan)
    loss = 0
    for _ in range(1000):
        chances = np.array([0.0, 1.0])
        safety.advise(chances)
        loss += (1 / 7 + 2) / 5 - (chances @ rewards).min()
        safety.learn(SimpleNamespace(opponent_action=(chances @ rewards).argmin()))
    assert 0 <= loss - (loan + 1 + 0.3 * math.sqrt(999)) <= 1


def test_it_leaves_alone_a_player_that_is_ahead(seat):
    safety = Safety(seat(BIASED))
    for other in [0] * 20 + [1] * 20:
        chances = np.array([1.0, 0.0])
        safety.advise(chances)
        assert chances.tolist() == [1, 0]
        safety.learn(SimpleNamespace(opponent_action=other))


@pytest.mark.parametrize(("strict", "rounds_followed"), [(False, range(15, 25)), (True, range(3, 4))])
def test_a_strict_one_stops_a_losing_player_sooner_and_lets_it_back_once_it_would_win(seat, strict, rounds_followed):
    safety = Safety(seat("rock_paper_scissors"), strict=strict)
    followed = []
    for other in [1] * 900 + [2] * 100:  # rock loses half of the range to paper, and wins as much from scissors
        chances = np.array([1.0, 0.0, 0.0])
        safety.advise(chances)
        followed.append(chances[0] == 1)
        safety.learn(SimpleNamespace(opponent_action=other))
    assert sum(followed[:900]) in rounds_followed
    assert followed[-1]
