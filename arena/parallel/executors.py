"""What plays a batch. A `Runner` does so in this process, and a `ProcessExecutor` in a worker."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Concatenate, Protocol, TypeVar

from arena.bots.faults import Fault, PlayerError
from arena.bots.sources import PlayerSource
from arena.core.seat import Seat
from arena.engine.batch import Batch, BatchResult
from arena.engine.status import NO_SEAT, LoopStatus, Position, new_status
from arena.parallel import tasks
from arena.parallel.pickling import PickledJob, PicklingError
from arena.parallel.watchdog import GIGABYTE, Cause, Watchdog
from arena.parallel.worker import Worker, WorkerDied
from arena.scheduling.settings import ExecutionOptions

Reply = TypeVar("Reply")
AUDIT_PATIENCE = 5  # following a bot line by line slows it down


class Executor(Protocol):
    """Plays one batch at a time."""

    @property
    def status(self) -> LoopStatus: ...

    def play(self, batch: Batch) -> BatchResult: ...


class ProcessExecutor:
    """A worker process that plays for its `job`, and is replaced whenever it dies.

    One that `contains` players drops what they print, and makes sure of a fault before it reports it.
    """

    job: PickledJob

    def __init__(self, options: ExecutionOptions, contains: bool, watches_files: bool) -> None:
        self.status = new_status()
        self.options = options
        self._contains = contains
        self._watches_files = watches_files
        self._worker: Worker | None = None
        self._job_in_worker: PickledJob | None = None
        self._is_closed = False

    def _living_worker(self) -> Worker:
        if self._is_closed:
            raise KeyboardInterrupt
        if self._worker is None:
            self._worker = Worker(self._contains, self._watches_files)
            self._job_in_worker = None
            self.status = self._worker.status
        return self._worker

    def _end_worker(self) -> None:
        worker = self._worker
        self._worker = None
        if worker:
            worker.close()

    def close(self) -> None:
        """End the process for good."""
        self._is_closed = True
        self._end_worker()

    def play(self, batch: Batch) -> BatchResult:
        result, cause = self.call(tasks.play, batch)
        if result.fault is None or cause == "time" or not self._contains:
            return result
        if result.failed == 0:
            return self._audit(batch[:1], cause)
        if result.done:  # the block that failed will come first in the next batch
            return dataclasses.replace(result, fault=None, error=None)
        return self.play(batch[: result.failed])

    def _audit(self, batch: Batch, cause: Cause | None) -> BatchResult:
        """What an earlier bot left in the process must not get this one blamed: the fault has to recur in a new one."""
        self._end_worker()
        share = self.options.memory_limit * GIGABYTE / (len(self.job.job.seats) + 1)
        result, _ = self.call(tasks.audit, batch, share if cause == "memory" else None, patience=AUDIT_PATIENCE)
        if result.fault:
            self._end_worker()
        return result

    def call(
        self,
        task: Callable[Concatenate[tasks.WorkerState, Batch, ...], Reply],
        batch: Batch,
        *arguments: object,
        patience: int = 1,
    ) -> tuple[Reply | BatchResult, Cause | None]:
        """What a task returns for a batch; or, if the process died, the failure and its cause."""
        worker = self._living_worker()
        players = self.job.job.players

        def find_contained(position: Position) -> PlayerSource | None:
            player = int(batch.blocks.players[position.block, position.seat])
            return players[player] if player in self.job.contained else None

        try:
            self._send_job(worker)
            worker.status.rewind()
            worker.status.line = 0
            return worker.call(task, [batch, *arguments], Watchdog(self.options, find_contained, patience)), None
        except WorkerDied as death:
            self._worker = None
            if worker.status.seat == NO_SEAT:
                error = RuntimeError(f"A worker process failed outside any player: {death}.")
                return BatchResult(error=error), death.cause
            player = players[int(batch.blocks.players[worker.status.block, worker.status.seat])]
            return _blame(player, death, worker.status), death.cause

    def _send_job(self, worker: Worker) -> None:
        if self._job_in_worker is not self.job:
            if reason := worker.call(tasks.take_job, [self.job.contents]):
                raise PicklingError(f"A player or the game cannot be loaded in another process: {reason}.")
            self._job_in_worker = self.job
            worker.count_memory_from_now()

    def discover(self, file: PlayerSource, seats: Sequence[Seat]) -> tasks.Discovery | BatchResult:
        """What a file holds, or its failure. A failure has to recur in a new process, unless it is one of time."""
        while True:
            is_sure = self._worker is None
            worker = self._living_worker()
            found: tasks.Discovery | BatchResult
            try:
                found = worker.call(tasks.discover, [file, seats], Watchdog(self.options, lambda position: file))
            except WorkerDied as death:
                found = _blame(file, death, worker.status)
                is_sure = is_sure or death.cause == "time"
            if not isinstance(found, BatchResult):
                return found
            self._end_worker()
            if is_sure:
                return found


def _blame(player: PlayerSource, death: WorkerDied, status: LoopStatus) -> BatchResult:
    fault = Fault.at(player, status.round, str(death), status.line)
    return BatchResult(fault=fault, failed=status.block, error=PlayerError(str(death)))
