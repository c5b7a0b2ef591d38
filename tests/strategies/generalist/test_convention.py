from types import SimpleNamespace

import numpy as np
import pytest

from arena.strategies import Convention, fair_cycle


@pytest.mark.parametrize(
    ("game", "cycle"),
    [
        ("prisoners_dilemma", ((0, 0),)),
        ("prisoners_dilemma(temptation=8)", ((0, 1), (1, 0))),  # taking turns earns 4, and cooperating 3
        ("battle_of_the_sexes", ((0, 0), (1, 1))),
        ("chicken", ((0, 0),)),  # taking turns earns as much, and is less simple
        ("matrix(row=[[1, 0, 9], [0, 2, 4]], column=[[1, 0, 0], [0, 2, 5]])", ((1, 2),)),
        ("rock_paper_scissors", ()),
        ("matrix(row=[[3, -1], [-2, 1]])", ()),
    ],
)
def test_the_fair_cycle_is_the_bargaining_solution(seat, game, cycle):
    assert fair_cycle(seat(game)) == cycle


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize(
    "game",
    ["matrix(row=[[0, 1], [1, 0]], column=[[0, 1], [1, 0]])", *(f"random_game([3, 5], seed={s})" for s in (0, 1))],
)
def test_both_seats_find_the_same_cycle_even_among_ties(seat, game, noise):
    row, column = (fair_cycle(seat(game, index, noise=noise)) for index in (0, 1))
    assert row and row == tuple(cell[::-1] for cell in column)


def test_without_noise_one_departure_ends_it(seat, drive):
    place = seat("prisoners_dilemma")
    convention = Convention(place)
    mine, _ = drive(convention, place, lambda mine, theirs: 0, 50)
    assert convention.holds and not mine.any()
    drive(convention, place, lambda mine, theirs: 1, 1)
    assert not convention.holds


@pytest.mark.parametrize(
    ("game", "length", "last"),
    [("prisoners_dilemma", "fixed", 1), ("prisoners_dilemma", "geometric", 0), ("chicken", "fixed", 0)],
)
def test_it_departs_only_in_a_known_last_round_and_for_a_dominant_action(seat, drive, game, length, last):
    place = seat(game, rounds=10, length=length)
    mine, _ = drive(Convention(place), place, lambda mine, theirs: 0, 10)
    assert mine.tolist() == [0] * 9 + [last]


@pytest.mark.parametrize("noise", [0.01, 0.05, 0.2])
@pytest.mark.parametrize("cheats", [False, True])
def test_with_noise_it_tells_cheating_from_slips(seat, drive, noise, cheats):
    place = seat("prisoners_dilemma", noise=noise, rounds=2000)
    convention = Convention(place)
    rng = np.random.default_rng(1)
    drive(convention, place, lambda mine, theirs: int(rng.random() < noise + 0.4 * cheats), 200 if cheats else 1999)
    assert convention.holds != cheats


def test_an_answer_to_its_own_slip_is_no_evidence(seat):
    convention = Convention(seat("prisoners_dilemma", noise=0.01))
    for number in range(20):
        convention.learn(SimpleNamespace(round=number, action=1 - number % 2, opponent_action=number % 2))
    assert convention.holds and convention.suspicion == 0
