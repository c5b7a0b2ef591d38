"""The places where a batch can be played: this process, a worker process, or a Dask cluster."""

import contextlib
import dataclasses
import functools
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol, TypeVar

import cloudpickle

from arena.bots.faults import PlayerError, fault_of, is_users
from arena.bots.file import BotFile
from arena.bots.function import FunctionBot
from arena.core.seat import Seat
from arena.core.strategy import Strategy, walk
from arena.engine.metrics import BLOCK, LINE, NO_SEAT, PULSE_SIZE, ROUND, SEAT
from arena.engine.runner import Batch, BatchResult, Job
from arena.errors import InputError
from arena.parallel import worker_main
from arena.parallel.worker import GIGABYTE, Worker, WorkerDied
from arena.scheduling.settings import ExecutionOptions
from arena.storage.digests import is_users as is_users_code

Reply = TypeVar("Reply")
AUDIT_PATIENCE = 5  # following a bot line by line slows it down


class Executor(Protocol):
    """Plays one batch at a time."""

    @property
    def pulse(self) -> memoryview: ...

    def play(self, batch: Batch) -> BatchResult: ...


class PicklingError(InputError):
    """A game or a player cannot be sent to another process."""


def pickled(value: Any, users: Collection[Any]) -> bytes:
    """The value as bytes, with the code of the `users` classes and functions, which others cannot import."""
    modules = {sys.modules[name] for name in {getattr(user, "__module__", "") for user in users} & sys.modules.keys()}
    modules = {module for module in modules if is_users(getattr(module, "__file__", None) or "")}
    modules -= {sys.modules.get(name) for name in cloudpickle.list_registry_pickle_by_value()}
    with contextlib.ExitStack() as undo:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(value))
        except Exception as error:
            raise PicklingError(f"A player or the game cannot be sent to another process: {error}.") from None


@dataclasses.dataclass(frozen=True, eq=False)
class PickledJob:
    """A setup on its way to other processes. The limits of time and memory hold for the `limited` players."""

    setup: Job
    limited: Collection[int]

    @functools.cached_property
    def contents(self) -> bytes:
        """The pickled setup."""
        members = [member for player in self.setup.players.values() for member in walk(player)]
        users = {member.play if isinstance(member, FunctionBot) else type(member) for member in members}
        return pickled(self.setup, [*users, type(self.setup.game)])


class ProcessExecutor:
    """A worker process, replaced whenever it dies. Where `quiet`, what its players print is dropped."""

    def __init__(self, options: ExecutionOptions, quiet: bool, watches_files: bool) -> None:
        self._watches_files = watches_files
        self._options, self._quiet = options, quiet
        self._worker: Worker | None = None
        self._held: PickledJob | None = None
        self._closed = False
        self.parcel: PickledJob
        self.pulse = memoryview(bytearray(8 * PULSE_SIZE)).cast("q")

    def _living(self) -> Worker:
        if self._closed:
            raise KeyboardInterrupt
        if self._worker is None:
            self._worker, self._held = Worker(self._options, self._quiet, self._watches_files), None
            self.pulse = self._worker.pulse
        return self._worker

    def _retire(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def close(self) -> None:
        """End the process for good."""
        self._closed = True
        self._retire()

    def play(self, batch: Batch) -> BatchResult:
        outcome, cause = self.attempt(worker_main.play, batch, False, None)
        if outcome.fault is None or cause == "time" or not self._quiet:
            return outcome
        if outcome.failed > 0:  # the block that failed will come first in the next batch
            return (
                dataclasses.replace(outcome, fault=None, error=None)
                if outcome.done
                else self.play(batch[: outcome.failed])
            )
        # What an earlier bot left in the process must not get this one blamed: the fault has to recur in a new one.
        self._retire()
        share = self._options.memory_limit * GIGABYTE / (len(self.parcel.setup.seats) + 1)
        outcome, _ = self.attempt(
            worker_main.play, batch[:1], True, share if cause == "memory" else None, patience=AUDIT_PATIENCE
        )
        if outcome.fault:
            self._retire()
        return outcome

    def attempt(
        self, function: Callable[..., Reply], batch: Batch, *arguments: Any, patience: int = 1
    ) -> tuple[Reply | BatchResult, str]:
        """What the function returns for a batch, and ""; or, if the process died, the outcome and its cause."""
        worker, players = self._living(), self.parcel.setup.players

        def player() -> int:
            return batch.player(worker.pulse[BLOCK], worker.pulse[SEAT])

        try:
            if self._held is not self.parcel:
                if reason := worker.call(worker_main.set_up, self.parcel.contents, limited=lambda: False):
                    raise PicklingError(f"A player or the game cannot be loaded in another process: {reason}.")
                self._held = self.parcel
                worker.rest()
            worker.pulse[LINE] = 0
            limited = self.parcel.limited
            reply = worker.call(
                function,
                batch,
                *arguments,
                limited=lambda: player() in limited,
                has_usual_budget=lambda: is_users_code(players[player()]),
                patience=patience,
            )
            return reply, ""
        except WorkerDied as death:
            self._worker = None
            if worker.pulse[SEAT] == NO_SEAT:
                return BatchResult(
                    error=RuntimeError(f"A worker process failed outside any player: {death}.")
                ), death.cause
            return _outcome_of(death, worker, players[player()]), death.cause

    def survey(self, file: BotFile, seats: Sequence[Seat]) -> list[BotFile] | BatchResult:
        """The entries in a file, or the outcome that holds its fault."""
        found: list[BotFile] | BatchResult
        for was_new in (self._worker is None, True):
            worker = self._living()
            try:
                found = worker.call(worker_main.survey, file, seats, limited=lambda: True)
            except WorkerDied as death:
                found, was_new = _outcome_of(death, worker, file), was_new or death.cause == "time"
            if isinstance(found, list):
                break
            self._retire()
            if was_new:
                break
        return found


def _outcome_of(death: WorkerDied, worker: Worker, player: Strategy) -> BatchResult:
    fault = fault_of(player, worker.pulse[ROUND], str(death), worker.pulse[LINE])
    return BatchResult(fault=fault, failed=worker.pulse[BLOCK], error=PlayerError(str(death)))
