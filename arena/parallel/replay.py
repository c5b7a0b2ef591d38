"""One repetition, move by move. A tournament need keep no moves: its streams let any part be played again."""

import dataclasses
from collections.abc import Mapping

from arena.bots.sources import PlayerSource
from arena.core.numerics import Floats
from arena.engine.batch import Batch, BatchResult, Job
from arena.engine.bot_caller import can_call_back
from arena.engine.runner import Runner
from arena.errors import InputError
from arena.notes import Note
from arena.parallel import single_match
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.parallel.terminal import TerminalExecutor
from arena.scheduling.schedule import Schedule

MAX_ROUNDS = 1_000_000
WORTH_COMPILING = 200_000  # rounds


def replay_moves(
    schedule: Schedule,
    players: Mapping[str, PlayerSource],
    repetition: int,
    rounds: range,
    pool: WorkerPool,
    log: RunLog,
) -> Floats | None:
    """The transcript of some rounds of the schedule's one match. A disqualifying fault ends it, with a note."""
    if len(rounds) > MAX_ROUNDS:
        raise InputError(f"A replay shows at most {MAX_ROUNDS:,} rounds; choose fewer with start and until.")
    job = dataclasses.replace(schedule.make_job(players), kept_rounds=rounds, most_rounds=rounds.stop)
    compiled = rounds.stop > WORTH_COMPILING and pool.options.engine != "python" and _can_compile(job)
    batch = single_match.make_batch(schedule, repetition, compiled)
    moves, result = single_match.run_task(_play, job, batch, pool.plain[0])  # whose players may print
    log.raise_if_fatal(result, players)
    if result.fault:
        log.tell(Note("dropped", f"The match ends with a fault of {result.fault}"))
    return moves


def _can_compile(job: Job) -> bool:
    can_call = all(can_call_back(job.game, seat) for seat in job.seats)
    return job.game.compiled and all(player.asks_for_compiling or can_call for player in job.players.values())


def _play(runner: Runner, batch: Batch) -> tuple[Floats | None, BatchResult]:
    has_person = any(player.interactive for player in runner.job.players.values())
    result = TerminalExecutor(runner).play(batch) if has_person else runner.play(batch)
    moves = None if result.arrays is None else result.arrays.moves[0]
    return moves, dataclasses.replace(result, arrays=None)
