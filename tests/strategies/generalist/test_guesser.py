import math

import numpy as np
import pytest

import arena
from arena.strategies import ContextCounts, Fading, Guesser, Stage, find_symmetries

RPS = "rock_paper_scissors"


@pytest.mark.parametrize(
    ("game", "count"),
    [
        (RPS, 3),
        ("matching_pennies", 2),
        ("prisoners_dilemma", 1),
        ("random_game([2, 3])", 1),
        (arena.MatrixGame(np.eye(4), np.eye(4)), math.factorial(4)),
        (arena.MatrixGame([np.roll([0, -1, 1, -1, 1, -1, 1], shift) for shift in range(7)]), 7),
    ],
)
def test_it_finds_a_games_symmetries(seat, game, count):
    stage = Stage(seat(game))
    symmetries = find_symmetries(stage)
    assert len(symmetries) == count
    for symmetry in symmetries:
        assert (stage.own[np.ix_(symmetry[: stage.n_own], symmetry[stage.n_own :])] == stage.own).all()


def recalled(symmetries, lengths, fadings, moves):
    """The counts of the opponent's moves, by move and column, in contexts of its own moves."""
    counts = ContextCounts(np.tile(np.arange(3), (3, 1)), symmetries, lengths, fadings)
    for move in moves:
        counts.learn(0, move)
    out = np.zeros((6, counts.n_columns))
    counts.recall(out, 0)
    return out[3:]


def test_counts_fade_by_visits_or_by_rounds(seat):
    identity = find_symmetries(Stage(seat(RPS)))[:1]
    counts = recalled(identity, [1], [Fading(1, 1), Fading(0.5, 1), Fading(1, 0.5)], [1, 2, 0, 1, 0, 1])
    assert counts.transpose() == pytest.approx(np.array([[1, 0, 1], [1, 0, 0.5], [0.5**2, 0, 0.5**5]]))


def test_contexts_that_a_symmetry_joins_share_their_counts(seat):
    symmetries = find_symmetries(Stage(seat(RPS)))
    assert recalled(symmetries, [1], [Fading(1, 1)], [1, 2, 0, 1]).ravel() == pytest.approx([0, 0, 4])


def test_a_new_context_has_the_counts_of_a_shorter_one(seat):
    identity = find_symmetries(Stage(seat(RPS)))[:1]
    counts = recalled(identity, [1, 2], [Fading(1, 1)], [1, 2, 2, 1])
    assert counts.transpose() == pytest.approx(np.array([[0, 0, 1], [0, 0, 1]]))


def beats_my_commonest(mine, theirs):
    return (np.bincount(mine, minlength=3).argmax() + 1) % 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "opponent",
    [lambda mine, theirs: [0, 0, 1, 0, 2, 2, 1][len(mine) % 7], beats_my_commonest],
)
def test_it_soon_wins_nearly_every_throw_against_a_pattern_or_a_counter(seat, drive, opponent):
    place = seat(RPS)
    moves = drive(Guesser(place), place, opponent, 80)
    assert place.payoffs[0][moves][50:].mean() >= 0.9


@pytest.mark.slow
def test_its_forecast_nears_the_chances_of_a_random_opponent(seat, drive):
    place = seat("matrix(row=[[1, 0, 0], [0, 1, 2]])")
    rng = np.random.default_rng(0)
    guesser = Guesser(place)
    drive(guesser, place, lambda mine, theirs: rng.choice(3, p=[0.8, 0.2, 0]), 200)
    assert guesser.predict() == pytest.approx([0.8, 0.2, 0], abs=0.15)
