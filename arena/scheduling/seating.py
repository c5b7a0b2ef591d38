"""Seats the entries: who may play where in each game, and so its schedule."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from arena.bots.faults import LeftOut, fault_of
from arena.bots.file import BotFile
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy, why_unfit
from arena.engine.runner import BatchResult
from arena.engine.sample_points import SamplePoints
from arena.errors import InputError, unknown
from arena.inputs.players import Entry
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling.schedule import Schedule, pairings
from arena.scheduling.settings import MatchSettings
from arena.storage.digests import content_digest


def discover_bots(entries: Sequence[Entry], seats: Sequence[Seat], dispatcher: Dispatcher) -> list[Entry]:
    """The entries with each file replaced by what it holds. A file that cannot enter is a fault."""
    files = list({e.player.label: e.player for e in entries if isinstance(e.player, BotFile)}.values())
    lanes = dispatcher.workers[True][: len(files)]
    found: dict[str, list[BotFile] | BatchResult] = {}

    def survey(place: int) -> None:
        found.update((file.label, lanes[place].survey(file, seats)) for file in files[place :: len(lanes)])

    pool = ThreadPoolExecutor(max(1, len(lanes)))
    list(pool.map(survey, range(len(lanes))))
    pool.shutdown()
    held: dict[str, list[BotFile]] = {file.label: [] for file in files}
    for file in files:
        if isinstance(players := found[file.label], BatchResult):
            dispatcher.disqualify(players, file)
            continue
        for player in players:
            if all(player.misfits.values()):
                reason = f"it cannot play this game: {next(iter(player.misfits.values()))}"
                dispatcher.disqualify(BatchResult(fault=fault_of(player, -1, reason), error=InputError(reason)), player)
            else:
                held[file.label].append(player)
            reason = "a file in a folder is one entry, its last class that nothing extends"
            dispatcher.left_out += [LeftOut(f"{file.label}:{name}", None, reason) for name in player.unentered]
    return [
        dataclasses.replace(entry, player=player)
        for entry in entries
        for player in (held[entry.player.label] if isinstance(entry.player, BotFile) else [entry.player])
    ]


def by_label(entries: Sequence[Entry]) -> dict[str, Strategy]:
    """The players. A label may be entered once for each role, and once more through a group."""
    players: dict[str, Strategy] = {}
    named: dict[str, set[str | None]] = {}
    for entry in entries:
        label = entry.player.label
        known, roles = players.setdefault(label, entry.player), named.setdefault(label, set())
        again = not entry.optional and (entry.role in roles or None in roles or (roles and entry.role is None))
        if again or (known is not entry.player and content_digest(known) != content_digest(entry.player)):
            raise InputError(f'Two entries have the label {label!r}; drop one, or give it another with name="...".')
        if not entry.optional:
            roles.add(entry.role)
    return players


def build_schedules(
    games: Sequence[Game], entries: Sequence[Entry], settings: MatchSettings, edges: Any, left_out: list[LeftOut]
) -> list[Schedule]:
    """Each game's schedule. A player that was named must fit some seat of some game.

    Those that sit out a game are added to `left_out`.
    """
    seats = [settings.seats(game) for game in games]
    roles = list(dict.fromkeys(seat.role for its_seats in seats for seat in its_seats))
    candidates: dict[Seat, set[str]] = {seat: set() for its_seats in seats for seat in its_seats}
    unseated = {entry.collection: "" for entry in entries if entry.collection}  # with a reason, until a member fits
    absent: dict[tuple[str, str], str] = {}  # the reason, by player and game
    for entry in entries:
        if entry.role is not None and entry.role not in roles:
            raise unknown("role", str(entry.role), roles)
        reasons = {seat: _misfit(entry.player, seat) for seat in candidates if entry.role in (None, seat.role)}
        if all(reasons.values()):
            seat, reason = next(iter(reasons.items()))
            refusal = f"fits no seat of {seat.game_label}. As {seat.role}: {reason}."
            if not entry.optional:
                raise InputError(f"{entry.player.label} {refusal}")
            if entry.collection in unseated:
                unseated[entry.collection] = refusal
        elif entry.collection:
            unseated.pop(entry.collection, None)
        for seat, reason in reasons.items():
            if reason is None:
                candidates[seat].add(entry.player.label)
        for label, in_game in itertools.groupby(reasons, key=lambda seat: seat.game_label):
            if all(said := [reasons[seat] for seat in in_game]) and entry.is_asked_for:
                absent[entry.player.label, label] = str(said[0])
    for collection, refusal in unseated.items():
        raise InputError(f"{collection} {refusal}")
    seated = {(label, seat.game_label) for seat, labels in candidates.items() for label in labels}
    left_out += [LeftOut(*key, reason) for key, reason in absent.items() if key not in seated]
    by_role = any(entry.role is not None for entry in entries)
    people = {entry.player.label for entry in entries if entry.player.interactive}
    return [
        _schedule(game, its_seats, [candidates[seat] for seat in its_seats], by_role, people, settings, edges)
        for game, its_seats in zip(games, seats, strict=True)
    ]


def _misfit(player: Strategy, seat: Seat) -> str | None:
    try:
        return why_unfit(player, seat) or None
    except InputError as error:
        return str(error).rstrip(".")


def _schedule(
    game: Game,
    seats: tuple[Seat, ...],
    candidates: list[set[str]],
    by_role: bool,
    people: set[str],
    settings: MatchSettings,
    edges: Any,
) -> Schedule:
    for seat, labels_here in zip(seats, candidates, strict=True):
        if not labels_here:
            raise InputError(f"No player fits the {seat.role} of {game.label}; enter one for that role.")
    labels = tuple(sorted(set().union(*candidates)))
    index = {label: place for place, label in enumerate(labels)}
    alike = len({seat.feedback for seat in seats}) == 1 and all(here == candidates[0] for here in candidates)
    pooled = game.symmetric and alike and not by_role
    if edges is None:
        seating = pairings([sorted(map(index.__getitem__, here)) for here in candidates], pooled)
    else:
        seating = _along(edges, index, candidates, pooled)
    for person in people & index.keys() if len(labels) > 1 else ():  # nobody wants to play against themselves
        alone = (seating == index[person]).sum(axis=1) <= 1
        seating = seating[alone] if alone.any() else seating
    schedule = Schedule(game, seats, settings, labels, seating, pooled, SamplePoints.of(game, settings, len(seating)))
    schedule.check_size()
    return schedule


def _along(edges: Any, index: dict[str, int], candidates: list[set[str]], pooled: bool) -> Ints:
    """The matches along a graph's edges, in each order that fits."""
    if len(candidates) != 2:
        raise InputError(f"edges pair two players, but this game has {len(candidates)} seats.")
    if not isinstance(getattr(edges, "edges", edges), Iterable):
        raise InputError(f"edges is a list of pairs of players' labels, not {edges!r:.60}.")
    matches = set()
    for edge in getattr(edges, "edges", edges):
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise InputError(f"An edge is a pair of players' labels, not {edge!r:.60}.")
        for label in edge:
            if label not in index:
                raise unknown("player in edges", str(label), index)
        for one, other in [sorted(edge)] if pooled else itertools.permutations(edge):
            if one in candidates[0] and other in candidates[1]:
                matches.add((index[one], index[other]))
    rivalries = [match for match in matches if not pooled or match[0] != match[1]]
    met = {player for match in rivalries or matches for player in match}
    for label in index:
        if index[label] not in met:
            raise InputError(f"No edge gives {label} an opponent; add one, or drop the player.")
    return np.array(sorted(matches), np.int64)
