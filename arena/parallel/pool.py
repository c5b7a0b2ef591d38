"""The worker processes and the cluster of one session."""

import contextlib
import os
from typing import TYPE_CHECKING, Self

from arena.parallel.executors import ProcessExecutor
from arena.scheduling.settings import ExecutionOptions

if TYPE_CHECKING:
    from arena.parallel.dask_cluster import Cluster


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """A process starts when it is first used, and ends with the `with` block. Contained players cannot print."""

    def __init__(self, options: ExecutionOptions, watches_files: bool) -> None:
        self.options = options
        self.watches_files = watches_files
        self.size = options.workers or cores()
        self.plain = [ProcessExecutor(options, False, watches_files) for _ in range(self.size)]
        self.contained = [ProcessExecutor(options, True, watches_files) for _ in range(self.size)]
        self.cluster: Cluster | None = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self.options.scheduler is not None:
            from arena.parallel.dask_cluster import Cluster

            self.cluster = self._cleanup.enter_context(Cluster(self.options, self.watches_files))
        for executor in [*self.plain, *self.contained]:
            self._cleanup.callback(executor.close)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()
