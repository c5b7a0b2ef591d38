"""Where an environment's episodes are played: in this process, or in a worker that contains the opponents."""

import contextlib
import random
import weakref
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from arena.bots.outside_state import OutsideState, SeatVersions
from arena.bots.reach import Reach
from arena.bots.slots import GeneratorState, Slot
from arena.engine.batch import Batch, BatchResult, Job
from arena.engine.runner import Runner
from arena.environments.episode import Episode, Outcome, Picks
from arena.parallel.executors import ProcessExecutor
from arena.parallel.pickling import PickledJob
from arena.parallel.tasks import WorkerState
from arena.scheduling.settings import ExecutionOptions
from arena.specs.registry import is_built_in

CALLER = 0
MATCH = 1


class LocalHost:
    """Plays in this process, where the caller and other environments run between the steps.

    So an episode has its own version of `random`, `np.random` and the globals that users' code in it may change. Each
    episode starts from the caller's version of those globals.
    """

    def __init__(self) -> None:
        self._episode: Episode | None = None
        self._versions = SeatVersions([])

    def begin(self, job: Job, batch: Batch, agents: Sequence[int]) -> Outcome | BatchResult:
        self.close()
        self._versions = SeatVersions(_find_slots(job))
        self._versions.switch_to(CALLER)
        self._episode = Episode(Runner(job), batch, agents)
        return self.step(None)

    def step(self, picks: Picks | None) -> Outcome | BatchResult:
        assert self._episode
        with self._in_match():
            return self._episode.advance(picks)

    def close(self) -> None:
        if self._episode:
            with self._in_match():
                self._episode.close()
        self._episode = None

    @contextlib.contextmanager
    def _in_match(self) -> Iterator[None]:
        self._versions.switch_to(MATCH)
        try:
            yield
        finally:
            self._versions.switch_to(CALLER)


def _find_slots(job: Job) -> list[Slot]:
    """The places outside its players and its game that a repetition seeds, or sets back."""
    known: dict[Hashable, Slot] = {}
    bots = [player for player in job.players.values() if not player.is_trusted]
    states = [OutsideState(Reach(bot.shared_code()), known, bot.is_function) for bot in bots]
    if not is_built_in(type(job.game)):
        states.append(OutsideState(Reach([type(job.game)]), known, has_own_random=False))
    if not states:
        return []
    generators = [random.random.__self__, np.random.rand.__self__]  # type: ignore[attr-defined]
    return [*map(GeneratorState, generators), *dict.fromkeys(slot for state in states for slot in state.watched)]


class WorkerHost:
    """Plays in a process that is killed when an opponent passes a limit."""

    def __init__(self, options: ExecutionOptions) -> None:
        self._options = options
        self._executor: ProcessExecutor | None = None
        self._job: PickledJob | None = None

    def begin(self, job: Job, batch: Batch, agents: Sequence[int]) -> Outcome | BatchResult:
        if self._executor is None:
            self._executor = ProcessExecutor(self._options, contains=True, watches_files=False)
            weakref.finalize(self, self._executor.close)
        if self._job is None or self._job.job is not job:
            self._job = PickledJob(job, {index for index, player in job.players.items() if player.isolated})
        self._executor.job = self._job
        self._batch = batch
        reply, _ = self._executor.call(_begin_in_worker, batch, agents)
        return reply

    def step(self, picks: Picks) -> Outcome | BatchResult:
        assert self._executor
        reply, _ = self._executor.call(_step_in_worker, self._batch, picks)
        return reply

    def close(self) -> None:
        if self._executor:
            self._executor.close()
        self._executor = None


_worker_episodes: dict[WorkerState, Episode] = {}


def _begin_in_worker(state: WorkerState, batch: Batch, agents: Sequence[int]) -> Outcome | BatchResult:
    if state in _worker_episodes:
        _worker_episodes[state].close()
    state.runner.bots.undo_unwatched_changes()
    _worker_episodes[state] = Episode(state.runner, batch, agents)
    return _step_in_worker(state, batch, None)


def _step_in_worker(state: WorkerState, batch: Batch, picks: Picks | None) -> Outcome | BatchResult:
    outcome = _worker_episodes[state].advance(picks)
    return state.prepare_reply(outcome) if isinstance(outcome, BatchResult) else outcome
