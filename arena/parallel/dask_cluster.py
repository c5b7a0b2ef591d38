"""Lanes that lead to a Dask cluster."""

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

from arena.engine.metrics import PULSE_SIZE
from arena.engine.runner import Batch, BatchResult, Job, Runner
from arena.errors import InputError, note
from arena.parallel.executors import Executor, PickledJob, ProcessExecutor
from arena.parallel.worker_main import picklable_error
from arena.scheduling.settings import ExecutionOptions
from arena.storage.digests import arena_digest, is_users
from arena.version import VERSION

CONNECTING_SECONDS = 10


class Cluster:
    """A client of the scheduler in the options: the user's own, or one that ends with the `with` block."""

    def __init__(self, options: ExecutionOptions, watches_files: bool) -> None:
        self._watches_files = watches_files
        self._scheduler, self._options = options.scheduler, dataclasses.replace(options, scheduler=None)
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
                _check_software(
                    _software(versions["packages"]["python"], versions["packages"]["numpy"]), _own_software()
                )
        except InputError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):  # the scheduler may be gone
            self._cleanup.close()

    def lanes(self, parcel: PickledJob) -> list[Executor]:
        """Two lanes for each thread of the cluster, so that none waits for its next batch."""
        job = _Job(
            uuid.uuid4().hex, _own_software(), parcel.contents, parcel.limited, self._options, self._watches_files
        )
        # A task, unlike scattered data, is made again if the worker that held it dies.
        held = self._client.submit(pickle.loads, pickle.dumps(job), pure=False)
        return [DaskExecutor(self._client, held) for _ in range(2 * max(1, sum(self._client.nthreads().values())))]


@dataclasses.dataclass(frozen=True)
class _Job:
    name: str
    software: Mapping[str, str]
    setup: bytes
    limited: Collection[int]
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
    def __init__(self, client: Any, job: Any) -> None:
        self._submit = functools.partial(client.submit, _play, job, pure=False)
        self.pulse = memoryview(bytearray(8 * PULSE_SIZE)).cast("q")

    def play(self, batch: Batch) -> BatchResult:
        try:
            return self._submit(pickle.dumps(batch)).result()  # type: ignore[no-any-return]
        except InputError:
            raise
        except Exception as error:  # players' own errors come back inside an outcome
            raise InputError(f"The cluster failed: {error!r:.200}. With --out, the same command resumes.") from error


def _has_users_code(setup: Job) -> bool:
    return is_users(setup.game) or any(map(is_users, setup.players.values()))


_thread = threading.local()


def _play(job: _Job, pickled_batch: bytes) -> BatchResult:
    """On a Dask worker: compiled batches on its own thread, the others in a process of that thread."""
    _check_software(_own_software(), job.software)  # a worker may have joined since the job began
    batch: Batch = pickle.loads(pickled_batch)
    if getattr(_thread, "job", None) != job.name:
        if isinstance(getattr(_thread, "lane", None), ProcessExecutor):
            _thread.lane.close()
        setup = pickle.loads(job.setup)
        if batch.compiled and not job.limited and not (job.watches_files and _has_users_code(setup)):
            _thread.lane = Runner(setup)
        else:
            _thread.lane = ProcessExecutor(job.options, bool(job.limited), job.watches_files)
            _thread.lane.parcel = PickledJob(setup, job.limited)
        _thread.job = job.name
    outcome: BatchResult = _thread.lane.play(batch)
    is_local = outcome.error is not None and isinstance(_thread.lane, Runner)
    return dataclasses.replace(outcome, error=picklable_error(outcome.error)) if outcome.error and is_local else outcome
