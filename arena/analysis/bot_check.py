"""Tries a bot against scripted opponents and itself, as a tournament would run it."""

import dataclasses
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.bots.faults import Fault
from arena.core.game import Game
from arena.inputs.games import resolve_game
from arena.inputs.players import Entry, resolve_players
from arena.scheduling import seating
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult
from arena.session import Session

FAST_ENOUGH = 1e-3  # seconds a move
TOO_SLOW_TO_TRY = 2e-2  # for whole matches
FIRST_ROUNDS = 3
MAX_REPETITIONS = 20
CLASS_MOVES = 30 * 200 * 100  # against 30 others, by the default settings


@dataclass(frozen=True)
class Check:
    """`passed` is None for what is not so, but need not be."""

    player: str
    check: str
    passed: bool | None
    detail: str


def check_bot(bot: Any, given_game: Any, time_limit: float, **given: Any) -> list[Check]:
    """The findings for each entry of a bot's file."""
    game = resolve_game(given_game)
    settings = MatchSettings(repetitions=1, **given)
    options = ExecutionOptions(workers=1, on_fault="disqualify", time_limit=time_limit)
    with Session(options, silent=True) as session:
        entries = session.discover([game], resolve_players([bot]), settings)
    checks = [_report_fault(fault) for fault in session.log.faults]
    return checks + [check for entry in entries for check in _check_entry(entry, game, settings, options)]


def _report_fault(fault: Fault) -> Check:
    return Check(fault.player, "legal", False, str(fault))


def _check_entry(entry: Entry, game: Game, settings: MatchSettings, options: ExecutionOptions) -> Iterator[Check]:
    label = entry.player.label
    entry.player.is_closed = False  # so that every repetition is played, and timed
    with Session(options, silent=True) as session:
        result, pace = _play_what_time_allows(entry, game, settings, session)
    settings = result.schedule.settings
    with Session(options, silent=True) as second:
        again = result if session.log.faults else _play(entry, game, settings, second)[0]
    if faults := session.log.faults + second.log.faults:
        yield _report_fault(faults[0])
        return
    count = len(result.schedule.seating) * settings.repetitions
    yield Check(label, "legal", True, f"no fault in {count:,} matches of {settings.rounds:,} rounds")

    has_same_records = np.array_equal(result.records, again.records, equal_nan=True)
    is_same = has_same_records and np.array_equal(result.frequencies, again.frequencies)
    cure = "the same seed gave other moves; draw only from random, np.random or self.rng, and do not read the clock"
    yield Check(label, "repeatable", is_same, "the same seed gave the same play" if is_same else cure)

    speed = f"{pace * 1e6:,.1f} µs a move, of {FAST_ENOUGH * 1e6:,.0f}; {pace * CLASS_MOVES:,.1f} s in a class of 30"
    yield Check(label, "fast enough", pace <= FAST_ENOUGH, speed)

    reasons = [note.text for note in session.log.notes if note.kind == "interpreted"]
    if not entry.player.asks_for_compiling:
        reasons = ["it need not; only an arena.Strategy with compiled=True does"]
    yield Check(label, "compiles", None if reasons else True, reasons[0] if reasons else "it plays as machine code")


def _play_what_time_allows(
    entry: Entry, game: Game, settings: MatchSettings, session: Session
) -> tuple[GameResult, float]:
    brief = dataclasses.replace(settings, rounds=min(settings.rounds, FIRST_ROUNDS))
    _play(entry, game, brief, session)  # which starts the process, and compiles
    result, pace = _play(entry, game, brief, session)
    if pace >= TOO_SLOW_TO_TRY:
        return result, pace
    _, pace = _play(entry, game, settings, session)
    repetitions = int(np.clip(0.2 / (pace * settings.rounds), 1, MAX_REPETITIONS))
    return _play(entry, game, dataclasses.replace(settings, repetitions=repetitions), session)


def _play(entry: Entry, game: Game, settings: MatchSettings, session: Session) -> tuple[GameResult, float]:
    """The bot's matches, and the seconds that each of its moves took with all that goes with it."""
    specs = ["uniform(name='<uniform>')"]
    for seat in game.seats:
        for action in (seat.actions[0], seat.actions[-1]) if seat.enumerable else (0,):
            specs.append(f"constant({action!r}, name={f'<always {action}>'!r})")
    given = [entry, *(Entry(found.player, optional=True) for found in resolve_players(list(dict.fromkeys(specs))))]
    [schedule], _ = seating.build_schedules([game], given, settings, None)
    seats = schedule.seating == schedule.labels.index(entry.player.label)
    schedule = dataclasses.replace(schedule, seating=schedule.seating[seats.any(axis=1)])
    began = time.perf_counter()
    result = session.play(schedule, seating.by_label(given))
    return result, (time.perf_counter() - began) / (int(seats.sum()) * settings.rounds * settings.repetitions)
