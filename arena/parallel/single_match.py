"""Does something with one repetition of one match: in this process, or in a worker if a player must be contained."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from arena.engine.batch import Batch, BatchResult, Job
from arena.engine.runner import Runner
from arena.parallel.executors import ProcessExecutor
from arena.parallel.pickling import PickledJob
from arena.parallel.placement import is_contained
from arena.parallel.tasks import WorkerState
from arena.scheduling.schedule import Schedule

Found = TypeVar("Found")
Task = Callable[[Runner, Batch], tuple[Found | None, BatchResult]]


def make_batch(schedule: Schedule, repetition: int, compiled: bool = False) -> Batch:
    """That repetition of the schedule's first match."""
    first = np.array([repetition])
    return Batch(schedule.make_blocks(np.array([0]), first, first + 1), curves=None, compiled=compiled)


def run_task(task: Task[Found], job: Job, batch: Batch, worker: ProcessExecutor) -> tuple[Found | None, BatchResult]:
    """What the task has found, if anything, and how the play went. A person can be asked only in this process."""
    contained = {index for index, player in job.players.items() if is_contained(player, worker.options.on_fault)}
    if not contained or any(player.interactive for player in job.players.values()):
        return _run_guarded(task, Runner(job), batch)
    worker.job = PickledJob(job, contained)
    reply, _ = worker.call(_run_in_worker, batch, task)
    return (None, reply) if isinstance(reply, BatchResult) else reply


def _run_in_worker(state: WorkerState, batch: Batch, task: Task[Found]) -> tuple[Found | None, BatchResult]:
    found, result = _run_guarded(task, state.runner, batch)
    return found, state.prepare_reply(result)


def _run_guarded(task: Task[Found], runner: Runner, batch: Batch) -> tuple[Found | None, BatchResult]:
    try:
        return task(runner, batch)
    except BaseException as error:
        return None, runner.blame(error, batch.blocks)
    finally:
        runner.bots.end_repetition()
