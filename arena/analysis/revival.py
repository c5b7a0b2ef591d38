"""The game and the players of a run, for the analyses that need new play."""

import dataclasses
from collections.abc import Collection, Mapping

import numpy as np

from arena import session
from arena.core.game import Game
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.inputs.games import resolve_games
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling import seating
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult
from arena.session import Run
from arena.storage import recheck
from arena.storage.digests import content_digest, is_users
from arena.storage.experiment import players_of


def revived(
    played: Run, schedule: Schedule, labels: Collection[str], dispatcher: Dispatcher
) -> tuple[Schedule, dict[str, Strategy]]:
    """The schedule with a game that can be played, and those players. A loaded run makes them from its recipe."""
    players = dict(played.players)
    if not players:
        schedule, players = _remade(played, schedule, labels, dispatcher)
    for label in labels:
        if players[label].interactive:
            raise InputError(f"This needs new play, but {label} is a person, whose moves cannot be played again.")
    return schedule, players


def _remade(
    played: Run, schedule: Schedule, labels: Collection[str], dispatcher: Dispatcher
) -> tuple[Schedule, dict[str, Strategy]]:
    if objects := played.recipe.get("objects"):
        raise InputError(
            f"This needs the code of {', '.join(objects)}, which a stored run does not hold. "
            "Call arena.tournament again with the same out=; it plays nothing anew."
        )
    all_games = resolve_games(played.recipe["games"])
    game = next((game for game in all_games if game.label == schedule.game.label), None)
    seats = [seat for game in all_games for seat in schedule.settings.seats(game)]
    given = session.entered(all_games, players_of(played.recipe))
    players = seating.by_label(seating.discover_bots(given, seats, dispatcher))
    found = {label: players.get(label) for label in labels} | {schedule.game.label: game}
    for label, subject in found.items():
        if subject is None or (played.identities and content_digest(subject) not in played.identities):
            raise InputError(f"{label} has changed since this run was stored; give the run's command again first.")
    assert game
    dispatcher.faults.clear()  # of files that were dropped from the run as well
    [stored] = [its for its in played.games if its.schedule.game.label == game.label]
    if not played.identities or any(is_users(subject) for subject in found.values() if subject):
        _check_play(stored, game, {label: players[label] for label in labels}, dispatcher)
    return dataclasses.replace(schedule, game=game, seats=schedule.settings.seats(game)), players


def _check_play(stored: GameResult, game: Game, players: Mapping[str, Strategy], dispatcher: Dispatcher) -> None:
    """Make sure that some of these players' matches still go as they did."""
    schedule = dataclasses.replace(stored.schedule, game=game, seats=stored.schedule.settings.seats(game))
    takes_part = np.array([label in players and not players[label].interactive for label in schedule.labels])
    matches = recheck.sample_matches(schedule, np.flatnonzero(takes_part[schedule.seating].all(axis=1)))
    if not len(matches):
        return
    changed = recheck.changed_matches(
        schedule, matches, stored.records[matches, 0], stored.frequencies[matches, 0], players, dispatcher
    )
    if len(changed):
        match = " against ".join(schedule.labels[player] for player in schedule.seating[changed[0]])
        raise InputError(f"Played again, {match} went otherwise than was stored; give the run's command again first.")
