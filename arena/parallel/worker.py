"""A process that plays for this one, and is killed when a player hangs or eats memory."""

import collections
import contextlib
import math
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import psutil

from arena.engine.metrics import BLOCK, NO_SEAT, PULSE_SIZE, ROUND, SEAT
from arena.scheduling.settings import ExecutionOptions

POLL = 0.05  # seconds
LOADING_ALLOWANCE = 3  # times the limit, for importing and starting
GIGABYTE = 2**30
SERVE = "import sys; from arena.parallel.worker_main import serve; serve(*sys.argv[1:])"


class WorkerDied(Exception):
    """The process is gone. `cause` is "time", "memory" or "crash"."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Worker:
    """Calls functions in a process of its own; see `served` for that side. Where `quiet`, its output is dropped."""

    def __init__(self, options: ExecutionOptions, quiet: bool, watches_files: bool) -> None:
        self._options = options
        with tempfile.NamedTemporaryFile(prefix="arena-pulse-", delete=False) as file:
            file.write(bytes(8 * PULSE_SIZE))
            file.flush()
            self.pulse = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        self._pulse_file, self.pulse[SEAT] = Path(file.name), NO_SEAT
        # -P keeps the current folder, where a bot may be called random.py, off the module path.
        command = [sys.executable, "-P", "-c", SERVE, file.name, str(int(quiet)), str(int(watches_files)), *sys.path]
        environment = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **os.environ, "PYTHONHASHSEED": "0"}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )
        self._watched = psutil.Process(self._process.pid)
        self._courier = ThreadPoolExecutor(1)
        self._resting_memory = 0

    def call(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        limited: Callable[[], bool],
        has_usual_budget: Callable[[], bool] = bool,
        patience: int = 1,
    ) -> Any:
        """The result of `function(session, *arguments)`. The limits hold whenever `limited()` does.

        Unless a budget for a match was given, there is one only while `has_usual_budget()`.
        """
        reply = self._courier.submit(self._exchange, (function, arguments))
        last, waited = None, 0.0
        spent = collections.defaultdict[tuple[int, int], float](float)  # by repetition and seat
        while not wait([reply], POLL).done:
            place = self.pulse[BLOCK : SEAT + 1].tolist()
            waited, last = waited + POLL if place == last else 0.0, place  # counted, so that a suspend is no hang
            if self.pulse[SEAT] == NO_SEAT or not limited():
                continue
            limit = self._options.time_limit * (LOADING_ALLOWANCE if self.pulse[ROUND] < 0 else 1)
            if waited >= limit * patience:
                raise self._end("time", f"it took more than {limit:g} s without a move; is there an endless loop?")
            _, row, round_number, seat = place
            spent[row, seat] += POLL if round_number >= 0 else 0.0
            budget = self._options.match_time_limit or self._usual_budget(round_number, has_usual_budget())
            if spent[row, seat] > budget * patience:
                raise self._end(
                    "time",
                    f"it took more than {budget:.3g} s for its first {round_number + 1:,} moves of a match; "
                    "match_time_limit allows more",
                )
            if self._memory() - self._resting_memory > self._options.memory_limit * GIGABYTE:
                raise self._end("memory", f"it used more than {self._options.memory_limit:g} GB of memory")
        try:
            return reply.result()
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            raise self._end("crash", f"it crashed its process (exit status {self._process.returncode})") from None

    def _usual_budget(self, round_number: int, is_budgeted: bool) -> float:
        """By default, 10 s and 10 ms more for each move."""
        return self._options.time_limit * (2 + round_number / 500) if is_budgeted else math.inf

    def rest(self) -> None:
        """Count memory from what the process holds now."""
        self._resting_memory = self._memory()

    def _exchange(self, request: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            return self._watched.memory_info().rss
        return 0

    def _end(self, cause: str, message: str) -> WorkerDied:
        self.close()
        return WorkerDied(cause, message)

    def close(self) -> None:
        """Kill the process, with any that it started."""
        with contextlib.suppress(psutil.Error):
            for process in [*self._watched.children(recursive=True), self._watched]:
                process.kill()
        self._process.wait()
        self._courier.shutdown()
        with contextlib.suppress(OSError):
            self._pulse_file.unlink(missing_ok=True)
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                pipe and pipe.close()
