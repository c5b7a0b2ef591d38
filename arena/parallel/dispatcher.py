"""Plays one schedule: it sorts the blocks by engine and place, and gives each group to its executors."""

import contextlib
import itertools
import time
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.bots.opened_files import watch_files
from arena.bots.sources import PlayerSource
from arena.core.numerics import Ints
from arena.engine.runner import Runner
from arena.errors import note
from arena.notes import Note
from arena.parallel.engine_choice import Choice, EngineChooser, interpreted_seconds
from arena.parallel.executors import ProcessExecutor
from arena.parallel.feeder import Feeder
from arena.parallel.pickling import PickledJob, PicklingError
from arena.parallel.placement import Place, is_contained, place_match
from arena.parallel.pool import WorkerPool
from arena.parallel.progress import Progress, monitor
from arena.parallel.queue import BlockQueue, Keep
from arena.parallel.run_log import RunLog
from arena.parallel.terminal import TerminalExecutor
from arena.scheduling.tally import Tally

PATIENCE = 3.0  # seconds of interpreted play, after which a job that is far from done is compiled after all
WORTH_A_PROCESS = 0.5  # seconds of interpreted play


class Group(NamedTuple):
    """Blocks that are played alike."""

    blocks: Ints
    place: Place
    choice: Choice
    has_contained: bool


class Dispatcher:
    """Fills one tally. `players` are by label."""

    def __init__(
        self, tally: Tally, players: Mapping[str, PlayerSource], pool: WorkerPool, log: RunLog, keep: Keep | None
    ) -> None:
        schedule = tally.schedule
        self._schedule = schedule
        self._players = players
        self._pool = pool
        self._log = log
        self._queue = BlockQueue(tally, log.dropped, keep)
        self._feeder = Feeder(self._queue, players, log)
        self._runner = Runner(schedule.make_job(players))
        self._chooser = EngineChooser(self._runner, schedule, pool, log)
        self._progress = Progress(schedule, self._feeder, self._queue.count_repetitions(self._pending()))
        self._is_contained = [is_contained(players[label], pool.options.on_fault) for label in schedule.labels]
        self._has_person = schedule.involving([players[label].interactive for label in schedule.labels])
        self._deferring_since: float | None = None
        self._has_overrun = False

    def run(self) -> None:
        """Play what the tally lacks, and add the faults to the log."""
        if not len(self._pending()):
            return
        watching = watch_files(self._log.files) if self._pool.watches_files else contextlib.nullcontext()
        try:
            with monitor(self._tick, shows_bar=not self._has_person.any()), watching:
                while len(blocks := self._pending()):
                    self._feeder.halted.clear()
                    for group in self._sort(blocks):
                        self._play(group)
        except KeyboardInterrupt:
            if slow := self._progress.slowest():
                note(f"The run was waiting for {slow}, whose moves are slow.")
            raise
        self._log.faults += self._queue.disqualifications.faults

    def _pending(self) -> Ints:
        return self._queue.wanted(self._queue.tally.pending())

    def _sort(self, blocks: Ints) -> list[Group]:
        """The deferred groups come first, so that an overrun shows early."""
        self._progress.task = "Compiling"
        matches, _, _ = self._schedule.locate(blocks)
        repetitions = self._queue.count_repetitions(blocks)
        choices = self._chooser.choose(matches, repetitions, may_defer=not self._has_overrun)[matches]
        self._progress.task = "Playing"
        people = self._has_person[matches]
        contained = self._schedule.involving(self._is_contained)[matches]
        groups = []
        for has_person, choice, has_contained in itertools.product((True, False), Choice, (False, True)):
            members = blocks[(people == has_person) & (choices == choice) & (contained == has_contained)]
            place = place_match(
                has_person=has_person,
                has_contained=has_contained,
                has_python=choice != Choice.COMPILED,
                has_cluster=self._pool.cluster is not None,
            )
            if len(members):
                groups.append(Group(members, place, choice, has_contained))
        return groups

    def _play(self, group: Group) -> None:
        blocks = self._queue.wanted(group.blocks)
        if not len(blocks):
            return
        compiled = group.choice in (Choice.COMPILED, Choice.MIXED)
        self._feeder.expects_speed = group.choice == Choice.COMPILED
        # On threads the smallest blocks come last, so that all end together.
        self._queue.line_up(blocks[::-1] if group.place == Place.THREADS else blocks)
        self._deferring_since = time.perf_counter() if group.choice == Choice.DEFERRED else None
        match group.place:
            case Place.TERMINAL:
                self._feeder.feed(TerminalExecutor(self._runner), compiled=False)
            case Place.THREADS:
                more = [Runner(self._runner.job) for _ in range(min(self._pool.size, len(blocks)) - 1)]
                self._feeder.feed_all([self._runner, *more], compiled=True)
            case Place.INTERPRETER:
                self._play_python(blocks, compiled)
            case Place.CONTAINED:
                self._play_in_workers(self._pool.contained, blocks, compiled)
            case Place.CLUSTER:
                assert self._pool.cluster
                self._feeder.feed_all(self._pool.cluster.executors(self._pickle_job(blocks)), compiled)
        self._deferring_since = None

    def _play_python(self, blocks: Ints, compiled: bool) -> None:
        if self._pool.size == 1 or len(blocks) == 1:
            self._feeder.feed(self._runner, compiled)
            return
        seconds = interpreted_seconds(self._schedule, self._queue.count_repetitions(blocks))
        if compiled or seconds < 2 * WORTH_A_PROCESS:
            self._feeder.feed(self._runner, compiled, self._pool.size, until=time.perf_counter() + WORTH_A_PROCESS)
        try:
            self._play_in_workers(self._pool.plain, blocks, compiled)
        except PicklingError as reason:
            self._log.tell(Note("one core", f"{reason} It plays on one core."))
            self._feeder.halted.clear()
            self._queue.line_up(self._queue.wanted(blocks))
            self._feeder.feed(self._runner, compiled)

    def _play_in_workers(self, executors: list[ProcessExecutor], blocks: Ints, compiled: bool) -> None:
        executors = executors[: len(self._queue)]
        if executors:
            job = self._pickle_job(blocks)
            for executor in executors:
                executor.job = job
            self._feeder.feed_all(executors, compiled)

    def _pickle_job(self, blocks: Ints) -> PickledJob:
        """The job with only the players of these blocks, as the others may not survive pickling."""
        matches, _, _ = self._schedule.locate(blocks)
        seated = np.unique(self._schedule.seating[matches]).tolist()
        labels = [self._schedule.labels[player] for player in seated]
        job = self._schedule.make_job({label: self._players[label] for label in labels})
        return PickledJob(job, contained={player for player in seated if self._is_contained[player]})

    def _tick(self) -> tuple[str, float]:
        description, share_done = self._progress.look()
        if self._is_overrunning(share_done):
            self._has_overrun = True
            self._feeder.stop_interpreter()
        return description, share_done

    def _is_overrunning(self, share_done: float) -> bool:
        """Whether the interpreter was expected to finish before compiling could, and will not."""
        since = self._deferring_since
        if since is None or (seconds := time.perf_counter() - since) < PATIENCE:
            return False
        return self._has_overrun or seconds * (1 - share_done) > PATIENCE * share_done
