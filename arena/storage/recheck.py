"""Plays some stored repetitions again, since no reading of code can see all of its inputs."""

import dataclasses
import math
from collections.abc import Mapping

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.core.strategy import Strategy
from arena.engine.metrics import PAYOFF
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import Tally

SHARE = 0.1  # of the stored repetitions, at most, beyond those that each player needs
MATCHES_A_PLAYER = 2


def sample_matches(schedule: Schedule, matches: Ints) -> Ints:
    """Those of the matches whose first repetition is to be played again."""
    step = math.ceil(1 / (SHARE * schedule.settings.repetitions))
    chosen = [matches[::step]]
    shuffled = np.random.default_rng(0).permutation(matches)
    for part in np.array_split(shuffled, MATCHES_A_PLAYER):
        _, firsts = np.unique(schedule.seating[part], return_index=True)
        chosen.append(part[firsts // len(schedule.seats)])
    return np.unique(np.concatenate(chosen))


def changed_matches(
    schedule: Schedule,
    matches: Ints,
    records: Floats,
    plays: Floats,
    players: Mapping[str, Strategy],
    dispatcher: Dispatcher,
) -> Ints:
    """Those of the matches whose first repetition no longer gives its `records` and `plays`."""
    present, seating = np.unique(schedule.seating[matches], return_inverse=True)
    trial = dataclasses.replace(
        schedule,
        labels=tuple(schedule.labels[player] for player in present),
        seating=seating.reshape(len(matches), -1),
        settings=dataclasses.replace(schedule.settings, repetitions=1),
    )
    tally = Tally(trial)
    earlier_faults = len(dispatcher.faults)
    dispatcher.run(tally, [players[label] for label in trial.labels], lambda blocks: None)
    del dispatcher.faults[earlier_faults:]  # they recur in their place, when the matches are played anew
    dust = 1e-9 * max(seat.high - seat.low for seat in schedule.seats)
    with np.errstate(invalid="ignore"):
        same_payoffs = np.isclose(tally.sheets.records[..., PAYOFF], records[..., PAYOFF], 1e-9, dust).all(axis=1)
    same_moves = (tally.sheets.frequencies == plays).all(axis=1)
    return np.asarray(matches[~(same_payoffs & same_moves & (tally.done > 0))])
