"""A process that plays for this one, and is killed when a player hangs or eats memory."""

import contextlib
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

import psutil

from arena.engine.status import STATUS_BYTES, new_status
from arena.parallel.watchdog import POLL, Cause, Watchdog

Reply = TypeVar("Reply")
SERVE = "import sys; from arena.parallel.worker_main import serve; serve(*sys.argv[1:])"


class WorkerDied(Exception):
    """The process is gone."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Worker:
    """Calls tasks in a process of its own; `worker_main` is that side. Where `quiet`, its output is dropped."""

    def __init__(self, quiet: bool, watches_files: bool) -> None:
        with tempfile.NamedTemporaryFile(prefix="arena-status-", delete=False) as file:
            file.write(bytes(STATUS_BYTES))
            file.flush()
            self.status = new_status(memoryview(mmap.mmap(file.fileno(), 0)))
        self._status_file = Path(file.name)
        # -P keeps the current folder, where a bot may be called random.py, off the module path.
        command = [sys.executable, "-P", "-c", SERVE, file.name, str(int(quiet)), str(int(watches_files)), *sys.path]
        environment = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **os.environ, "PYTHONHASHSEED": "0"}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )
        self._watched = psutil.Process(self._process.pid)
        self._thread = ThreadPoolExecutor(1)
        self._resting_memory = 0

    def call(self, task: Callable[..., Reply], arguments: Sequence[object], watchdog: Watchdog | None = None) -> Reply:
        """The result of `task(state, *arguments)` in the worker."""
        reply = self._thread.submit(self._exchange, (task, arguments))
        while not wait([reply], POLL).done:
            if watchdog and (breach := watchdog.check(self.status.position(), self._memory() - self._resting_memory)):
                self.close()
                raise WorkerDied(*breach)
        try:
            result: Reply = reply.result()
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            message = f"it crashed its process (exit status {self._process.returncode})"
            self.close()
            raise WorkerDied("crash", message) from None
        return result

    def count_memory_from_now(self) -> None:
        """Leave what the process holds now out of the limit."""
        self._resting_memory = self._memory()

    def _exchange(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            return self._watched.memory_info().rss
        return 0

    def close(self) -> None:
        """Kill the process, with any that it started."""
        with contextlib.suppress(psutil.Error):
            for process in [*self._watched.children(recursive=True), self._watched]:
                process.kill()
        self._process.wait()
        self._thread.shutdown()
        with contextlib.suppress(OSError):
            self._status_file.unlink(missing_ok=True)
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
