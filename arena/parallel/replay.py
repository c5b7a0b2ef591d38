"""One repetition, move by move. Nothing is logged during a tournament: its streams let any part be played again."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.core.strategy import Strategy
from arena.engine.metrics import NO_SEAT, SEAT
from arena.engine.runner import Batch, BatchResult, Job, Runner
from arena.errors import InputError
from arena.parallel.dispatcher import Dispatcher
from arena.parallel.executors import PickledJob
from arena.parallel.worker_main import WorkerState, picklable_error
from arena.scheduling.schedule import Schedule

MAX_ROUNDS = 1_000_000
COLUMNS = ("round", "role", "player", "action", "payoff", "believed_payoff", "lie", "told")
Move = tuple[Any, ...]


def moves(
    schedule: Schedule, players: Mapping[str, Strategy], repetition: int, until: int | None, dispatcher: Dispatcher
) -> list[Move]:
    """A row of `COLUMNS` for each round before `until`, and each seat, of the schedule's one match.

    A player that would be disqualified ends the list, with a note.
    """
    if min(until or schedule.settings.rounds, schedule.settings.rounds) > MAX_ROUNDS:
        raise InputError(f"A replay shows at most {MAX_ROUNDS:,} rounds; stop it earlier with until.")
    seated = [players[label] for label in schedule.labels]
    setup, first = Job.of(schedule, dict(enumerate(seated))), np.array([repetition])
    batch = Batch(schedule.describe(np.array([0]), first, first + 1), np.zeros(0), compiled=False)
    limited = {index for index, player in enumerate(seated) if dispatcher.is_contained(player)}
    if limited and not any(player.interactive for player in seated):
        lane = dispatcher.workers[False][0]
        lane.parcel = PickledJob(setup, limited)
        reply, _ = lane.attempt(_log_in_worker, batch, until)
        rows, outcome = ([], reply) if isinstance(reply, BatchResult) else reply
    else:
        rows, outcome = _log(Runner(setup), batch, until)
    dispatcher.judge(outcome, players)
    if outcome.fault:
        dispatcher.tell(f"The match ends with a fault of {outcome.fault}")
    return list(rows)


def _log_in_worker(session: WorkerState, batch: Batch, until: int | None) -> tuple[list[Move], BatchResult]:
    rows, outcome = _log(session.kit, batch, until)
    session.pulse[SEAT] = NO_SEAT
    return rows, dataclasses.replace(outcome, error=outcome.error and picklable_error(outcome.error))


def _log(kit: Runner, batch: Batch, until: int | None) -> tuple[list[Move], BatchResult]:
    rows: list[Move] = []
    seats, loop = kit.setup.seats, kit.interpreted(batch.blocks, kit.blank_sheets(1))
    labels = [kit.setup.players[batch.player(0, seat.index)].label for seat in seats]
    listeners = {seat.reports_to: seat.index for seat in seats}
    try:
        match = loop.seat(0, int(batch.blocks[0, 0]))
        for number in range(min(loop.length, until or loop.length)):
            before = [(side.lies, side.deception) for side in match.sides]
            match.play(number, number + 1)
            for seat, side, label, (lies, deception) in zip(seats, match.sides, labels, before, strict=True):
                sites = sorted(side.picks.tolist()) if seat.picks else [side.action]
                believed, lie, told = float(side.turn.payoff), side.lies > lies, None
                if seat.index in listeners:
                    hits = match.sides[listeners[seat.index]].told if lie else side.hits
                    told = "+".join(seat.options[site] for site in sorted(side.picks[hits > 0]))
                action = "+".join(seat.options[site] for site in sites)
                rows.append(
                    (number, seat.role, label, action, believed - (side.deception - deception), believed, lie, told)
                )
    except BaseException as error:
        return rows, kit.failure(error, batch)
    finally:
        kit.bots.end_repetition()
    return rows, BatchResult()
