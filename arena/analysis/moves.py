"""The table of one repetition's moves."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from arena.analysis.matches import seat_columns
from arena.analysis.revival import revive
from arena.core.game import Game
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.engine import transcript
from arena.errors import InputError, unknown
from arena.inputs.players import Entry, resolve_field
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult
from arena.session import Session
from arena.specs.parameters import Count, PositiveCount, validate
from arena.storage.run import Run

Player = TypeVar("Player")
MAX_CHECKED = 20_000  # rounds


class Excerpt(NamedTuple):
    """The rounds of one repetition from `start` up to `until`, counted from 0."""

    repetition: int
    start: int
    until: int | None

    def rounds(self, length: int) -> range:
        """Those of its rounds that a repetition of that length has."""
        start = validate("start", self.start, Count)
        until = validate("until", self.until, PositiveCount | None)
        if until is not None and until <= start:
            raise InputError(f"until must be greater than start, but they are {until:,} and {start:,}.")
        if start >= length:
            raise InputError(f"There is no round {start:,}: this repetition's run from 0 to {length - 1:,}.")
        return range(start, min(until or length, length))


def replay_entries(
    game: Game, players: Any, excerpt: Excerpt, settings: MatchSettings, options: ExecutionOptions
) -> pd.DataFrame:
    """See `arena.replay`."""
    repetition = validate("repetition", excerpt.repetition, Count)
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
        rounds = excerpt.rounds(schedule.length_of(repetition))
        return _table(schedule, session.replay(schedule, by_label, repetition, rounds), rounds.start)


def replay_run(run: Run, result: GameResult, labels: Sequence[str], excerpt: Excerpt) -> pd.DataFrame:
    """See `Results.replay`."""
    for fault in run.faults:
        if fault.player in labels:
            raise InputError(f"Dropped {fault}\nTo see that happen, replay the game with the bot's file as a player.")
    match = _find_match(result.schedule, labels)
    repetition = check_repetition(result.schedule, excerpt.repetition)
    length = int(result.metric("rounds")[match, repetition, 0])
    rounds = excerpt.rounds(length)
    schedule = result.schedule.select(np.array([match]))
    if schedule.kept_rounds:
        return _table(schedule, result.moves[match, repetition, rounds.start : rounds.stop], rounds.start)
    labels = schedule.labels
    with Session(dataclasses.replace(run.options, scheduler=None)) as session:
        schedule, players = revive(run, result, labels, session)
        schedule = schedule.select(np.array([match]))
        if length > MAX_CHECKED or all(players[label].is_trusted for label in labels):
            return _table(schedule, session.replay(schedule, players, repetition, rounds), rounds.start)
        # Where a bot draws from elsewhere, only the whole repetition can show that these were not its moves.
        table = _table(schedule, session.replay(schedule, players, repetition, range(length)), 0)
    earned = table.groupby("role", sort=False).payoff.mean().to_numpy()
    if not len(earned) or not np.allclose(earned, result.metric("payoff")[match, repetition], rtol=1e-9):
        raise not_repeatable(labels)
    return table[table["round"].between(rounds.start, rounds.stop - 1)].reset_index(drop=True)


def not_repeatable(labels: Sequence[str]) -> InputError:
    """The error for a match that went otherwise when it was played again."""
    match = " against ".join(labels)
    return InputError(f"Played again, {match} went otherwise; `arena check` tells which is not repeatable.")


def check_repetition(schedule: Schedule, repetition: object) -> int:
    """The number of a repetition that the schedule has."""
    number: int = validate("repetition", repetition, Count)
    if number >= schedule.settings.repetitions:
        raise InputError(f"There is no repetition {number}: they run from 0 to {schedule.settings.repetitions - 1}.")
    return number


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


def _table(schedule: Schedule, moves: Floats | None, first_round: int) -> pd.DataFrame:
    """A row for each round and seat of a transcript. `told` names the sites that a seat was told it had hit."""
    seats = schedule.seats
    columns = transcript.Columns(seats)
    if moves is None:
        moves = np.zeros((0, len(seats), columns.count))
    moves = moves[~np.isnan(moves[:, 0, transcript.PAYOFF])]
    place, seat = np.indices(moves.shape[:2]).reshape(2, -1)
    names = seat_columns(schedule, np.zeros_like(seat), seat)
    table = {"round": first_round + place, "role": names["role"], "player": names["player"]}
    if any(its.n_contexts > 1 for its in seats):
        table["context"] = moves[..., columns.context].ravel().astype(np.int64)
    table["action"] = _by_row([_name_picks(its, moves[:, its.index]) for its in seats])
    table["payoff"] = moves[..., transcript.PAYOFF].ravel()
    if listeners := [its.reports_to for its in seats if its.reports_to is not None]:
        table["believed_payoff"] = moves[..., columns.believed_payoff].ravel()
        table["lie"] = moves[..., columns.lie].ravel() > 0
        told = _by_row([_name_picks(its, moves[:, its.index], columns.hits) for its in seats])
        table["told"] = told.where(np.isin(seat, listeners))
    return pd.DataFrame(table)


def _by_row(by_seat: Sequence[Sequence[str]]) -> "pd.Series[str]":
    return pd.Series([name for names in zip(*by_seat, strict=True) for name in names], dtype="str")


def _name_picks(seat: Seat, moves: Floats, hits_column: int | None = None) -> list[str]:
    """For each round, the names of the seat's action or sites. Given the column of its hits, only of those."""
    picks = moves[:, transcript.PICKS : transcript.PICKS + seat.n_picks].astype(np.int64)
    if hits_column is not None:
        picks[moves[:, hits_column : hits_column + seat.n_picks] == 0] = -1
    kinds, kind = np.unique(np.sort(picks), axis=0, return_inverse=True)
    names = ["+".join(seat.options[site] for site in sites if site >= 0) for sites in kinds.tolist()]
    return [names[index] for index in kind.ravel().tolist()]
