"""One repetition, move by move. Nothing is logged during a tournament: its streams let any part be played again."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from arena.bots.sources import PlayerSource
from arena.core.seat import Seat
from arena.engine.batch import Batch, BatchResult
from arena.engine.match import Match
from arena.engine.runner import Runner
from arena.errors import InputError
from arena.notes import Note
from arena.parallel.pickling import PickledJob
from arena.parallel.placement import is_contained
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.parallel.tasks import WorkerState
from arena.parallel.terminal import People
from arena.scheduling.schedule import Schedule

MAX_ROUNDS = 1_000_000


class Move(NamedTuple):
    """One seat in one round. `told` names the sites that the seat was told it had hit."""

    round: int
    role: str
    player: str
    action: str
    payoff: float
    believed_payoff: float
    lie: bool
    told: str | None


def replay_moves(
    schedule: Schedule,
    players: Mapping[str, PlayerSource],
    repetition: int,
    until: int | None,
    pool: WorkerPool,
    log: RunLog,
) -> list[Move]:
    """The moves of the schedule's one match before the round `until`. A disqualifying fault ends them, with a note."""
    if min(until or schedule.settings.rounds, schedule.settings.rounds) > MAX_ROUNDS:
        raise InputError(f"A replay shows at most {MAX_ROUNDS:,} rounds; stop it earlier with until.")
    job = schedule.make_job(players)
    first = np.array([repetition])
    batch = Batch(schedule.make_blocks(np.array([0]), first, first + 1), curves=None, compiled=False)
    contained = {index for index, player in job.players.items() if is_contained(player, pool.options.on_fault)}
    if contained and not any(player.interactive for player in job.players.values()):
        executor = pool.plain[0]  # so that what the players print is shown
        executor.job = PickledJob(job, contained)
        reply, _ = executor.call(_log_moves_in_worker, batch, until)
        moves, result = ([], reply) if isinstance(reply, BatchResult) else reply
    else:
        moves, result = _log_moves(Runner(job), batch, until)
    log.raise_if_fatal(result, players)
    if result.fault:
        log.tell(Note("dropped", f"The match ends with a fault of {result.fault}"))
    return moves


def _log_moves_in_worker(state: WorkerState, batch: Batch, until: int | None) -> tuple[list[Move], BatchResult]:
    moves, result = _log_moves(state.runner, batch, until)
    return moves, state.prepare_reply(result)


def _log_moves(runner: Runner, batch: Batch, until: int | None) -> tuple[list[Move], BatchResult]:
    labels = [runner.job.players[player].label for player in batch.blocks.players[0].tolist()]
    people = People(runner, batch)
    stepped = people.match
    moves: list[Move] = []
    try:
        people.reset(int(batch.blocks.first[0]))
        while not stepped.is_over and stepped.round != until:
            before = [(state.meter.lies, state.meter.deception) for state in stepped.match.seats]
            people.step()
            for seat in runner.job.seats:
                moves.append(_describe_move(stepped.match, seat, labels[seat.index], *before[seat.index]))
    except BaseException as error:
        return moves, runner.blame(error, batch.blocks)
    finally:
        stepped.close()
    return moves, BatchResult()


def _describe_move(match: Match, seat: Seat, label: str, lies_before: int, deception_before: float) -> Move:
    state = match.seats[seat.index]
    ledger = state.ledger
    is_lie = state.meter.lies > lies_before
    told = None
    for reporter in match.seats:
        if reporter.seat.value.reports_to == seat.index:
            hits = reporter.told if is_lie else ledger.hits
            told = _name_sites(seat, ledger.picks[hits > 0])
    believed = float(state.turn.payoff)
    return Move(
        round=state.turn.round,
        role=seat.role,
        player=label,
        action=_name_sites(seat, ledger.picks if seat.picks else [ledger.action]),
        payoff=believed - (state.meter.deception - deception_before),
        believed_payoff=believed,
        lie=is_lie,
        told=told,
    )


def _name_sites(seat: Seat, sites: Iterable[int]) -> str:
    return "+".join(seat.options[site] for site in sorted(sites))
