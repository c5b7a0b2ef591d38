"""A whole tournament, from what the user gave to the finished tallies."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.bots.faults import LeftOut, describe_left_out
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.inputs.players import Entry, resolve_players
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling import seating
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import MatchSettings
from arena.scheduling.tally import GameResult, Tally
from arena.scheduling.tally import Run as Run

if TYPE_CHECKING:
    from arena.storage.database import Store


def entered(games: Sequence[Game], players: Any, left_out: list[LeftOut] | None = None) -> list[Entry]:
    """The entries; for None, whoever fits among the games' usual fields."""
    if players is None:
        if strange := [game for game in games if not isinstance(game.field, list | tuple)]:
            raise InputError(f"The field of {strange[0].label} must list the specs that play in it by default.")
        names = dict.fromkeys(name for game in games for name in game.field)
        return [Entry(entry.player, optional=True, is_asked_for=False) for entry in resolve_players(list(names))]
    if not (found := resolve_players(players, left_out)):
        raise InputError("The list of players is empty; name at least one.")
    return found


def planned(
    games: Sequence[Game], given: Sequence[Entry], settings: MatchSettings, edges: Any, dispatcher: Dispatcher
) -> tuple[list[Schedule], dict[str, Strategy]]:
    """Each game's schedule, and the players by label. All input has been checked when this returns."""
    seating.by_label(given)
    found = seating.discover_bots(given, [seat for game in games for seat in settings.seats(game)], dispatcher)
    try:
        out = {fault.player for fault in dispatcher.faults}
        edges = edges if not out or edges is None else [e for e in getattr(edges, "edges", edges) if not out & set(e)]
        schedules = seating.build_schedules(games, found, settings, edges, dispatcher.left_out)
    except InputError as error:
        raise InputError("\n".join([str(error), *(f"Dropped: {fault}" for fault in dispatcher.faults)])) from None
    for sentence in describe_left_out(dispatcher.left_out):
        dispatcher.tell(sentence)
    return schedules, seating.by_label(found)


def played(
    schedules: Sequence[Schedule],
    players: Mapping[str, Strategy],
    dispatcher: Dispatcher,
    store: "Store | None",
    recipe: Mapping[str, Any],
) -> Run:
    """Play whatever the store lacks."""
    resumption = None
    if store:
        from arena.storage.resume import Resumption

        resumption = Resumption(store, schedules, players)
    tallies = resumption.tallies(dispatcher) if resumption else list(map(Tally, schedules))
    for tally in tallies:
        keep: Callable[[Ints], None] = _keep_nothing
        if store and resumption:
            keep = functools.partial(store.keep, resumption.keys(tally.schedule), dispatcher.files, tally)
        dispatcher.run(tally, [players[label] for label in tally.schedule.labels], keep)
    faults = sorted(dispatcher.faults, key=lambda fault: fault.player)
    for fault in faults:
        dispatcher.tell(f"Dropped {fault}")
    subjects = [*players.values(), *(schedule.game for schedule in schedules)]
    run = Run(
        games=[GameResult.of(tally, {fault.player for fault in faults}) for tally in tallies],
        faults=faults,
        notes=dispatcher.notes,
        players=players,
        options=dispatcher.options,
        recipe=recipe,
        left_out=dispatcher.left_out,
        specs={
            subject.label: repr(subject)
            for subject in subjects
            if subject.name is None and repr(subject) != subject.label
        },
        identities=resumption.identities if resumption else (),
    )
    if store and resumption:
        store.finish([(schedule, resumption.keys(schedule)) for schedule in schedules], run)
    return run


def _keep_nothing(blocks: Ints) -> None:
    """A run without a folder stores no blocks."""
