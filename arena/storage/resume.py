"""Decides which stored blocks still stand for the games and players as they are now."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.bots.reach import Reach
from arena.bots.sources import PlayerSource
from arena.core.game import Game
from arena.errors import note
from arena.notes import list_names
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import Tally
from arena.storage import recheck
from arena.storage.database import Keys, Store
from arena.storage.digests import Subject, content_digest, is_users

MAX_NAMED = 5


class Resumption:
    """Blocks are stored under keys. A user's game or player gets a new key once it is seen to play otherwise."""

    def __init__(self, store: Store, schedules: Sequence[Schedule], players: Mapping[str, PlayerSource]) -> None:
        self._store = store
        self._schedules = schedules
        self._players = players
        subjects: list[Subject] = [*(schedule.game for schedule in schedules), *players.values()]
        _clear_caches(list(filter(is_users, subjects)))
        self._digests = {id(subject): content_digest(subject) for subject in subjects}
        store.claim(schedules)
        if changed := store.forget_if_files_changed():
            note(
                f"{list_names(changed, MAX_NAMED)} changed, so the matches of all that is not built in are played anew."
            )

    @property
    def digests(self) -> list[str]:
        """Of all games and players."""
        return sorted(set(self._digests.values()))

    def keys(self, schedule: Schedule) -> Keys:
        """The keys of a schedule's game and players. That of a built-in is its digest."""
        subjects: list[Subject] = [schedule.game, *(self._players[label] for label in schedule.labels)]
        users_keys = self._store.keys_of([self._digests[id(subject)] for subject in filter(is_users, subjects)])
        digests = [self._digests[id(subject)] for subject in subjects]
        game, *players = (users_keys.get(digest, digest) for digest in digests)
        return Keys(game, players)

    def trusted_tallies(self, fill: recheck.Fill) -> list[Tally]:
        """A tally for each schedule, with the stored blocks that can be trusted."""
        tallies = list(map(self._read_tally, self._schedules))
        changed = [subject for tally in tallies for subject in self._find_changed(tally, fill)]
        if changed:
            self._store.forget([self._digests[id(subject)] for subject in changed])
            labels = list_names(list(dict.fromkeys(subject.label for subject in changed)), MAX_NAMED)
            note(f"Stored matches of {labels} go otherwise now, so all their matches are played anew.")
            tallies = list(map(self._read_tally, self._schedules))
        for tally in tallies:
            if done := int(tally.done.sum()):
                game = tally.schedule.game.label
                note(f"{done:,} of {len(tally.arrays.records):,} repetitions of {game} are stored.")
        return tallies

    def _read_tally(self, schedule: Schedule) -> Tally:
        tally = Tally(schedule)
        self._store.fill(self.keys(schedule), tally)
        return tally

    def _find_changed(self, tally: Tally, fill: recheck.Fill) -> list[Subject]:
        """The user's game and players in the stored matches that go otherwise when they are played again."""
        schedule = tally.schedule
        if schedule.settings.keep_moves:  # such players may be paid for, and need not be repeatable
            return []
        players = [self._players[label] for label in schedule.labels]
        in_first_block = tally.done.reshape(len(schedule.seating), -1)[:, 0]
        is_doubted = schedule.involving(list(map(is_users, players))) | is_users(schedule.game)
        has_person = schedule.involving([player.interactive for player in players])
        doubted = np.flatnonzero((in_first_block > 0) & is_doubted & ~has_person)
        if not len(doubted):
            return []
        n_stored = int(in_first_block[doubted].min())
        changed = recheck.find_changed(tally.result(), doubted, n_stored, self._players, fill)
        if not len(changed):
            return []
        seated = [players[player] for player in np.unique(schedule.seating[changed])]
        return list(filter(is_users, [schedule.game, *seated]))


def _clear_caches(subjects: Sequence[Subject]) -> None:
    """A cached function may hold what it once read from a file, and would not show that it reads that file."""
    for subject in subjects:
        for function in Reach([type(subject)] if isinstance(subject, Game) else subject.shared_code()).cached_functions:
            function.cache_clear()
