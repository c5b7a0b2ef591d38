"""Tries a bot against scripted opponents and itself, as a tournament would run it."""

import dataclasses
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena import session
from arena.core.game import Game
from arena.engine.runner import asks_for_compiling
from arena.inputs.games import resolve_game
from arena.inputs.players import Entry, resolve_players
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling import seating
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult

FAST_ENOUGH = 1e-3  # seconds a move
TOO_SLOW_TO_TRY = 2e-2  # for whole matches
FIRST_ROUNDS, MAX_REPETITIONS = 3, 20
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
    game, settings = resolve_game(given_game), MatchSettings(repetitions=1, **given)
    options = ExecutionOptions(workers=1, on_fault="disqualify", time_limit=time_limit)
    with Dispatcher(options, silent=True) as dispatcher:
        found = seating.discover_bots(resolve_players([bot]), settings.seats(game), dispatcher)
    unfit = [Check(fault.player, "legal", False, str(fault)) for fault in dispatcher.faults]
    return unfit + [finding for entry in found for finding in _findings(entry, game, settings, options)]


def _findings(entry: Entry, game: Game, settings: MatchSettings, options: ExecutionOptions) -> Iterator[Check]:
    label = entry.player.label
    with Dispatcher(options, silent=True) as dispatcher:
        brief = dataclasses.replace(settings, rounds=min(settings.rounds, FIRST_ROUNDS))
        played, pace = _play(entry, game, brief, dispatcher)  # which also starts the process, and compiles
        played, pace = _play(entry, game, brief, dispatcher)
        if pace < TOO_SLOW_TO_TRY:
            played, pace = _play(entry, game, settings, dispatcher)
            repetitions = int(np.clip(0.2 / (pace * settings.rounds), 1, MAX_REPETITIONS))
            played, pace = _play(entry, game, dataclasses.replace(settings, repetitions=repetitions), dispatcher)
    settings = played.schedule.settings
    with Dispatcher(options, silent=True) as second:
        again = played if dispatcher.faults else _play(entry, game, settings, second)[0]
    if faults := dispatcher.faults + second.faults:
        yield Check(label, "legal", False, str(faults[0]))
        return
    count = len(played.schedule.seating) * settings.repetitions
    yield Check(label, "legal", True, f"no fault in {count:,} matches of {settings.rounds:,} rounds")
    same = np.array_equal(played.records, again.records, equal_nan=True) and np.array_equal(
        played.frequencies, again.frequencies
    )
    cure = "the same seed gave other moves; draw only from random, np.random or self.rng, and do not read the clock"
    yield Check(label, "repeatable", same, "the same seed gave the same play" if same else cure)
    speed = f"{pace * 1e6:,.1f} µs a move, of {FAST_ENOUGH * 1e6:,.0f}; {pace * CLASS_MOVES:,.1f} s in a class of 30"
    yield Check(label, "fast enough", pace <= FAST_ENOUGH, speed)
    reasons = [text for text in dispatcher.notes if " is interpreted" in text]
    if not asks_for_compiling(entry.player):
        reasons = ["it need not; only an arena.Strategy with compiled=True does"]
    yield Check(label, "compiles", None if reasons else True, reasons[0] if reasons else "it plays as machine code")


def _play(entry: Entry, game: Game, settings: MatchSettings, dispatcher: Dispatcher) -> tuple[GameResult, float]:
    """The bot's matches, and the seconds that each of its moves took with all that goes with it."""
    specs = ["uniform(name='<uniform>')"]
    for seat in game.seats:
        for action in (seat.actions[0], seat.actions[-1]) if seat.enumerable else (0,):
            specs.append(f"constant({action!r}, name={f'<always {action}>'!r})")
    given = [entry, *(Entry(found.player, optional=True) for found in resolve_players(list(dict.fromkeys(specs))))]
    [schedule] = seating.build_schedules([game], given, settings, None, [])
    seats = schedule.seating == schedule.labels.index(entry.player.label)
    schedule = dataclasses.replace(schedule, seating=schedule.seating[seats.any(axis=1)])
    began = time.perf_counter()
    [played] = session.played([schedule], seating.by_label(given), dispatcher, None, {}).games
    return played, (time.perf_counter() - began) / (int(seats.sum()) * settings.rounds * settings.repetitions)
