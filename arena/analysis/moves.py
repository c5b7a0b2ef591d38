"""The table of one repetition's moves."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from arena import session
from arena.analysis.revival import revived
from arena.core.game import Game
from arena.core.strategy import Strategy
from arena.engine.metrics import PAYOFF
from arena.engine.runner import engines_agree
from arena.errors import InputError, unknown
from arena.inputs.players import Entry
from arena.parallel import replay
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult
from arena.session import Run
from arena.specs.parameters import Count, PositiveCount, validate

MAX_CHECKED = 20_000  # rounds


def of_entries(
    game: Game, players: Any, repetition: int, until: int | None, settings: MatchSettings, options: ExecutionOptions
) -> pd.DataFrame:
    """See `arena.replay`."""
    given, roles = session.entered([game], players), [seat.role for seat in game.seats]
    with Dispatcher(options) as dispatcher:
        if not isinstance(players, Mapping) or set(players) == {None}:
            seated = _one_each([entry.player for entry in given], game)
            seated = sorted(seated, key=lambda player: player.label) if game.symmetric else seated
            given = [Entry(player, role) for player, role in zip(seated, roles, strict=True)]
        [schedule], by_label = session.planned([game], given, settings, None, dispatcher)
        if len(schedule.seating) > 1:
            raise InputError(f"These players make {len(schedule.seating)} matches; give one player for each seat.")
        return _table(schedule, by_label, repetition, until, dispatcher)


def of_run(played: Run, game: GameResult, labels: Sequence[str], repetition: int, until: int | None) -> pd.DataFrame:
    """See `Results.replay`."""
    schedule, records = game.schedule, game.records
    for fault in played.faults:
        if fault.player in labels:
            raise InputError(f"Dropped {fault}\nTo see that happen, replay the game with the bot's file as a player.")
    for label in labels:
        if label not in schedule.labels:
            raise unknown("player", str(label), schedule.labels)
    if labels or len(schedule.seating) > 1:
        seated = [schedule.labels.index(label) for label in _one_each(labels, schedule.game)]
        found = (schedule.seating == (sorted(seated) if schedule.pooled else seated)).all(axis=1)
        if not found.any():
            roles = ", ".join(seat.role for seat in schedule.seats)
            raise InputError(f"No match has {' against '.join(labels)}; name them in the order of the seats: {roles}.")
        schedule, records = dataclasses.replace(schedule, seating=schedule.seating[found]), records[found]
    if validate("repetition", repetition, Count) >= schedule.settings.repetitions:
        raise InputError(
            f"There is no repetition {repetition}: they run from 0 to {schedule.settings.repetitions - 1}."
        )
    present, seating = np.unique(schedule.seating, return_inverse=True)
    labels = tuple(schedule.labels[player] for player in present)
    with Dispatcher(dataclasses.replace(played.options, scheduler=None)) as dispatcher:
        schedule, players = revived(played, schedule, labels, dispatcher)
        schedule = dataclasses.replace(schedule, labels=labels, seating=seating.reshape(1, -1))
        # Where a bot draws from elsewhere, only the whole repetition can show that these were not its moves.
        is_whole = schedule.settings.rounds <= MAX_CHECKED and not all(
            engines_agree(players[label]) for label in labels
        )
        table = _table(schedule, players, repetition, None if is_whole else until, dispatcher)
    earned = table.groupby("role", sort=False).payoff.mean().to_numpy()
    if is_whole and not (len(earned) and np.allclose(earned, records[0, repetition, :, PAYOFF], rtol=1e-9)):
        raise InputError(
            f"Played again, {' against '.join(labels)} went otherwise; `arena check` tells which is not repeatable."
        )
    return table[table["round"] < (validate("until", until, PositiveCount | None) or np.inf)]


def _one_each(players: Sequence[Any], game: Game) -> list[Any]:
    if len(players) not in (1, len(game.seats)):
        raise InputError(f"A match of {game.label} has {len(game.seats)} seats, but {len(players)} players are given.")
    return list(players) * (len(game.seats) // len(players))


def _table(
    schedule: Schedule, players: Mapping[str, Strategy], repetition: int, until: int | None, dispatcher: Dispatcher
) -> pd.DataFrame:
    repetition, until = validate("repetition", repetition, Count), validate("until", until, PositiveCount | None)
    table = pd.DataFrame(replay.moves(schedule, players, repetition, until, dispatcher), columns=replay.COLUMNS)
    has_lies = any(seat.reports_to is not None for seat in schedule.seats)
    return table if has_lies else table.drop(columns=["believed_payoff", "lie", "told"])
