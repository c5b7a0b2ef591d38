"""Looks inside players: in this process or, if one is a file, in a worker that is killed when it passes a limit."""

import contextlib
import functools
import sys
from types import FrameType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.listing.states import list_states
from arena.attacks.model import Model
from arena.attacks.problem import Problem
from arena.attacks.scorer import Scorer
from arena.bots.seeding import globals_restored
from arena.compiler.types import CannotCompile
from arena.engine.batch import Batch, BatchResult
from arena.engine.runner import Runner
from arena.engine.stepper import SteppedMatch
from arena.evaluator import Evaluator
from arena.parallel.executors import ProcessExecutor
from arena.parallel.run_log import RunLog
from arena.parallel.single_match import Task, run_task

Finding = TypeVar("Finding")

COMPILED_LINES = 1.5e10  # that a search may run by default
INTERPRETED_LINES = 2.5e8
STARTING_LINES = 4_000  # that beginning and recording a repetition is taken to cost
LEAST_LINES = 100  # that a round is taken to cost
MAX_COUNTED_ROUNDS = 100  # of each match
MAX_COUNTED_LINES = 500_000  # likewise


class Workload(NamedTuple):
    """How many lines of Python a round takes, and whether they all become machine code."""

    lines: float
    is_compiled: bool

    @property
    def default_effort(self) -> int:
        """The rounds that take about ten seconds, to one digit."""
        rounds = (COMPILED_LINES if self.is_compiled else INTERPRETED_LINES) / max(self.lines, LEAST_LINES)
        return int(float(f"{rounds:.1g}"))


def find_model(problem: Problem, allowance: int) -> Model | str:
    """The victim's states, or the reason why they cannot be listed."""
    if any(seat.expected for seat in problem.seats):
        return "with expected feedback, the best reply may be a mixed strategy"
    if not problem.is_matrix:
        return "the game is no table of payoffs"
    terms = problem.role, problem.goal, problem.settings, problem.effort
    with Scorer(problem, Budget(0), repetitions=1) as scorer:
        return look_inside(
            scorer, "uniform", functools.partial(_list_states, problem.victim_seat.index, terms, allowance)
        )


def find_workload(evaluator: Evaluator, candidate: Any) -> Workload:
    """Of a candidate's matches. Lines are counted, and not seconds, so that a seed gives one answer on any computer."""
    return look_inside(evaluator, candidate, _count_lines)


def look_inside(evaluator: Evaluator, candidate: Any, task: Task[Finding]) -> Finding:
    """The task gets a batch with one repetition of each of the candidate's matches."""
    schedule, players = evaluator._plan(candidate)
    matches = np.arange(len(schedule.seating))
    batch = Batch(schedule.make_blocks(matches, np.zeros_like(matches), np.ones_like(matches)), None, compiled=False)
    worker = ProcessExecutor(evaluator._session.options, contains=True, watches_files=False)
    with globals_restored(), contextlib.closing(worker):
        finding, result = run_task(task, schedule.make_job(players), batch, worker)
    RunLog("raise", silent=True).raise_if_fatal(result, players)
    assert finding is not None
    return finding


def _list_states(
    seat: int, terms: Any, allowance: int, runner: Runner, batch: Batch
) -> tuple[Model | str, BatchResult]:
    problem = Problem(runner.job.game, runner.job.players[int(batch.blocks.players[0, seat])], *terms)
    runner.status.seat = seat

    def heartbeat() -> None:
        runner.status.row += 1  # so that the watchdog sees each step as a match of its own

    return list_states(problem, allowance, heartbeat), BatchResult()


def _count_lines(runner: Runner, batch: Batch) -> tuple[Workload, BatchResult]:
    with contextlib.closing(SteppedMatch(runner, batch)) as match:
        lines = [_count_lines_per_round(match, block) for block in range(len(batch.blocks))]
    per_round = float(np.mean(lines)) + STARTING_LINES / runner.job.rounds
    return Workload(per_round, _is_compiled(runner, batch)), BatchResult()


def _count_lines_per_round(match: SteppedMatch, block: int) -> float:
    lines = 0
    rounds = 0

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        lines += event == "line"
        return trace

    outer_trace = sys.gettrace()
    with contextlib.suppress(Exception, SystemExit):  # play will tell of the fault
        match.reset(0, block)
        while not match.is_over and rounds < MAX_COUNTED_ROUNDS and lines < MAX_COUNTED_LINES:
            sys.settrace(trace)
            try:
                match.match.play(rounds, rounds + 1)
            finally:
                sys.settrace(outer_trace)
            rounds += 1
            match.round = rounds
    return lines / max(1, rounds)


def _is_compiled(runner: Runner, batch: Batch) -> bool:
    players = runner.job.players
    if not runner.job.game.compiled or not all(player.asks_for_compiling for player in players.values()):
        return False
    try:
        for seating in batch.blocks.players.tolist():
            for seat, player in enumerate(seating):
                if not players[player].is_trusted:
                    runner.compiled.link(player, seat)
    except CannotCompile:
        return False
    return not runner.compiled.called_back
