"""Decides which matches are compiled."""

import contextlib
import enum
import functools
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from arena.compiler import cache
from arena.compiler.layout import MemoryImage
from arena.compiler.types import CannotCompile, LayoutChanged
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.engine.batch import Batch, Blocks
from arena.engine.bot_caller import can_call_back
from arena.engine.compiled_runner import StartFailed
from arena.engine.runner import Runner
from arena.notes import interpreted
from arena.parallel import tasks
from arena.parallel.pickling import PickledJob
from arena.parallel.placement import is_contained
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.scheduling.schedule import Schedule
from arena.specs.registry import is_built_in

# In seconds, roughly; only their ratio to the interpreter's measured pace matters.
LOADING = 0.04
STARTING_NUMBA = 0.6
COMPILING_LOOP = 2.5
COMPILING_CLASS = 0.4
SEAT_START = 5e-5
SEAT_ROUND = 3e-6
PAYOFF_VISIT = 3e-7
SURELY_WORTH_COMPILING = 100


class Choice(enum.IntEnum):
    """A `DEFERRED` match could be compiled, but is not expected to repay that.

    In a `MIXED` one the loop is compiled, and calls a player that stays in Python.
    """

    DEFERRED = 0
    COMPILED = 1
    MIXED = 2
    INTERPRETED = 3


def interpreted_seconds(schedule: Schedule, repetitions: int) -> float:
    """A first guess at how long the interpreter needs for that many repetitions."""
    per_round = sum(SEAT_ROUND * (1 + seat.n_sites / 10) for seat in schedule.seats)
    seconds = schedule.settings.rounds * per_round + SEAT_START * len(schedule.seats)
    if isinstance(schedule.game, MatrixGame) and len(schedule.seats) > 2:  # each Nash gap visits every payoff
        seconds += PAYOFF_VISIT * schedule.game.payoffs.size * (len(schedule.points.gap_rounds) + 2)
    return repetitions * seconds


