"""Decides which matches are compiled."""

import contextlib
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from arena.compiler import cache
from arena.compiler.types import CannotCompile, Struct
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.engine.runner import Runner, StartFailed, asks_for_compiling, engines_agree, is_bridged
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import Engine
from arena.specs.registry import is_built_in

# In seconds, roughly; only their ratio to the interpreter's measured pace matters.
LOADING, COMPILING_LOOP, COMPILING_CLASS, STARTING_NUMBA = 0.04, 4.0, 0.4, 1.0
SEAT_ROUND, SEAT_START, PAYOFF_VISIT = 3e-6, 5e-5, 3e-7


def interpreted_seconds(schedule: Schedule, repetitions: int) -> float:
    """A first guess at how long the interpreter needs for that many repetitions."""
    per_round = sum(SEAT_ROUND * (1 + seat.n_sites / 10) for seat in schedule.seats)
    seconds = schedule.settings.rounds * per_round + SEAT_START * len(schedule.seats)
    if isinstance(schedule.game, MatrixGame) and len(schedule.seats) > 2:  # each Nash gap visits every payoff
        seconds += PAYOFF_VISIT * schedule.game.payoffs.size * (len(schedule.points.gap_rounds) + 2)
    return repetitions * seconds


def select_engines(
    kit: Runner,
    schedule: Schedule,
    matches: Ints,
    repetitions: int,
    elsewhere: NDArray[np.bool_],
    engine: Engine,
    may_defer: bool,
    lanes: int,
    tell: Callable[[str], None],
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which of the schedule's matches to compile, and which others could be but are not expected to repay it,
    when `matches` are left with so many `repetitions` in all.

    Matches of built-ins and of files' functions are compiled where that is faster. A user's class is compiled whenever
    it asks to be and can be, since its floats may differ in the last bit. Those that play `elsewhere` are not tried.
    """
    players, seating = kit.setup.players, schedule.seating
    chosen = np.zeros(len(seating), np.bool_)
    deferred = chosen.copy()
    if engine == "python":
        return chosen, deferred
    asks = np.array([asks_for_compiling(player) or is_bridged(player) for player in players.values()])
    if engine == "compiled":
        for label in [players[i].label for i in np.flatnonzero(~asks).tolist()] + [schedule.game.label] * (
            not schedule.game.compiled
        ):
            tell(f"{label} is interpreted: it does not have compiled=True.")
    chosen[matches] = asks[seating[matches]].all(axis=1) & schedule.game.compiled
    trusted = np.array([engines_agree(player) or is_bridged(player) for player in players.values()])
    free = chosen & trusted[seating].all(axis=1) & is_built_in(type(schedule.game))
    if engine == "auto" and free.any() and may_defer:
        share = repetitions * int(free.sum()) // len(matches)
        if not _pays_to_compile(kit, schedule, np.flatnonzero(free), share, lanes):
            chosen &= ~free
            deferred = free
    for seat in range(seating.shape[1]):
        here = chosen & ~elsewhere[seating].any(axis=1)
        for player in np.unique(seating[here, seat]).tolist():
            if not _compiles(lambda: kit.linked(player, seat), players[player].label, tell):  # noqa: B023
                chosen &= seating[:, seat] != player
    first = np.flatnonzero(chosen & ~elsewhere[seating].any(axis=1))[:1]
    if len(first) and not _compiles(lambda: kit.warm_up(_blocks(schedule, first)), schedule.game.label, tell):
        chosen[:] = False
    return chosen, deferred


def _compiles(attempt: Callable[[], object], label: str, tell: Callable[[str], None]) -> bool:
    try:
        attempt()
    except StartFailed:
        return False
    except CannotCompile as reason:
        tell(f"{label} is interpreted: {reason}.")
        return False
    return True


def _blocks(schedule: Schedule, matches: Ints) -> Ints:
    return schedule.describe(matches, np.zeros_like(matches), np.ones_like(matches))


def _pays_to_compile(kit: Runner, schedule: Schedule, matches: Ints, repetitions: int, lanes: int) -> bool:
    guess = interpreted_seconds(schedule, repetitions)
    if guess < LOADING:
        return False
    if guess > 100 * lanes:
        return True
    try:
        seated = [np.unique(players).tolist() for players in schedule.seating[matches].T]
        laid_out = [[kit.laid_out(player, seat) for player in players] for seat, players in enumerate(seated)]
        entrants = [[players[0].restored] for players in laid_out]
        loop = kit.compiled_loop(entrants, _blocks(schedule, matches[:1]), kit.blank_sheets(0)).root.kind
        assert isinstance(loop, Struct)
        layouts = {layout for players in laid_out for player in players for layout in player.layouts}
        cost = COMPILING_LOOP * (not cache.is_ready(loop)) + COMPILING_CLASS * sum(
            not cache.is_ready(x) for x in layouts
        )
        if cost == 0:
            return True
        has_files = any(map(is_bridged, kit.setup.players.values()))  # whose code must not be tried in this process
        seconds = guess if has_files else max(guess / 2, repetitions * _pace(kit, schedule, matches))
        return _has_waited(seconds / lanes, cost + STARTING_NUMBA)
    except CannotCompile:
        return True  # so that it is tried, and the reason is told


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


def _pace(kit: Runner, schedule: Schedule, matches: Ints) -> float:
    """The interpreter's seconds for a repetition, measured on the first rounds of a few matches."""
    sample = np.random.default_rng(0).permutation(matches)[:40]
    rounds, seconds, deadline = min(20, schedule.settings.rounds), [], time.perf_counter() + 0.2
    for block in _blocks(schedule, sample):
        began = time.perf_counter()
        match = kit.interpreted(block[None], kit.blank_sheets(1)).seat(0, 0)
        seated = time.perf_counter()
        match.play(0, rounds)
        seconds.append(seated - began + (time.perf_counter() - seated) * schedule.settings.rounds / rounds)
        if time.perf_counter() > deadline:
            break
    return float(np.mean(seconds))
