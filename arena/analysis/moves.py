"""The table of one repetition's moves."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from arena.analysis.revival import revive
from arena.core.game import Game
from arena.errors import InputError, unknown
from arena.inputs.players import Entry, resolve_field
from arena.parallel.replay import Move
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult
from arena.session import Session
from arena.specs.parameters import Count, PositiveCount, validate
from arena.storage.run import Run

Player = TypeVar("Player")
MAX_CHECKED = 20_000  # rounds


def replay_entries(
    game: Game, players: Any, repetition: int, until: int | None, settings: MatchSettings, options: ExecutionOptions
) -> pd.DataFrame:
    """See `arena.replay`."""
    repetition = validate("repetition", repetition, Count)
    until = validate("until", until, PositiveCount | None)
    entries = resolve_field([game], players)
    if not isinstance(players, Mapping) or set(players) == {None}:
        seated = _one_each([entry.player for entry in entries], game)
        if game.symmetric:
            seated.sort(key=lambda player: player.label)
        entries = [Entry(player, seat.role) for player, seat in zip(seated, game.seats, strict=True)]
    with Session(options) as session:
        [schedule], by_label = session.plan([game], entries, settings)
        if len(schedule.seating) > 1:
            raise InputError(f"These players make {len(schedule.seating)} matches; give one player for each seat.")
        return _table(schedule, session.replay(schedule, by_label, repetition, until))


def replay_run(run: Run, result: GameResult, labels: Sequence[str], repetition: int, until: int | None) -> pd.DataFrame:
    """See `Results.replay`."""
    repetition = validate("repetition", repetition, Count)
    until = validate("until", until, PositiveCount | None)
    for fault in run.faults:
        if fault.player in labels:
            raise InputError(f"Dropped {fault}\nTo see that happen, replay the game with the bot's file as a player.")
    match = _find_match(result.schedule, labels)
    settings = result.schedule.settings
    if repetition >= settings.repetitions:
        raise InputError(f"There is no repetition {repetition}: they run from 0 to {settings.repetitions - 1}.")
    labels = result.schedule.select(np.array([match])).labels
    with Session(dataclasses.replace(run.options, scheduler=None)) as session:
        schedule, players = revive(run, result, labels, session)
        schedule = schedule.select(np.array([match]))
        if settings.rounds > MAX_CHECKED or all(players[label].is_trusted for label in labels):
            return _table(schedule, session.replay(schedule, players, repetition, until))
        # Where a bot draws from elsewhere, only the whole repetition can show that these were not its moves.
        table = _table(schedule, session.replay(schedule, players, repetition, None))
    earned = table.groupby("role", sort=False).payoff.mean().to_numpy()
    if not len(earned) or not np.allclose(earned, result.metric("payoff")[match, repetition], rtol=1e-9):
        raise InputError(
            f"Played again, {' against '.join(labels)} went otherwise; `arena check` tells which is not repeatable."
        )
    return table[table["round"] < (until or np.inf)]


def _find_match(schedule: Schedule, labels: Sequence[str]) -> int:
    for label in labels:
        if label not in schedule.labels:
            raise unknown("player", str(label), schedule.labels)
    if not labels and len(schedule.seating) == 1:
        return 0
    seated = [schedule.labels.index(label) for label in _one_each(labels, schedule.game)]
    matches = np.flatnonzero((schedule.seating == (sorted(seated) if schedule.pooled else seated)).all(axis=1))
    if not len(matches):
        roles = ", ".join(seat.role for seat in schedule.seats)
        raise InputError(f"No match has {' against '.join(labels)}; name them in the order of the seats: {roles}.")
    return int(matches[0])


def _one_each(players: Sequence[Player], game: Game) -> list[Player]:
    if len(players) not in (1, len(game.seats)):
        raise InputError(f"A match of {game.label} has {len(game.seats)} seats, but {len(players)} players are given.")
    return list(players) * (len(game.seats) // len(players))


def _table(schedule: Schedule, moves: Sequence[Move]) -> pd.DataFrame:
    table = pd.DataFrame(moves, columns=Move._fields)
    has_lies = any(seat.reports_to is not None for seat in schedule.seats)
    return table if has_lies else table.drop(columns=["believed_payoff", "lie", "told"])
