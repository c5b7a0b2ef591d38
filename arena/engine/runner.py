"""Plays a batch by the engine that it asks for, and falls back on the interpreter where machine code cannot."""

import dataclasses

from arena.bots.faults import Fault
from arena.bots.sources import PlayerSource
from arena.compiler.types import CannotCompile
from arena.engine.arrays import ResultArrays
from arena.engine.batch import Batch, BatchResult, Blocks, Job
from arena.engine.bot_starter import BotStarter
from arena.engine.compiled_runner import CompiledRunner
from arena.engine.parts import LoopParts
from arena.engine.python_runner import PythonRunner
from arena.engine.status import NO_SEAT, LoopStatus, Stopped, new_status
from arena.notes import Note, interpreted


class Runner:
    """Only one thread at a time may use it; others may follow and stop it through its `status`.

    In a worker process, which has a status of its own, Ctrl-C can only come from a player, and is its fault.
    """

    def __init__(self, job: Job, worker_status: LoopStatus | None = None) -> None:
        self.job = job
        self.status = new_status() if worker_status is None else worker_status
        self._is_in_worker = worker_status is not None
        self.parts = LoopParts(job, self.status)
        self.bots = BotStarter(self.parts)
        self.python = PythonRunner(self.parts, self.bots)
        self.compiled = CompiledRunner(self.parts, self.bots)

    def play(self, batch: Batch) -> BatchResult:
        """Play a batch, up to its first error."""
        result = self._play_once(batch)
        while self.bots.undo_unwatched_changes():
            result = self._play_once(batch)
        return result

    def _play_once(self, batch: Batch) -> BatchResult:
        self.status.rewind()
        arrays = self.job.empty_arrays(batch.blocks, batch.curves)
        try:
            is_done = self._run(batch, arrays)
        except CannotCompile as reason:
            return self._interpret(batch, interpreted(self._label_of_running(batch.blocks), reason))
        except Stopped:
            return self._first_blocks(self.status.block, batch, arrays)
        except BaseException as error:
            failure = self.blame(error, batch.blocks)
            result = self._first_blocks(failure.failed if self.status.row else 0, batch, arrays)
            return dataclasses.replace(result, fault=failure.fault, failed=failure.failed, error=failure.error)
        if is_done:
            return self._first_blocks(len(batch.blocks), batch, arrays)
        if self.status.stop or self.status.block > 0:
            return self._first_blocks(self.status.block, batch, arrays)
        # The interpreter plays the block again, to give Python's own error or answer.
        label = self._label_of_running(batch.blocks)
        return self._interpret(batch, Note("interpreted", f"{label} is interpreted where its machine code raises."))

    def _first_blocks(self, done: int, batch: Batch, arrays: ResultArrays) -> BatchResult:
        if not batch.compiled:
            return BatchResult(done, arrays)
        return BatchResult(done, arrays, self.compiled.find_engines(batch.blocks), tuple(self.compiled.notes))

    def _run(self, batch: Batch, arrays: ResultArrays) -> bool:
        """False if machine code raised."""
        try:
            if batch.compiled:
                return self.compiled.run(batch.blocks, arrays)
            self.python.build_loop(batch.blocks, arrays).run()
            return True
        finally:
            self.bots.end_repetition()

    def _interpret(self, batch: Batch, note: Note) -> BatchResult:
        if self.status.block > 0:  # the blocks before the one that cannot be compiled still are
            return self.play(batch[: self.status.block])
        result = self.play(dataclasses.replace(batch[:1], compiled=False))
        return result if result.error else dataclasses.replace(result, notes=(note,))

    def blame(self, error: BaseException, blocks: Blocks) -> BatchResult:
        """An exception as the result of a batch, charged to whoever was running. An interruption is raised again."""
        if isinstance(error, KeyboardInterrupt) and not self._is_in_worker:
            raise error
        player = self._running(blocks)
        fault = Fault.from_exception(error, player, self.status.round) if player else None
        return BatchResult(fault=fault, failed=self.status.block, error=error)

    def _running(self, blocks: Blocks) -> PlayerSource | None:
        if self.status.seat == NO_SEAT:
            return None
        return self.job.players[int(blocks.players[self.status.block, self.status.seat])]

    def _label_of_running(self, blocks: Blocks) -> str:
        return (self._running(blocks) or self.job.game).label
