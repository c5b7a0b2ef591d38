"""One repetition, move by move. Nothing is logged during a tournament: its streams let any part be played again."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.engine.columns import NOBODY, SEAT
from arena.engine.dispatch import Dispatcher
from arena.engine.kit import Batch, Kit, Outcome, Setup
from arena.engine.lanes import Parcel
from arena.engine.schedule import Schedule
from arena.engine.served import Session, portable
from arena.interfaces.errors import InputError
from arena.interfaces.strategy import Strategy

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
    setup, first = Setup.of(schedule, dict(enumerate(seated))), np.array([repetition])
    batch = Batch(schedule.describe(np.array([0]), first, first + 1), np.zeros(0), compiled=False)
    limited = {index for index, player in enumerate(seated) if dispatcher.is_contained(player)}
    if limited and not any(player.interactive for player in seated):
        lane = dispatcher.workers[False][0]
        lane.parcel = Parcel(setup, limited)
        reply, _ = lane.attempt(_log_in_worker, batch, until)
        rows, outcome = ([], reply) if isinstance(reply, Outcome) else reply
    else:
        rows, outcome = _log(Kit(setup), batch, until)
    dispatcher.judge(outcome, players)
    if outcome.fault:
        dispatcher.tell(f"The match ends with a fault of {outcome.fault}")
    return list(rows)


def _log_in_worker(session: Session, batch: Batch, until: int | None) -> tuple[list[Move], Outcome]:
    rows, outcome = _log(session.kit, batch, until)
    session.pulse[SEAT] = NOBODY
    return rows, dataclasses.replace(outcome, error=outcome.error and portable(outcome.error))


def _log(kit: Kit, batch: Batch, until: int | None) -> tuple[list[Move], Outcome]:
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
    return rows, Outcome()
