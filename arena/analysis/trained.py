"""Finds the match in which a player was trained, and keeps the player as it ended."""

import dataclasses

import numpy as np

from arena.analysis.matches import seat_columns
from arena.analysis.moves import check_repetition, not_repeatable
from arena.analysis.revival import revive
from arena.bots.pickled import PickledPlayer
from arena.core.strategy import Strategy
from arena.engine.batch import PYTHON
from arena.engine.metrics import METRICS
from arena.errors import InputError, unknown
from arena.parallel.trained import Wanted
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult
from arena.session import Session
from arena.storage.run import Run

_CHECKED = [METRICS.index(metric) for metric in ("rounds", "payoff")]


def trained(
    run: Run, result: GameResult, label: str, repetition: int, opponent: str | None, role: str | None
) -> Strategy | PickledPlayer:
    """See `Results.trained`."""
    repetition = check_repetition(result.schedule, repetition)
    match, seat = _find_seat(result.schedule, label, opponent, role)
    details = [f"against {opponent}" if opponent else "", f"as {role}" if role else ""]
    name = " ".join(filter(None, [f"{label} trained", *details, f"#{repetition}" if repetition else ""]))
    wanted = Wanted(seat, repetition, name, was_compiled=bool(result.engines[match] > PYTHON))
    labels = result.schedule.select(np.array([match])).labels
    with Session(dataclasses.replace(run.options, scheduler=None)) as session:
        schedule, players = revive(run, result, labels, session)
        ending = session.train(schedule.select(np.array([match])), players, wanted)
    if not np.allclose(ending.records[:, _CHECKED], result.records[match, repetition][:, _CHECKED], rtol=1e-9):
        raise not_repeatable(labels)
    return ending.player


def _find_seat(schedule: Schedule, label: str, opponent: str | None, role: str | None) -> tuple[int, int]:
    """A match and a seat in it. Of several seats in one match, the first."""
    if label not in schedule.labels:
        raise unknown("player", str(label), schedule.labels)
    matches, seats = np.nonzero(schedule.seating == schedule.labels.index(label))
    names = seat_columns(schedule, matches, seats)
    fits = np.ones(len(matches), bool)
    for column, wanted in (("opponent", opponent), ("role", role)):
        known = np.asarray(names[column])
        if wanted is not None and wanted not in known[fits]:
            raise unknown(f"{column} of {label}", str(wanted), list(dict.fromkeys(known[fits])))
        if wanted is not None:
            fits &= known == wanted
    if len(set(matches[fits])) > 1:
        opponents = np.asarray(names["opponent"])[fits]
        column = "opponent" if len(set(opponents)) > 1 else "role"
        example = np.asarray(names[column])[fits][0]
        raise InputError(f"{label} played several matches; choose one, as in {column}={example!r}.")
    return int(matches[fits][0]), int(seats[fits][0])
