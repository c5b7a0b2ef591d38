"""Plays one repetition again, to keep a player as it ended."""

import contextlib
import functools
import pickle
from collections.abc import Mapping
from typing import NamedTuple

import cloudpickle
import numpy as np

from arena.bots.file import BotFile
from arena.bots.pickled import PickledPlayer
from arena.bots.sources import PlayerSource
from arena.compiler.classes import class_fingerprint
from arena.compiler.types import CannotCompile
from arena.core.numerics import Floats
from arena.core.strategy import Strategy
from arena.core.training import keep_trained
from arena.engine.batch import PYTHON, Batch, BatchResult
from arena.engine.runner import Runner
from arena.engine.seat_state import StartedPlayer
from arena.errors import InputError
from arena.parallel import single_match
from arena.parallel.placement import is_contained
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.scheduling.schedule import Schedule


class Ending(NamedTuple):
    """A player at the end of a repetition, and that repetition's records by seat and metric."""

    player: Strategy | PickledPlayer
    records: Floats


class Wanted(NamedTuple):
    """The player to keep."""

    seat: int
    repetition: int
    name: str
    was_compiled: bool


def train(
    schedule: Schedule, players: Mapping[str, PlayerSource], wanted: Wanted, pool: WorkerPool, log: RunLog
) -> Ending:
    """Play a repetition of the schedule's one match."""
    source = players[schedule.labels[schedule.seating[0, wanted.seat]]]
    if source.is_function:
        raise InputError(f"{source.label} is a function of the histories, and so has no state to keep.")
    job = schedule.make_job(players)
    batch = single_match.make_batch(schedule, wanted.repetition, wanted.was_compiled and source.asks_for_compiling)
    is_sent = any(is_contained(player, pool.options.on_fault) for player in job.players.values())
    task = functools.partial(_play, wanted=wanted, is_sent=is_sent)
    found, result = single_match.run_task(task, job, batch, pool.contained[0])
    log.raise_if_fatal(result, players)
    if found is None:
        raise InputError(f"Played again, the match ends with a fault of {result.fault}")
    player, records = found
    if not isinstance(player, bytes):
        return Ending(player, records)
    if isinstance(source, BotFile):
        return Ending(PickledPlayer(wanted.name, player, source.path, source.source), records)
    return Ending(pickle.loads(player), records)


def _play(
    runner: Runner, batch: Batch, wanted: Wanted, is_sent: bool
) -> tuple[tuple[Strategy | bytes, Floats], BatchResult]:
    job = runner.job
    player = int(batch.blocks.players[0, wanted.seat])
    source = job.players[player]

    def keep(started: StartedPlayer) -> Strategy | bytes:
        trained = keep_trained(started.template.value, started.members, job.seats[wanted.seat], wanted.name)
        return bytes(cloudpickle.dumps(trained)) if is_sent else trained

    if batch.compiled:
        result = runner.play(batch)
        is_in_memory = np.all(result.engines != PYTHON) and (player, wanted.seat) not in runner.compiled.called_back
        if result.arrays and result.done and is_in_memory:
            with contextlib.suppress(CannotCompile):
                return (keep(runner.compiled.read_back(player, wanted.seat)), result.arrays.records[0]), BatchResult()

    arrays = job.empty_arrays(batch.blocks)
    loop = runner.python.build_loop(batch.blocks, arrays)
    runner.status.rewind()
    match = loop.begin(0, wanted.repetition)
    started = runner.parts.last_started[wanted.seat]
    outside_before = _digest_outside(started)
    loop.advance(match, 0, loop.recorder.length)
    if _digest_outside(started) != outside_before:
        raise InputError(f"{source.label} learns in a global, which cannot be kept; keep its state in attributes.")
    trained = keep(started)
    loop.finish(match)
    return (trained, arrays.records[0]), BatchResult()


def _digest_outside(started: StartedPlayer) -> list[str]:
    return [class_fingerprint(type(member)).digest for member in started.members]
