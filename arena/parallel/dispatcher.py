"""Runs a schedule's blocks: compiled ones on threads, the others in this process or in workers."""

import contextlib
import itertools
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.bots.faults import Fault, LeftOut
from arena.bots.opened_files import watch_files
from arena.bots.seeding import globals_restored
from arena.compiler import cache
from arena.core.numerics import Ints
from arena.core.strategy import Strategy, walk
from arena.engine.metrics import BLOCK, NO_SEAT, ROW, SEAT, STOP
from arena.engine.runner import Batch, BatchResult, Job, Runner, engines_agree, is_bridged
from arena.errors import note
from arena.parallel import engine_choice
from arena.parallel.executors import Executor, PickledJob, PicklingError, ProcessExecutor
from arena.parallel.progress import SlowMoves, monitor
from arena.parallel.queue import BlockQueue
from arena.scheduling.settings import ExecutionOptions
from arena.scheduling.tally import Tally

BATCH_SECONDS = 0.1
PATIENCE = 3.0  # seconds of interpreted play, after which a job that is far from done is compiled after all
WORTH_A_PROCESS = 0.5  # seconds of interpreted play


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Dispatcher:
    """Plays the schedules of one tournament. Its worker processes end with its `with` block."""

    def __init__(self, options: ExecutionOptions, silent: bool = False, watches_files: bool = False) -> None:
        self.watches_files = watches_files
        self.files: dict[str, str] = {}  # that users' code has opened, with their digests
        self.left_out: list[LeftOut] = []
        self._silent = silent
        self.options, self.faults, self.notes = options, list[Fault](), list[str]()
        self.n_workers = options.workers or cores()
        self.workers = {
            quiet: [ProcessExecutor(options, quiet, watches_files) for _ in range(self.n_workers)]
            for quiet in (False, True)
        }
        self._cleanup = contextlib.ExitStack()
        self._busy: dict[Executor, Batch] = {}
        self._halt = threading.Event()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(globals_restored())
        for lane in [*self.workers[False], *self.workers[True]]:
            self._cleanup.callback(lane.close)
        if self.options.scheduler is not None:
            from arena.parallel.dask_cluster import Cluster

            self._cluster = self._cleanup.enter_context(Cluster(self.options, self.watches_files))
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def tell(self, text: str) -> None:
        """Give a note, once."""
        if text not in self.notes:
            self.notes.append(text)
            if not self._silent:
                note(text)

    def is_contained(self, player: Strategy) -> bool:
        """Whether a player must play in a process that can be killed."""
        isolated = any(member.isolated for member in walk(player))
        return isolated or (self.options.on_fault == "disqualify" and not engines_agree(player))

    def judge(self, outcome: BatchResult, players: Mapping[str, Strategy]) -> None:
        """Raise an outcome's error, unless it is the fault of a player that is to be disqualified."""
        player = players[outcome.fault.player] if outcome.fault else None
        if outcome.error and not (player and self.options.on_fault != "raise" and self.is_contained(player)):
            if outcome.fault and not (player and player.interactive):
                outcome.error.add_note(f"The fault is that of {outcome.fault}")
                outcome.error.fault = outcome.fault  # type: ignore[attr-defined]
            raise outcome.error

    def disqualify(self, outcome: BatchResult, player: Strategy) -> None:
        """Take a fault from before play."""
        self.judge(outcome, {player.label: player})
        self.faults += [outcome.fault] if outcome.fault else []

    def run(self, tally: Tally, players: Sequence[Strategy], keep: Callable[[Ints], None]) -> None:
        """Fill the tally, passing each finished batch's blocks to `keep`. `players` go with the schedule's labels."""
        schedule = tally.schedule
        self._docket = docket = BlockQueue(tally, {fault.player for fault in self.faults}, keep)
        self._players = dict(zip(schedule.labels, players, strict=True))
        if not len(blocks := docket.wanted(tally.pending())):
            return
        kit = Runner(Job.of(schedule, dict(enumerate(players))))
        contained = np.array([self.is_contained(player) for player in players])
        at_terminal = np.asarray(np.array([player.interactive for player in players])[schedule.seating].any(axis=1))
        boxed = contained[schedule.seating].any(axis=1) & ~at_terminal
        self._total, self._played, self._task = int(docket.repetitions(blocks).sum()), 0, "Compiling"
        self._slow_moves = SlowMoves()
        self._interpreting_since: float | None = None
        self._has_overrun = False
        elsewhere = (contained & ~np.array(list(map(is_bridged, players)))) | (self.options.scheduler is not None)
        with contextlib.ExitStack() as following:
            following.enter_context(self._naming_the_slow())
            following.enter_context(monitor(self._tick, shows_bar=not at_terminal.any()))
            if self.watches_files:
                following.enter_context(watch_files(self.files))
            compiled, deferred = self._select_engines(kit, blocks, elsewhere)
            while len(blocks):
                match = schedule.locate(blocks)[0]
                self._work(kit, blocks[at_terminal[match]], False)
                for is_deferred, in_box, is_compiled in itertools.product((True, False), (False, True), (True, False)):
                    these = (deferred == is_deferred) & (boxed == in_box) & (compiled == is_compiled) & ~at_terminal
                    if len(part := docket.wanted(blocks[these[match]])):
                        self._interpreting_since = time.perf_counter() if is_deferred else None
                        self._play(kit, part, is_compiled, set(np.flatnonzero(contained).tolist()) if in_box else set())
                self._interpreting_since = None
                blocks = docket.wanted(tally.pending())
                if self._has_overrun and deferred.any() and len(blocks):
                    self._halt.clear()
                    compiled, deferred = self._select_engines(kit, blocks, elsewhere)
        self._halt.clear()
        self.faults += docket.faults

    def _select_engines(
        self, kit: Runner, blocks: Ints, elsewhere: NDArray[np.bool_]
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        schedule = self._docket.tally.schedule
        matches = np.unique(schedule.locate(blocks)[0])
        lanes = min(self.n_workers, len(blocks))
        self._task = "Compiling"
        engines = engine_choice.select_engines(
            kit, schedule, matches, self._total, elsewhere, self.options.engine, not self._has_overrun, lanes, self.tell
        )
        self._task = "Playing"
        return engines

    @contextlib.contextmanager
    def _naming_the_slow(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            if slow := self._slow_moves.slowest():
                note(f"The run was waiting for {slow}, whose moves are slow.")
            raise

    def _play(self, kit: Runner, blocks: Ints, compiled: bool, limited: set[int]) -> None:
        docket, schedule = self._docket, self._docket.tally.schedule
        # On threads the smallest blocks come last, so that the lanes end together.
        docket.queue(blocks[::-1] if compiled and not limited else blocks)
        seated = np.unique(schedule.seating[schedule.locate(blocks)[0]]).tolist()
        parcel = PickledJob(Job.of(schedule, {index: kit.setup.players[index] for index in seated}), limited)
        if self.options.scheduler is not None:
            return self._in_parallel(self._cluster.lanes(parcel), compiled)
        if compiled and not limited:
            return self._in_parallel(
                [kit, *(Runner(kit.setup) for _ in range(min(self.n_workers, len(blocks)) - 1))], True
            )
        if not limited:
            if self.n_workers == 1 or len(blocks) == 1:
                return self._drain(kit, False, 1)
            if engine_choice.interpreted_seconds(schedule, int(docket.repetitions(blocks).sum())) < 2 * WORTH_A_PROCESS:
                self._drain(kit, False, self.n_workers, until=time.perf_counter() + WORTH_A_PROCESS)
        lanes = self.workers[bool(limited)][: len(docket.rest())]
        for lane in lanes:
            lane.parcel = parcel
        try:
            self._in_parallel(lanes, compiled)
        except PicklingError as reason:
            if limited:
                raise
            self.tell(f"{reason} It plays on one core.")
            self._halt.clear()
            docket.queue(docket.wanted(blocks))
            self._drain(kit, False, 1)

    def _drain(self, lane: Executor, compiled: bool, lanes: int, until: float = np.inf) -> None:
        """Play batches from the queue, sized to take about `BATCH_SECONDS` each."""
        size = 2**16 / (self._docket.tally.schedule.settings.rounds + 50) if compiled else 1.0
        while time.perf_counter() < until and not self._halt.is_set() and len(blocks := self._docket.take(size, lanes)):
            began, repetitions = time.perf_counter(), self._docket.repetitions(blocks).sum()
            self._work(lane, blocks, compiled)
            size = repetitions * min(8.0, BATCH_SECONDS / (time.perf_counter() - began))

    def _work(self, lane: Executor, blocks: Ints, compiled: bool) -> None:
        docket = self._docket
        lane.pulse[STOP] = 0
        while not self._halt.is_set() and len(blocks := docket.wanted(blocks)):
            lane.pulse[ROW] = lane.pulse[BLOCK] = 0
            self._busy[lane] = docket.batch(blocks, compiled)
            outcome = lane.play(self._busy[lane])
            del self._busy[lane]
            self.files.update(outcome.files)
            self._played += int(docket.repetitions(blocks[: outcome.done]).sum())
            docket.enter(blocks, outcome)
            for text in outcome.notes:
                self.tell(text)
            self.judge(outcome, self._players)

    def _in_parallel(self, lanes: Sequence[Executor], compiled: bool) -> None:
        errors: list[BaseException] = []

        def drain(lane: Executor) -> None:
            try:
                self._drain(lane, compiled, len(lanes))
            except BaseException as error:
                errors.append(error)
                self._halt.set()

        threads = [threading.Thread(target=drain, args=[lane], daemon=True) for lane in lanes]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive() and not (errors and not isinstance(errors[0], PicklingError)):
                    thread.join(0.05)
        finally:
            if any(thread.is_alive() for thread in threads):
                self._stop(lanes, threads)
        if errors:
            raise errors[0]

    def _stop(self, lanes: Sequence[Executor], threads: Sequence[threading.Thread]) -> None:
        self._halt.set()
        for lane in lanes:
            lane.pulse[STOP] = 1
            if isinstance(lane, ProcessExecutor):
                lane.close()
        for stuck in (0, 1):  # a user's compiled loop that never ends needs the stronger signal
            cache.interrupt.value, deadline = stuck, time.perf_counter() + 0.3
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(0, deadline - time.perf_counter()))
        cache.interrupt.value = 0

    def _tick(self) -> tuple[str, float]:
        """Look at the lanes. Returns what they are doing, and the share of the run that is done."""
        schedule = self._docket.tally.schedule
        played = float(self._played)
        for lane, batch in list(self._busy.items()):
            block, row, round_number, seat = lane.pulse[BLOCK : SEAT + 1].tolist()
            played += row + max(0, round_number) / schedule.settings.rounds
            if seat != NO_SEAT and round_number >= 0 and block < len(batch.blocks):
                position = id(batch), row, round_number, seat
                self._slow_moves.see(lane, position, schedule.labels[batch.player(block, seat)])
        self._stop_if_overrun(played / self._total)
        slow = self._slow_moves.slowest()
        return f"{self._task}; {slow} is slow" if slow else self._task, played / self._total

    def _stop_if_overrun(self, share_done: float) -> None:
        """Stop the interpreter where it was expected to finish before compiling could, and will not."""
        since = self._interpreting_since
        if since is None or (seconds := time.perf_counter() - since) < PATIENCE:
            return
        if self._has_overrun or seconds * (1 - share_done) > PATIENCE * share_done:
            self._has_overrun = True
            self._halt.set()
            for lane, batch in list(self._busy.items()):
                lane.pulse[STOP] = int(not batch.compiled)
