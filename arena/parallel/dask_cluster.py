"""Executors that lead to a Dask cluster."""

import contextlib
import dataclasses
import functools
import pickle
import sys
import threading
import uuid
from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np

from arena.bots.faults import picklable_error
from arena.bots.user_code import arena_digest
from arena.engine.batch import Batch, BatchResult, Job
from arena.engine.runner import Runner
from arena.engine.status import new_status
from arena.errors import InputError, note
from arena.parallel.executors import Executor, ProcessExecutor
from arena.parallel.pickling import PickledJob
from arena.scheduling.settings import ExecutionOptions
from arena.specs.registry import is_built_in
from arena.version import VERSION

CONNECTING_SECONDS = 10


class Cluster:
    """A client of the scheduler in the options: the user's own, or one that ends with the `with` block."""

    def __init__(self, options: ExecutionOptions, watches_files: bool) -> None:
        self._watches_files = watches_files
        self._scheduler = options.scheduler
        self._options = dataclasses.replace(options, scheduler=None)
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('A scheduler needs Dask. In the arena\'s folder, run: pip install ".[dask]"') from None
        self._client = self._scheduler
        if not isinstance(self._scheduler, Client):
            try:
                client = Client(self._scheduler, timeout=CONNECTING_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"Cannot reach a Dask scheduler at {self._scheduler}: {error}") from None
            self._client = self._cleanup.enter_context(client)
        if not self._client.nthreads():
            note("The cluster has no workers yet; waiting for one.")
            self._client.wait_for_workers(1)
        try:
            for versions in self._client.get_versions(packages=["numpy"])["workers"].values():
                packages = versions["packages"]
                _check_software(_software(packages["python"], packages["numpy"]), _own_software())
        except InputError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):  # the scheduler may be gone
            self._cleanup.close()

    def executors(self, job: PickledJob) -> list[Executor]:
        """Two for each thread of the cluster, so that none waits for its next batch."""
        order = _Order(
            uuid.uuid4().hex, _own_software(), job.contents, job.contained, self._options, self._watches_files
        )
        # A task, unlike scattered data, is made again if the worker that held it dies.
        held = self._client.submit(pickle.loads, pickle.dumps(order), pure=False)
        return [DaskExecutor(self._client, held) for _ in range(2 * max(1, sum(self._client.nthreads().values())))]


@dataclasses.dataclass(frozen=True)
class _Order:
    """A job, with all else that a Dask worker needs to play it."""

    name: str
    software: Mapping[str, str]
    pickled_job: bytes
    contained: Collection[int]
    options: ExecutionOptions
    watches_files: bool


def _software(python: str, numpy: str) -> dict[str, str]:
    """Code travels as bytecode, which is that of one Python, and each NumPy may draw other numbers."""
    return {"Python": ".".join(python.split(".")[:2]), "NumPy": ".".join(numpy.split(".")[:2])}


def _own_software() -> dict[str, str]:
    python = f"{sys.version_info[0]}.{sys.version_info[1]}"
    return _software(python, np.__version__) | {"arena": f"{VERSION} (source {arena_digest()[:8]})"}


def _check_software(workers: Mapping[str, str], jobs: Mapping[str, str]) -> None:
    for name, version in workers.items():
        if version != jobs[name]:
            raise InputError(f"A Dask worker has {name} {version}, but this job needs {jobs[name]}; install the same.")


class DaskExecutor:
    """Sends each batch to the cluster. Its status does not follow the play there."""

    def __init__(self, client: Any, order: object) -> None:
        self._submit = functools.partial(client.submit, _play, order, pure=False)
        self.status = new_status()

    def play(self, batch: Batch) -> BatchResult:
        try:
            return self._submit(pickle.dumps(batch)).result()  # type: ignore[no-any-return]
        except InputError:
            raise
        except Exception as error:  # players' own errors come back inside a result
            raise InputError(f"The cluster failed: {error!r:.200}. With --out, the same command resumes.") from error


_thread = threading.local()


def _play(order: _Order, pickled_batch: bytes) -> BatchResult:
    """On a Dask worker: compiled built-ins on its own thread, the others in a process of that thread."""
    _check_software(_own_software(), order.software)  # a worker may have joined since the job began
    batch: Batch = pickle.loads(pickled_batch)
    if getattr(_thread, "order", None) != order.name:
        if isinstance(getattr(_thread, "executor", None), ProcessExecutor):
            _thread.executor.close()
        _thread.executor = _make_executor(order, batch.compiled)
        _thread.order = order.name
    result: BatchResult = _thread.executor.play(batch)
    if result.error and isinstance(_thread.executor, Runner):
        return dataclasses.replace(result, error=picklable_error(result.error))
    return result


def _make_executor(order: _Order, compiled: bool) -> Executor:
    job: Job = pickle.loads(order.pickled_job)
    is_trusted = is_built_in(type(job.game)) and all(player.is_trusted for player in job.players.values())
    if compiled and is_trusted:
        return Runner(job)
    executor = ProcessExecutor(order.options, bool(order.contained), order.watches_files)
    executor.job = PickledJob(job, order.contained)
    return executor
