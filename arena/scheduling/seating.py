"""Seats the entries: who may play where in each game, and so its schedule."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from arena.bots.sources import PlayerSource
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.sample_points import SamplePoints
from arena.errors import InputError, unknown
from arena.inputs.players import Entry
from arena.notes import LeftOut
from arena.scheduling.schedule import Schedule, pairings
from arena.scheduling.settings import MatchSettings

Edges = Sequence[tuple[str, str]]
Misfits = dict[Seat, str | None]  # why a player cannot take each seat that it was entered for


def by_label(entries: Sequence[Entry]) -> dict[str, PlayerSource]:
    """The players. A label may be entered once for each role, and once more through a group."""
    players: dict[str, PlayerSource] = {}
    named: dict[str, set[str | None]] = {}
    for entry in entries:
        label = entry.player.label
        known = players.setdefault(label, entry.player)
        roles = named.setdefault(label, set())
        again = not entry.optional and (entry.role in roles or None in roles or (roles and entry.role is None))
        if again or (known is not entry.player and known.digest() != entry.player.digest()):
            raise InputError(f'Two entries have the label {label!r}; drop one, or give it another with name="...".')
        if not entry.optional:
            roles.add(entry.role)
    return players


def build_schedules(
    games: Sequence[Game], entries: Sequence[Entry], settings: MatchSettings, edges: Edges | None
) -> tuple[list[Schedule], list[LeftOut]]:
    """Each game's schedule, and the players that sit one out. A player that was named must fit a seat of some game."""
    seats_by_game = [settings.seats(game) for game in games]
    all_seats = [seat for seats in seats_by_game for seat in seats]
    misfits = [_find_misfits(entry, all_seats) for entry in entries]
    _check_collections(entries, misfits)
    candidates: dict[Seat, set[str]] = {seat: set() for seat in all_seats}
    for entry, reasons in zip(entries, misfits, strict=True):
        for seat, reason in reasons.items():
            if reason is None:
                candidates[seat].add(entry.player.label)
    by_role = any(entry.role is not None for entry in entries)
    people = {entry.player.label for entry in entries if entry.player.interactive}
    schedules = [
        _schedule(game, seats, [candidates[seat] for seat in seats], by_role, people, settings, edges)
        for game, seats in zip(games, seats_by_game, strict=True)
    ]
    return schedules, _find_left_out(entries, misfits, schedules)


def _find_misfits(entry: Entry, seats: Sequence[Seat]) -> Misfits:
    roles = list(dict.fromkeys(seat.role for seat in seats))
    if entry.role is not None and entry.role not in roles:
        raise unknown("role", str(entry.role), roles)
    reasons = {seat: entry.player.why_unfit(seat) for seat in seats if entry.role in (None, seat.role)}
    if all(reasons.values()) and not entry.optional:
        raise _refusal(entry.player.label, reasons)
    return reasons


def _refusal(name: str, reasons: Misfits) -> InputError:
    seat, reason = next(iter(reasons.items()))
    return InputError(f"{name} fits no seat of {seat.game_label}. As {seat.role}: {reason}.")


def _check_collections(entries: Sequence[Entry], misfits: Sequence[Misfits]) -> None:
    """Some member of each library's collection must fit."""
    pairs = list(zip(entries, misfits, strict=True))
    seated = {entry.collection for entry, reasons in pairs if not all(reasons.values())}
    for entry, reasons in pairs:
        if entry.collection and entry.collection not in seated:
            raise _refusal(entry.collection, reasons)


def _find_left_out(
    entries: Sequence[Entry], misfits: Sequence[Misfits], schedules: Sequence[Schedule]
) -> list[LeftOut]:
    seated = {(label, schedule.game.label) for schedule in schedules for label in schedule.labels}
    left_out: dict[tuple[str, str], LeftOut] = {}
    for entry, reasons in zip(entries, misfits, strict=True):
        for seat, reason in reasons.items():
            key = entry.player.label, seat.game_label
            if entry.is_asked_for and key not in seated:
                left_out.setdefault(key, LeftOut(*key, str(reason)))
    return list(left_out.values())


def _schedule(
    game: Game,
    seats: tuple[Seat, ...],
    candidates: list[set[str]],
    by_role: bool,
    people: set[str],
    settings: MatchSettings,
    edges: Edges | None,
) -> Schedule:
    for seat, labels_here in zip(seats, candidates, strict=True):
        if not labels_here:
            raise InputError(f"No player fits the {seat.role} of {game.label}; enter one for that role.")
    labels = tuple(sorted(set().union(*candidates)))
    index = {label: place for place, label in enumerate(labels)}
    alike = len({(seat.feedback, seat.expected) for seat in seats}) == 1 and all(
        here == candidates[0] for here in candidates
    )
    pooled = game.symmetric and alike and not by_role
    if edges is None:
        seating = pairings([sorted(map(index.__getitem__, here)) for here in candidates], pooled)
    else:
        seating = _along(edges, index, candidates, pooled)
    for person in people & index.keys() if len(labels) > 1 else ():  # nobody wants to play against themselves
        alone = (seating == index[person]).sum(axis=1) <= 1
        seating = seating[alone] if alone.any() else seating
    points = SamplePoints.choose(game, settings.horizon, settings.points, len(seating))
    schedule = Schedule(game, seats, settings, labels, seating, pooled, points)
    schedule.check_size()
    return schedule.with_room_for_moves() if settings.keep_moves else schedule


def read_edges(edges: Any) -> list[tuple[str, str]]:
    """The pairs of labels in a list of edges, or in a NetworkX graph."""
    pairs = getattr(edges, "edges", edges)
    if not isinstance(pairs, Iterable):
        raise InputError(f"edges is a list of pairs of players' labels, not {edges!r:.60}.")
    pairs = list(pairs)
    for edge in pairs:
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise InputError(f"An edge is a pair of players' labels, not {edge!r:.60}.")
    return [(one, other) for one, other in pairs]


def _along(edges: Edges, index: dict[str, int], candidates: list[set[str]], pooled: bool) -> Ints:
    """The matches along a graph's edges, in each order that fits."""
    if len(candidates) != 2:
        raise InputError(f"edges pair two players, but this game has {len(candidates)} seats.")
    for label in itertools.chain.from_iterable(edges):
        if label not in index:
            raise unknown("player in edges", str(label), index)
    matches = set()
    for edge in edges:
        for one, other in [sorted(edge)] if pooled else itertools.permutations(edge):
            if one in candidates[0] and other in candidates[1]:
                matches.add((index[one], index[other]))
    rivalries = [match for match in matches if not pooled or match[0] != match[1]]
    met = {player for match in rivalries or matches for player in match}
    for label in index:
        if index[label] not in met:
            raise InputError(f"No edge gives {label} an opponent; add one, or drop the player.")
    return np.array(sorted(matches), np.int64)
