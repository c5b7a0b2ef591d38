"""From what the user gave to the problems that are attacked."""

import dataclasses
from typing import Any

from arena.attacks.attacker import Attacker, refusing_faults
from arena.attacks.problem import Goal, Problem, check_attackable
from arena.attacks.result import Attack
from arena.errors import InputError, unknown
from arena.inputs.games import resolve_game
from arena.inputs.players import resolve_players
from arena.scheduling.settings import ExecutionOptions, Length, MatchSettings
from arena.session import Session
from arena.specs.parameters import PositiveCount, validate


def attack(
    game: Any,
    victim: Any,
    goal: Goal = "exploit",
    role: str | None = None,
    rounds: int = 200,
    noise: float = 0.0,
    length: Length = "fixed",
    seed: int = 0,
    *,
    feedback: Any = None,
    effort: int | None = None,
    time_limit: float = 5.0,
    match_time_limit: float | None = None,
    memory_limit: float = 2.0,
) -> Attack:
    """Find the adversary that earns most against a player (`goal="exploit"`), or that holds it lowest ("hurt").

    game: a game of two seats.
    victim: a spec, a `.py` file, a function or a strategy. The adversary knows its code, but not its draws.
    role: the victim's. By default it is the last that the victim can play.
    effort: the rounds that a search may simulate. The default takes about ten seconds.

    The other arguments are as in `tournament`. Ctrl-C ends a search with the best adversary so far.
    """
    settings = MatchSettings(rounds, 1, seed, noise, length, feedback, points=1)
    limits = ExecutionOptions(time_limit=time_limit, match_time_limit=match_time_limit, memory_limit=memory_limit)
    problems = pose_problems(game, {role: victim}, goal, settings, effort, limits)
    if len(problems) != 1:
        raise InputError(f"An attack has one victim, but {victim!r:.60} stands for {len(problems)}.")
    return Attacker(problems[0]).run()


def pose_problems(
    game: Any, victims: Any, goal: Goal, settings: MatchSettings, effort: int | None, limits: ExecutionOptions
) -> list[Problem]:
    """A problem for each of the victims, which are entered as in a tournament."""
    game = resolve_game(game)._snapshot()
    goal = validate("goal", goal, Goal)
    effort = validate("effort", effort, PositiveCount | None) or 0
    check_attackable(game, settings)
    seats = settings.seats(game)
    roles = [seat.role for seat in seats]
    with refusing_faults(), Session(dataclasses.replace(limits, on_fault="raise")) as session:
        entries = session.discover([game], resolve_players(victims), settings)
    problems = []
    for entry in entries:
        if entry.role not in (None, *roles):
            raise unknown("role", str(entry.role), roles)
        if entry.player.interactive:
            raise InputError(f"{entry.player.label} is a person, and cannot be attacked; name a program.")
        unfit = {seat.role: entry.player.why_unfit(seat) for seat in seats if entry.role in (None, seat.role)}
        fitting = [role for role, reason in unfit.items() if not reason]
        if fitting:
            problems.append(Problem(game, entry.player, fitting[-1], goal, settings, effort, limits))
        elif not entry.optional:
            role, reason = unfit.popitem()
            raise InputError(f"{entry.player.label} cannot play as {role} in {game.label}: {reason}.")
    if not problems:
        raise InputError(f"None of these players can play {game.label}; name one that can.")
    return problems
