"""A match that is stepped from outside goes as the loop plays it."""

import numpy as np

import arena
from arena.engine.batch import Batch
from arena.engine.metrics import METRICS
from arena.engine.runner import Runner
from arena.engine.stepper import SteppedMatch


def stepped(results, outside_seats=()):
    schedule = results.run.games[0].schedule
    blocks = schedule.make_blocks(np.array([0]), np.array([0]), np.array([schedule.settings.repetitions]))
    return SteppedMatch(Runner(schedule.make_job(results.run.players)), Batch(blocks, None, False), outside_seats)


def test_stepping_gives_a_tournaments_records_and_curves():
    players = {"hider": "lying_hider(budget=3)", "seeker": "exp3m"}
    results = arena.tournament("hide_and_seek", players, 30, 4, noise=0.1, length="geometric")
    match = stepped(results)
    for repetition in range(4):
        match.reset(repetition)
        while not match.is_over:
            match.step({})
    [result] = results.run.games
    np.testing.assert_array_equal(match.arrays.records, result.records[0])
    np.testing.assert_array_equal(match.arrays.curves.quantities, result.curves.quantities)


def test_an_outside_seat_plays_what_it_is_handed_and_a_reset_forgets_it():
    match = stepped(arena.tournament("prisoners_dilemma", {"row": "uniform", "column": "grudger"}, 3, 1), [0])
    match.reset(0)
    match.step({0: [1]})
    match.reset(0)
    turns = [match.step({0: [action]})[0] for action in (0, 1, 1)]
    assert [(turn.opponent_action, turn.payoff) for turn in turns] == [(0, 3), (0, 5), (1, 1)]
    assert match.is_over and match.arrays.records[0, 0, METRICS.index("payoff")] == 3
