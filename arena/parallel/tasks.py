"""What a worker process can be asked to do."""

import collections
import contextlib
import dataclasses
import pickle
import sys
import traceback
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

import psutil

from arena.bots.faults import Fault, can_be_blamed, picklable_error
from arena.bots.sources import PlayerSource
from arena.compiler.types import CannotCompile
from arena.core.seat import Seat
from arena.engine.batch import Batch, BatchResult
from arena.engine.runner import Runner
from arena.engine.status import BEFORE_PLAY, NO_SEAT, LoopStatus
from arena.notes import LeftOut

Discovery = tuple[Sequence[PlayerSource], Sequence[LeftOut]]


class WorkerState:
    """What a worker keeps between tasks."""

    runner: Runner

    def __init__(self, status: LoopStatus) -> None:
        self.status = status
        self.files: dict[str, str] = {}

    def prepare_reply(self, result: BatchResult) -> BatchResult:
        """A result in a form that can be sent. No player's code runs any more."""
        self.status.seat = NO_SEAT
        return dataclasses.replace(result, error=result.error and picklable_error(result.error), files=dict(self.files))


def take_job(state: WorkerState, pickled_job: bytes) -> str | None:
    """Get ready for a job's batches. Returns why that failed, if it did."""
    try:
        state.runner = Runner(pickle.loads(pickled_job), state.status)
    except Exception as error:
        return repr(error)
    return None


def play(state: WorkerState, batch: Batch) -> BatchResult:
    """Play a batch."""
    return state.prepare_reply(state.runner.play(batch))


def audit(state: WorkerState, batch: Batch, memory_share: float | None) -> BatchResult:
    """Play a batch, and follow the users' code line by line. Each seat may add `memory_share` bytes."""
    with _following_lines(state.status, memory_share):
        result = state.runner.play(batch)
    if result.fault and state.status.line and not _passes_through_users_code(result.error):
        result = dataclasses.replace(result, fault=dataclasses.replace(result.fault, line=state.status.line))
    return state.prepare_reply(result)


def compile_players(state: WorkerState, batch: Batch) -> None:
    """Put into the cache the machine code of those players of a batch that the job has."""
    for seat, column in enumerate(batch.blocks.players.T.tolist()):
        for player in sorted(state.runner.job.players.keys() & set(column), reverse=True):
            with contextlib.suppress(CannotCompile):
                state.runner.compiled.link(player, seat)


def discover(state: WorkerState, file: PlayerSource, seats: Sequence[Seat]) -> Discovery | BatchResult:
    """What a file holds, or its fault."""
    state.status.rewind()
    state.status.seat = 0
    try:
        with _following_lines(state.status, None):
            return file.discover(seats)
    except BaseException as error:
        return BatchResult(fault=Fault.from_exception(error, file, BEFORE_PLAY), error=picklable_error(error))
    finally:
        state.status.seat = NO_SEAT


def _passes_through_users_code(error: BaseException | None) -> bool:
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    return any(can_be_blamed(frame.filename) for frame in frames)


@contextlib.contextmanager
def _following_lines(status: LoopStatus, memory_share: float | None) -> Iterator[None]:
    process = psutil.Process()
    growth = collections.Counter[int]()
    memory = process.memory_info().rss

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal memory
        if event == "call":
            return trace if can_be_blamed(frame.f_code.co_filename) else None
        if event == "line":
            status.line = frame.f_lineno
        elif event == "return" and memory_share:
            before = memory
            memory = process.memory_info().rss
            growth[status.seat] += memory - before
            if growth[status.seat] > memory_share:
                raise MemoryError("it keeps using more memory")
        return trace

    status.line = 0
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(None)
