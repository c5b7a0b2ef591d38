"""Checks an environment's arguments, and seats its agents and their opponents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.core.game import Game
from arena.core.seat import Feedback, Seat
from arena.errors import InputError, unknown
from arena.inputs.players import Entry, resolve_players
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.session import Players, Session
from arena.specs.parameters import validate

SETTINGS = ("seed", "noise", "length", "feedback", "stop_early")
LIMITS = ("time_limit", "memory_limit")


@dataclass(frozen=True)
class Plan:
    """A schedule of one match, in which the moves of the `agents` come from outside."""

    schedule: Schedule
    players: Players
    agents: Sequence[Seat]
    options: ExecutionOptions


def plan_match(game: Game, names: Mapping[str, str], opponents: Any, rounds: int, settings: Mapping[str, Any]) -> Plan:
    """`names` holds the label of each agent, by role."""
    roles = [seat.role for seat in game.seats]
    for role in names:
        if role not in roles:
            raise unknown("role", str(role), roles)
    match_settings, options = _read_settings(rounds, settings)
    # A player that fits any seat holds each agent's place, and gives its label to the keys of the random streams.
    stand_ins = resolve_players(
        {role: f"uniform(name={validate('name', name, str)!r})" for role, name in names.items()}
    )
    entries = _seat_opponents(opponents, [role for role in roles if role not in names])
    with Session(options) as session:
        [schedule], players = session.plan([game], stand_ins + entries, match_settings)
    if len(schedule.seating) > 1:
        raise InputError(f"These opponents make {len(schedule.seating)} matches; give one player for each other seat.")
    return Plan(schedule, players, [seat for seat in schedule.seats if seat.role in names], options)


def _read_settings(rounds: int, settings: Mapping[str, Any]) -> tuple[MatchSettings, ExecutionOptions]:
    for name in settings:
        if name not in SETTINGS + LIMITS:
            raise unknown("setting of an environment", name, SETTINGS + LIMITS)
    feedback = settings.get("feedback")
    for kind in feedback.values() if isinstance(feedback, Mapping) else [feedback]:
        validate("feedback", kind, Feedback | None)  # an agent has no mixed strategy to show
    of_match = {name: settings[name] for name in SETTINGS if name in settings}
    limits = {name: settings[name] for name in LIMITS if name in settings}
    return MatchSettings(rounds, 1, points=1, **of_match), ExecutionOptions(workers=1, on_fault="raise", **limits)


def _seat_opponents(opponents: Any, roles: Sequence[str]) -> list[Entry]:
    """An entry for each of these roles."""
    entries = resolve_players(opponents)
    for entry in entries:
        if entry.player.interactive:
            raise InputError(f"{entry.player.label} plays at the terminal, and so cannot be in an environment.")
        if not roles or entry.role not in (None, *roles):
            others = f"the other roles are {', '.join(roles)}" if roles else "the game has no other seat"
            raise InputError(f"{entry.player.label} can be no opponent there: {others}.")
    if any(entry.role for entry in entries):
        return [Entry(entry.player, role) for entry in entries for role in ([entry.role] if entry.role else roles)]
    if len(entries) not in (1, len(roles)):
        raise InputError(f"Give one opponent for each other role ({', '.join(roles)}), not {len(entries)} in all.")
    return [Entry(entries[place % len(entries)].player, role) for place, role in enumerate(roles)]