class EngineChooser:
    """Matches that go alike in both engines are compiled where that is faster.

    A user's class is compiled whenever it asks to be and can be, since its floats may differ in the last bit.
    """

    def __init__(self, runner: Runner, schedule: Schedule, pool: WorkerPool, log: RunLog) -> None:
        self._runner = runner
        self._schedule = schedule
        self._players = list(runner.job.players.values())
        self._pool = pool
        self._log = log

    def choose(self, matches: Ints, repetitions: int, may_defer: bool) -> Ints:
        """A `Choice` for each match of the schedule. `matches` has that of each block that is left to play."""
        schedule = self._schedule
        engine = self._pool.options.engine
        choices = np.full(len(schedule.seating), Choice.INTERPRETED)
        if engine == "python":
            return choices
        is_left = np.bincount(matches, minlength=len(choices)) > 0
        is_chosen = is_left & self._find_compilable()
        is_free = is_chosen & ~schedule.involving([not player.engines_agree for player in self._players])
        if engine == "auto" and may_defer and is_free.any() and is_built_in(type(schedule.game)):
            share = repetitions * int(is_free.sum()) // int(is_left.sum())
            if self._pays_to_compile(np.flatnonzero(is_free), share, min(self._pool.size, len(matches))):
                with contextlib.suppress(CannotCompile):  # which is met again below, and told
                    self._compile_on_two_cores(np.flatnonzero(is_free))
            else:
                choices[is_free] = Choice.DEFERRED
                is_chosen &= ~is_free
        is_chosen = self._compile(is_chosen)
        choices[is_chosen] = np.where(self._find_mixed()[is_chosen], Choice.MIXED, Choice.COMPILED)
        for note in self._runner.compiled.notes:
            self._log.tell(note)
        return choices

    def _find_compilable(self) -> NDArray[np.bool_]:
        game = self._schedule.game
        if self._pool.options.engine == "compiled":
            labels = [player.label for player in self._players if not (player.asks_for_compiling or player.is_function)]
            for label in labels if game.compiled else [*labels, game.label]:
                self._log.tell(interpreted(label, "it does not have compiled=True"))
        asks = np.array([player.asks_for_compiling for player in self._players])
        can_call = np.array([can_call_back(game, seat) for seat in self._schedule.seats])
        has_person = self._schedule.involving([player.interactive for player in self._players])
        return np.asarray((asks[self._schedule.seating] | can_call).all(axis=1) & ~has_person & game.compiled)

    def _find_mixed(self) -> NDArray[np.bool_]:
        called_back = {player for player, _ in self._runner.compiled.called_back}
        stays = [index in called_back or not player.asks_for_compiling for index, player in enumerate(self._players)]
        return self._schedule.involving(stays)

    def _compile(self, is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those of the chosen matches that can be compiled. What may not run in this process is not tried."""
        schedule = self._schedule
        on_fault = self._pool.options.on_fault
        untried = [is_contained(player, on_fault) and player.asks_for_compiling for player in self._players]
        is_tried = ~schedule.involving(untried) & (self._pool.cluster is None)
        for seat, column in enumerate(schedule.seating.T):
            for player in np.unique(column[is_chosen & is_tried]).tolist():
                link = functools.partial(self._runner.compiled.link, player, seat)
                if not self._compiles(link, self._players[player].label):
                    is_chosen = is_chosen & (column != player)
        first = np.flatnonzero(is_chosen & is_tried)[:1]
        if len(first) and not self._compiles(functools.partial(self._compile_loop, first), schedule.game.label):
            return np.zeros_like(is_chosen)
        return is_chosen

    def _compile_on_two_cores(self, matches: Ints) -> None:
        """On a cold cache a worker compiles the built-in players into it, while this process compiles the loop.

        This process then helps with the players, from the other end of their list.
        """
        if self._pool.size == 1 or self._compiling_seconds(matches) <= COMPILING_LOOP + 2 * COMPILING_CLASS:
            return
        built_in = {player.label: player for player in self._players if player.is_trusted}
        worker = self._pool.plain[0]
        worker.job = PickledJob(self._schedule.make_job(built_in), contained=())
        thread = ThreadPoolExecutor(1)  # in no `with` block, which would wait on after Ctrl-C
        blocks = self._first_repetitions(matches)
        thread.submit(worker.call, tasks.compile_players, Batch(blocks, None, compiled=True))
        with contextlib.suppress(LayoutChanged):
            cache.entry_points(self._lay_out_loop(matches).struct)
        for player in np.unique(blocks.players[:, 0]).tolist():
            if self._players[player].is_trusted:
                self._runner.compiled.link(player, 0)
        thread.shutdown()

    def _compile_loop(self, matches: Ints) -> None:
        blocks = self._first_repetitions(matches)
        self._runner.compiled.prepare(blocks, self._runner.job.empty_arrays(blocks))

    def _compiles(self, attempt: Callable[[], object], label: str) -> bool:
        try:
            attempt()
        except StartFailed:
            return False
        except CannotCompile as reason:
            self._log.tell(interpreted(label, reason))
            return False
        return True

    def _first_repetitions(self, matches: Ints) -> Blocks:
        return self._schedule.make_blocks(matches, np.zeros_like(matches), np.ones_like(matches))

    def _pays_to_compile(self, matches: Ints, repetitions: int, n_cores: int) -> bool:
        seconds = interpreted_seconds(self._schedule, repetitions)
        if seconds < LOADING:
            return False
        if seconds > SURELY_WORTH_COMPILING * n_cores:
            return True
        try:
            cost = self._compiling_seconds(matches)
        except CannotCompile:
            return True  # so that it is tried, and the reason is told
        if cost == 0:
            return True
        has_users_code = self._schedule.involving([not player.is_trusted for player in self._players])
        if not has_users_code[matches].any():  # which must run only in its matches
            seconds = max(seconds / 2, repetitions * self._measure_pace(matches))
        return _has_waited(seconds / n_cores, cost + STARTING_NUMBA)

    def _compiling_seconds(self, matches: Ints) -> float:
        compiled = self._runner.compiled
        players_by_seat = [
            [compiled.player(player, seat) for player in np.unique(column).tolist()]
            for seat, column in enumerate(self._schedule.seating[matches].T)
        ]
        layouts = {layout for players in players_by_seat for player in players for layout in player.layouts}
        seconds = COMPILING_CLASS * sum(not cache.is_ready(layout) for layout in layouts)
        return seconds if cache.is_ready(self._lay_out_loop(matches).struct) else seconds + COMPILING_LOOP

    def _lay_out_loop(self, matches: Ints) -> MemoryImage:
        """The loop of the first match, for which no player need be compiled."""
        compiled = self._runner.compiled
        blocks = self._first_repetitions(matches[:1])
        factories = [[compiled.player(player, seat).factory] for seat, player in enumerate(blocks.players[0].tolist())]
        arrays = self._runner.job.empty_arrays(blocks)
        return compiled.lay_out_loop(blocks, np.zeros_like(blocks.players), arrays, factories)

    def _measure_pace(self, matches: Ints) -> float:
        """The interpreter's seconds for a repetition, measured on the first rounds of a few matches."""
        all_rounds = self._schedule.settings.rounds
        rounds = min(20, all_rounds)
        blocks = self._first_repetitions(np.random.default_rng(0).permutation(matches)[:40])
        loop = self._runner.python.build_loop(blocks, self._runner.job.empty_arrays(blocks))
        deadline = time.perf_counter() + 0.2
        seconds = []
        for block in range(len(blocks)):
            began = time.perf_counter()
            match = loop.begin(block, 0)
            seated = time.perf_counter()
            match.play(0, rounds)
            seconds.append(seated - began + (time.perf_counter() - seated) * all_rounds / rounds)
            if time.perf_counter() > deadline:
                break
        return float(np.mean(seconds))


def _has_waited(seconds: float, cost: float) -> bool:
    """Whether this job, with the earlier ones that were interpreted for want of machine code, outlasts compiling.

    So no first run waits much longer than it must, and jobs that are repeated get fast.
    """
    file = cache.cache_folder() / "interpreted-seconds"
    with contextlib.suppress(OSError, ValueError):
        seconds += float(file.read_text())
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(str(0 if seconds > cost else seconds))
    return seconds > cost
