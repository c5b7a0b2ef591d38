"""Finds out before play who has what is to be recorded, and whether each player can give its mixed strategy."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.bots.checked import unwrap
from arena.bots.sources import PlayerSource
from arena.core.composition import answers
from arena.core.matrix_game import MatrixGame
from arena.engine.attributes import read_numbers
from arena.engine.batch import Batch, BatchResult
from arena.engine.recording import POLICY, Recording
from arena.engine.runner import Runner
from arena.engine.stepper import SteppedMatch
from arena.errors import InputError, unknown
from arena.notes import list_names
from arena.parallel import single_match
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.scheduling.schedule import Schedule

MAX_NAMED = 5
NOT_NUMBERS = -1  # in place of a size


class Request(NamedTuple):
    """An entry of `record=`: a name, and the label of the one player or game that it is meant for, if any."""

    label: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Request":
        """The request in `name` or `label:name`."""
        label, _, name = text.rpartition(":")
        return cls(label.strip(), name.strip())

    def is_for(self, label: str) -> bool:
        """Whether it is meant for that player or game."""
        return self.label in ("", label)


Sizes = dict[str, int]  # of the attributes that somebody has, and of its policy


class Surveyor:
    """Starts each player once in each of its seats, where a tournament would start it."""

    def __init__(self, players: Mapping[str, PlayerSource], pool: WorkerPool, log: RunLog) -> None:
        self._players = players
        self._pool = pool
        self._log = log
        self._found: list[tuple[str, Sizes]] = []  # each with the label of a player or a game
        self._has_fault = False

    def plan(self, schedules: Sequence[Schedule]) -> list[Schedule]:
        """The schedules with their recordings. What cannot be had is refused."""
        settings = schedules[0].settings
        requests = [Request.parse(text) for text in settings.record or ()]
        labels = [*self._players, *(schedule.game.label for schedule in schedules)]
        for request in requests:
            if request.label and request.label not in labels:
                raise unknown("player or game in record", request.label, labels)
        if settings.stop_early:
            self._check_can_end(schedules)
        planned = [self._plan_one(schedule, requests) for schedule in schedules]
        for request in requests:
            self._check_is_found(request)
        return planned

    def _check_can_end(self, schedules: Sequence[Schedule]) -> None:
        has_learner = any(player.can_converge for player in self._players.values())
        if not has_learner and not any(answers(type(schedule.game), "is_over") for schedule in schedules):
            raise InputError(
                "stop_early needs a player with the method has_converged(), such as q_learning(patience=1000), "
                "or a game with is_over()."
            )

    def _plan_one(self, schedule: Schedule, requests: Sequence[Request]) -> Schedule:
        if not requests and not any(seat.shows_policy for seat in schedule.seats):
            return schedule
        names = list(dict.fromkeys(request.name for request in requests))
        sizes = np.zeros((len(schedule.labels), len(schedule.seats), len(names)), np.int64)
        lacking_policy = []
        for seat in schedule.seats:
            for player in np.unique(schedule.seating[:, seat.index]).tolist():
                label = schedule.labels[player]
                wanted = [request.name for request in requests if request.is_for(label)]
                needed = [*wanted, POLICY] if seat.shows_policy else wanted
                found = self._survey(schedule, player, seat.index, needed) if needed else {}
                if POLICY in needed and POLICY not in found:
                    lacking_policy.append(label)
                sizes[player, seat.index] = _sizes_of(names, wanted, found)
        if lacking_policy:
            raise _refuse_policies(list(dict.fromkeys(lacking_policy)), is_recorded=POLICY in names)
        if not requests:
            return schedule
        wanted = [request.name for request in requests if request.is_for(schedule.game.label)]
        game_sizes = _sizes_of(names, wanted, self._survey(schedule, 0, None, wanted))
        points = schedule.settings.points
        rounds = points if isinstance(points, list) else schedule.points.curve_rounds.tolist()
        recording = Recording(names, rounds, dict(zip(schedule.labels, sizes.tolist(), strict=True)), game_sizes)
        schedule = dataclasses.replace(schedule, recording=recording)
        schedule.check_size()
        return schedule

    def _survey(self, schedule: Schedule, player: int, seat: int | None, names: Sequence[str]) -> Sizes:
        """What a player has in a seat; or, without a seat, what the game has."""
        source = self._players[schedule.labels[player]]
        alone = dataclasses.replace(schedule.without_extras(), seating=np.full((1, len(schedule.seats)), player))
        job = alone.make_job({source.label: source})
        task = functools.partial(_measure, seat=seat, names=names)
        found, result = single_match.run_task(task, job, single_match.make_batch(alone, 0), self._pool.contained[0])
        self._log.raise_if_fatal(result, self._players)
        if found is None:  # its fault will recur in play, and disqualify it there
            self._has_fault = True
            return {POLICY: schedule.seats[seat or 0].n_sites}
        self._found.append((schedule.game.label if seat is None else source.label, found))
        return found

    def _check_is_found(self, request: Request) -> None:
        name = request.name
        owners = [(label, sizes) for label, sizes in self._found if request.is_for(label)]
        if self._has_fault or any(sizes.get(name, 0) > 0 for _, sizes in owners):
            return
        for label, sizes in owners:
            if name in sizes:
                what = "is empty" if sizes[name] == 0 else "holds something else than numbers"
                raise InputError(
                    f"Cannot record {name}: in {label} it {what} before the first round. "
                    "Record a number, or an array that keeps its size."
                )
        known = sorted({known for _, sizes in owners for known, size in sizes.items() if size > 0} | {POLICY})
        error = unknown("attribute to record", name, known)
        raise InputError(
            f"{error} An attribute must be set before the first round, as in start. "
            'That of a held strategy is named as in "player.values".'
        )


def _sizes_of(names: Sequence[str], wanted: Sequence[str], found: Sizes) -> list[int]:
    return [max(0, found.get(name, 0)) if name in wanted else 0 for name in names]


def _refuse_policies(labels: Sequence[str], is_recorded: bool) -> InputError:
    cure = ' Or record the policy of another alone, as in record=["ewf:policy"].' if is_recorded else ""
    return InputError(
        f"No policy can be had of {list_names(labels, MAX_NAMED)}. That needs a method probabilities(), which returns "
        f"the chance of each action, adding up to 1. Add or mend that, or leave the player out.{cure}"
    )


def _measure(runner: Runner, batch: Batch, seat: int | None, names: Sequence[str]) -> tuple[Sizes, BatchResult]:
    others = [other.index for other in runner.job.seats if other.index != seat]
    stepped = SteppedMatch(runner, batch, outside_seats=others)
    stepped.reset(0)
    if seat is None:
        return _measure_attributes(stepped.match.game, names), BatchResult()
    runner.status.seat = seat
    state = stepped.match.seats[seat]
    player = unwrap(state.player)
    sizes = _measure_attributes(player, names)
    if POLICY in names and state.gives_policy:
        player.probabilities()  # whose error the seat would take for unknown probabilities
        if state.read_policy():
            sizes[POLICY] = len(state.policy.chances)
    return sizes, BatchResult()


def _measure_attributes(owner: object, names: Sequence[str]) -> Sizes:
    """Those that were asked for, and its other public ones, which an error may suggest."""
    others = [name for name, value in vars(owner).items() if not name.startswith("_") and value is not None]
    sizes = {}
    for name in {*names, *([] if isinstance(owner, MatrixGame) else others)} - {POLICY}:
        try:
            numbers = read_numbers(owner, name)
        except AttributeError:
            continue
        sizes[name] = NOT_NUMBERS if numbers is None else len(numbers)
    return sizes
