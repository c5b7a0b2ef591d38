"""Plays some stored repetitions again, since no reading of code can see all of its inputs."""

import dataclasses
import math
from collections.abc import Callable, Mapping

import numpy as np

from arena.bots.sources import PlayerSource
from arena.core.numerics import Ints
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult, Tally

SHARE = 0.1  # of the stored repetitions, at most, beyond those that each player needs
MATCHES_PER_PLAYER = 2
Fill = Callable[[Tally, Mapping[str, PlayerSource]], None]  # plays what a tally lacks


def find_changed(
    stored: GameResult, matches: Ints, n_stored: int, players: Mapping[str, PlayerSource], fill: Fill
) -> Ints:
    """Those in a sample of the matches that no longer go as stored. Each has at least `n_stored` repetitions."""
    matches = _sample(stored.schedule, matches)
    schedule = stored.schedule.select(matches).without_extras()
    repetitions = max(1, min(n_stored, int(SHARE * schedule.settings.repetitions)))
    settings = dataclasses.replace(schedule.settings, repetitions=repetitions)
    tally = Tally(dataclasses.replace(schedule, settings=settings))
    fill(tally, players)
    again = tally.result()
    rounding = 1e-9 * max(seat.span for seat in schedule.seats)
    with np.errstate(invalid="ignore"):
        is_close = np.isclose(again.metric("payoff"), stored.metric("payoff")[matches, :repetitions], 1e-9, rounding)
    has_same_moves = (again.frequencies == stored.frequencies[matches, :repetitions]).all(axis=(1, 2))
    is_whole = tally.done.reshape(len(matches), -1).sum(axis=1) == repetitions
    return np.asarray(matches[~(is_close.all(axis=(1, 2)) & has_same_moves & is_whole)])


def _sample(schedule: Schedule, matches: Ints) -> Ints:
    step = math.ceil(1 / (SHARE * schedule.settings.repetitions))
    chosen = [matches[::step]]
    shuffled = np.random.default_rng(0).permutation(matches)
    for part in np.array_split(shuffled, MATCHES_PER_PLAYER):
        _, first_places = np.unique(schedule.seating[part], return_index=True)
        chosen.append(part[first_places // len(schedule.seats)])
    return np.unique(np.concatenate(chosen))
