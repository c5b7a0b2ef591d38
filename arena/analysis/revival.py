"""The game and the players of a run, for the analyses that need new play."""

import dataclasses
from collections.abc import Collection

import numpy as np

from arena.errors import InputError
from arena.inputs.games import resolve_games
from arena.inputs.players import resolve_field
from arena.scheduling import seating
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult
from arena.session import Players, Session
from arena.storage import recheck
from arena.storage.digests import Subject, content_digest, is_users
from arena.storage.run import Run

_CURE = "give the run's command again first"


def revive(run: Run, result: GameResult, labels: Collection[str], session: Session) -> tuple[Schedule, Players]:
    """The result's schedule with a game that can be played, and those players. A loaded run makes them anew."""
    schedule, players = (result.schedule, run.players) if run.players else _remake(run, result, labels, session)
    for label in labels:
        if players[label].interactive:
            raise InputError(
                f"This needs new play, but {label} is a person, whose moves cannot be played again. "
                "With keep_moves, a run keeps them for its replays."
            )
    return schedule.without_extras(), players


def _remake(run: Run, result: GameResult, labels: Collection[str], session: Session) -> tuple[Schedule, Players]:
    experiment = run.experiment
    if experiment.objects:
        raise InputError(
            f"This needs the code of {', '.join(experiment.objects)}, which a stored run does not hold. "
            "Call arena.tournament again with the same out=; it plays nothing anew."
        )
    settings = result.schedule.settings
    games = {game.label: game for game in resolve_games(experiment.games)}
    entries = resolve_field(list(games.values()), experiment.entries)
    found = seating.by_label(session.discover(list(games.values()), entries, settings))
    session.log.faults.clear()  # of files that were dropped from the run as well
    game_label = result.schedule.game.label
    subjects: dict[str, Subject | None] = {label: found.get(label) for label in labels}
    subjects[game_label] = games.get(game_label)
    for label, subject in subjects.items():
        if subject is None or (run.digests and content_digest(subject) not in run.digests):
            raise InputError(f"{label} has changed since this run was stored; {_CURE}.")
    game = games[game_label]
    schedule = dataclasses.replace(result.schedule, game=game, seats=settings.seats(game))
    players = {label: found[label] for label in labels}
    if not run.digests or is_users(game) or any(map(is_users, players.values())):
        _check_play(dataclasses.replace(result, schedule=schedule), players, session, is_own=bool(run.digests))
    return schedule, players


def _check_play(stored: GameResult, players: Players, session: Session, is_own: bool) -> None:
    """Make sure that some of these players' matches still go as they did. `is_own` if this same arena stored them."""
    schedule = stored.schedule
    is_absent = [label not in players or players[label].interactive for label in schedule.labels]
    matches = np.flatnonzero(~schedule.involving(is_absent))
    if not len(matches):
        return
    changed = recheck.find_changed(stored, matches, 1, players, session.fill_on_trial)
    if len(changed):
        match = " against ".join(schedule.labels[player] for player in schedule.seating[changed[0]])
        storer = "was stored" if is_own else "another version of the arena stored it"
        raise InputError(f"Played again, {match} went otherwise than {storer}; {_CURE}.")
