"""A whole tournament, from the entries to the finished run."""

import contextlib
import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

from arena.bots.seeding import globals_restored
from arena.bots.sources import PlayerSource
from arena.core.game import Game
from arena.core.numerics import Floats
from arena.errors import InputError
from arena.inputs.players import Entry
from arena.notes import Note, describe_left_out
from arena.parallel import replay, trained
from arena.parallel.discovery import discover_players
from arena.parallel.dispatcher import Dispatcher
from arena.parallel.pool import WorkerPool
from arena.parallel.queue import Keep
from arena.parallel.run_log import RunLog
from arena.parallel.survey import Surveyor
from arena.scheduling import seating
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult, Tally
from arena.storage.experiment import Experiment
from arena.storage.run import Run

if TYPE_CHECKING:
    from arena.storage.database import Store

Players = Mapping[str, PlayerSource]  # by label


class Session:
    """Plans and plays schedules with one pool of workers and one log. The workers end with its `with` block."""

    def __init__(self, options: ExecutionOptions, silent: bool = False, watches_files: bool = False) -> None:
        self.options = options
        self.log = RunLog(options.on_fault, silent)
        self._pool = WorkerPool(options, watches_files)
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self._pool)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def discover(self, games: Sequence[Game], entries: Sequence[Entry], settings: MatchSettings) -> list[Entry]:
        """The entries with each file replaced by the players that it holds."""
        seating.by_label(entries)
        seats = [seat for game in games for seat in settings.seats(game)]
        return discover_players(entries, seats, self._pool, self.log)

    def plan(
        self,
        games: Sequence[Game],
        entries: Sequence[Entry],
        settings: MatchSettings,
        edges: seating.Edges | None = None,
    ) -> tuple[list[Schedule], dict[str, PlayerSource]]:
        """Each game's schedule, and the players by label. All input has been checked when this returns."""
        entries = self.discover(games, entries, settings)
        if edges is not None:
            edges = [edge for edge in edges if self.log.dropped.isdisjoint(edge)]
        try:
            schedules, left_out = seating.build_schedules(games, entries, settings, edges)
        except InputError as error:
            raise InputError("\n".join([str(error), *(f"Dropped: {fault}" for fault in self.log.faults)])) from None
        self.log.left_out += left_out
        for sentence in describe_left_out(self.log.left_out):
            self.log.tell(Note("left out", sentence))
        players = seating.by_label(entries)
        with globals_restored():
            return Surveyor(players, self._pool, self.log).plan(schedules), players

    def fill(self, tally: Tally, players: Players, keep: Keep | None = None) -> None:
        """Play what a tally lacks."""
        with globals_restored():
            Dispatcher(tally, players, self._pool, self.log, keep).run()

    def fill_on_trial(self, tally: Tally, players: Players) -> None:
        """Play what a tally lacks, and hold no fault against the players."""
        faults = list(self.log.faults)
        self.fill(tally, players)
        self.log.faults = faults

    def play(self, schedule: Schedule, players: Players) -> GameResult:
        """The result of one schedule, without the matches of whoever is disqualified."""
        tally = Tally(schedule)
        self.fill(tally, players)
        return tally.result(self.log.dropped)

    def replay(self, schedule: Schedule, players: Players, repetition: int, rounds: range) -> Floats | None:
        """The transcript of some rounds of a schedule's one match."""
        with globals_restored():
            return replay.replay_moves(schedule, players, repetition, rounds, self._pool, self.log)

    def train(self, schedule: Schedule, players: Players, wanted: trained.Wanted) -> trained.Ending:
        """A player of a schedule's one match, as it ends a repetition."""
        with globals_restored():
            return trained.train(schedule, players, wanted, self._pool, self.log)

    def run(self, schedules: Sequence[Schedule], players: Players, experiment: Experiment) -> Run:
        """Play a tournament."""
        tallies = [Tally(schedule) for schedule in schedules]
        for tally in tallies:
            self.fill(tally, players)
        return self._conclude(tallies, players, experiment)

    def resume(self, schedules: Sequence[Schedule], players: Players, experiment: Experiment, store: "Store") -> Run:
        """Play what a store lacks of a tournament, and store it."""
        from arena.storage.resume import Resumption

        resumption = Resumption(store, schedules, players)
        tallies = resumption.trusted_tallies(self.fill_on_trial)
        keys = [resumption.keys(schedule) for schedule in schedules]
        for tally, its_keys in zip(tallies, keys, strict=True):
            self.fill(tally, players, keep=functools.partial(store.keep, its_keys, self.log.files, tally))
        run = dataclasses.replace(self._conclude(tallies, players, experiment), digests=resumption.digests)
        store.finish(schedules, keys, run)
        return run

    def _conclude(self, tallies: Sequence[Tally], players: Players, experiment: Experiment) -> Run:
        faults = sorted(self.log.faults, key=lambda fault: fault.player)
        for fault in faults:
            self.log.tell(Note("dropped", f"Dropped {fault}"))
        games = [tally.schedule.game for tally in tallies]
        specs = {label: player.spec for label, player in players.items() if not player.has_name}
        specs |= {game.label: repr(game) for game in games if game.name is None}
        return Run(
            games=[tally.result(self.log.dropped) for tally in tallies],
            experiment=experiment,
            options=self.options,
            faults=faults,
            left_out=self.log.left_out,
            specs={label: spec for label, spec in specs.items() if spec and spec != label},
            notes=self.log.notes,
            players=players,
        )
