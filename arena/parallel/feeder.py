"""Feeds executors with batches from a queue, each from a thread of its own."""

import math
import threading
import time
from collections.abc import Mapping, Sequence

from arena.bots.sources import PlayerSource
from arena.compiler import stubs
from arena.core.numerics import Ints
from arena.engine.batch import Batch
from arena.parallel.executors import Executor, ProcessExecutor
from arena.parallel.pickling import PicklingError
from arena.parallel.queue import BlockQueue
from arena.parallel.run_log import RunLog

BATCH_SECONDS = 0.1
MAX_GROWTH = 8.0  # of a batch over the one before
GRACE_SECONDS = 0.3


class Feeder:
    """`busy` holds the batch that each executor is playing. Once it is `halted`, no batch is begun."""

    def __init__(self, queue: BlockQueue, players: Mapping[str, PlayerSource], log: RunLog) -> None:
        self._queue = queue
        self._players = players
        self._log = log
        self.busy: dict[Executor, Batch] = {}
        self.halted = threading.Event()
        self.repetitions_played = 0
        self.expects_speed = False  # and so begins with a large batch

    def feed(self, executor: Executor, compiled: bool, n_executors: int = 1, until: float = math.inf) -> None:
        """On this thread, play batches that take about `BATCH_SECONDS` each."""
        queue = self._queue
        size = 2**16 / (queue.tally.schedule.settings.rounds + 50) if self.expects_speed else 1.0
        while len(queue) and time.perf_counter() < until and not self.halted.is_set():
            blocks = queue.take(size, n_executors)
            repetitions = queue.count_repetitions(blocks)
            began = time.perf_counter()
            self._play(executor, blocks, compiled)
            size = repetitions * min(MAX_GROWTH, BATCH_SECONDS / (time.perf_counter() - began))

    def _play(self, executor: Executor, blocks: Ints, compiled: bool) -> None:
        queue = self._queue
        executor.status.stop = 0
        while not self.halted.is_set() and len(blocks := queue.wanted(blocks)):
            executor.status.rewind()
            self.busy[executor] = queue.make_batch(blocks, compiled)
            result = executor.play(self.busy[executor])
            del self.busy[executor]
            self._log.files.update(result.files)
            self.repetitions_played += queue.count_repetitions(blocks[: result.done])
            queue.enter(blocks, result)
            for note in result.notes:
                self._log.tell(note)
            self._log.raise_if_fatal(result, self._players)

    def feed_all(self, executors: Sequence[Executor], compiled: bool) -> None:
        """Play the queue on all the executors at once. The first error, or Ctrl-C, stops them all."""
        errors: list[BaseException] = []

        def feed_one(executor: Executor) -> None:
            try:
                self.feed(executor, compiled, len(executors))
            except BaseException as error:
                errors.append(error)
                self.halted.set()

        def has_failed() -> bool:
            return bool(errors) and not isinstance(errors[0], PicklingError)  # after which the workers are used again

        threads = [threading.Thread(target=feed_one, args=[executor], daemon=True) for executor in executors]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive() and not has_failed():
                    thread.join(0.05)
        finally:
            if any(thread.is_alive() for thread in threads):
                self._stop(executors, threads)
        if errors:
            raise errors[0]

    def stop_interpreter(self) -> None:
        """Begin no batch, and leave those that are being interpreted."""
        self.halted.set()
        for executor, batch in list(self.busy.items()):
            executor.status.stop = int(not batch.compiled)

    def _stop(self, executors: Sequence[Executor], threads: Sequence[threading.Thread]) -> None:
        self.halted.set()
        for executor in executors:
            executor.status.stop = 1
            if isinstance(executor, ProcessExecutor):
                executor.close()
        _wait_briefly(threads)
        stubs.interrupt.value = stubs.STOP  # for a user's compiled loop that never ends
        _wait_briefly(threads)
        stubs.interrupt.value = 0


def _wait_briefly(threads: Sequence[threading.Thread]) -> None:
    deadline = time.perf_counter() + GRACE_SECONDS
    for thread in filter(threading.Thread.is_alive, threads):
        thread.join(max(0, deadline - time.perf_counter()))
