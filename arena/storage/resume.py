"""Decides which stored blocks still stand for the games and players as they are now."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.strategy import Strategy
from arena.errors import note
from arena.parallel.dispatcher import Dispatcher
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import Tally
from arena.storage import recheck
from arena.storage.database import Keys, Store
from arena.storage.digests import content_digest, is_users

MAX_NAMED = 5


class Resumption:
    """Blocks are stored under keys. A user's game or player gets a new key once it is seen to play otherwise."""

    def __init__(self, store: Store, schedules: Sequence[Schedule], players: Mapping[str, Strategy]) -> None:
        self._store = store
        self._schedules = schedules
        self._players = players
        subjects: list[Game | Strategy] = [*(schedule.game for schedule in schedules), *players.values()]
        self._identities = {id(subject): content_digest(subject) for subject in subjects}
        store.claim(schedules)
        if changed := store.forget_if_files_changed():
            note(f"{_named(changed)} changed, so the matches of all that is not built in are played anew.")

    @property
    def identities(self) -> list[str]:
        """Of all games and players."""
        return sorted(set(self._identities.values()))

    def keys(self, schedule: Schedule) -> Keys:
        """The keys of a schedule's game and players."""
        subjects: list[Game | Strategy] = [schedule.game, *(self._players[label] for label in schedule.labels)]
        identities = [self._identities[id(subject)] for subject in subjects]
        own_keys = self._store.keys_of([key for key, its in zip(identities, subjects, strict=True) if is_users(its)])
        game, *players = (own_keys.get(key, key) for key in identities)
        return Keys(game, players)

    def tallies(self, dispatcher: Dispatcher) -> list[Tally]:
        """A tally for each schedule, with the stored blocks that can be trusted."""
        tallies = list(map(self._stored, self._schedules))
        changed = [subject for tally in tallies for subject in self._changed(tally, dispatcher)]
        if changed:
            self._store.forget([self._identities[id(subject)] for subject in changed])
            labels = list(dict.fromkeys(subject.label for subject in changed))
            note(f"Stored matches of {_named(labels)} go otherwise now, so all their matches are played anew.")
            tallies = list(map(self._stored, self._schedules))
        for tally in tallies:
            if done := int(tally.done.sum()):
                game = tally.schedule.game.label
                note(f"{done:,} of {len(tally.sheets.records):,} repetitions of {game} are stored.")
        return tallies

    def _stored(self, schedule: Schedule) -> Tally:
        tally = Tally(schedule)
        self._store.fill(self.keys(schedule), tally)
        return tally

    def _changed(self, tally: Tally, dispatcher: Dispatcher) -> list[Game | Strategy]:
        """The user's game and players in the stored matches that go otherwise when they are played again."""
        schedule = tally.schedule
        players = [self._players[label] for label in schedule.labels]
        users = np.array(list(map(is_users, players)))
        people = np.array([player.interactive for player in players])
        is_stored = tally.done.reshape(len(schedule.seating), -1)[:, 0] > 0
        is_doubted = users[schedule.seating].any(axis=1) | is_users(schedule.game)
        doubted: Ints = np.flatnonzero(is_stored & is_doubted & ~people[schedule.seating].any(axis=1))
        if not len(doubted):
            return []
        matches = recheck.sample_matches(schedule, doubted)
        rows = matches * schedule.settings.repetitions
        changed = recheck.changed_matches(
            schedule, matches, tally.sheets.records[rows], tally.sheets.frequencies[rows], self._players, dispatcher
        )
        if not len(changed):
            return []
        seated = [players[player] for player in np.unique(schedule.seating[changed])]
        subjects: list[Game | Strategy] = [schedule.game, *seated]
        return list(filter(is_users, subjects))


def _named(names: Sequence[str]) -> str:
    if len(names) > MAX_NAMED:
        return f"{', '.join(names[:MAX_NAMED])} and {len(names) - MAX_NAMED:,} more"
    return ", ".join(names)
