"""Scores one candidate after another against the same opponents, with the same luck."""

import contextlib
import copy
import dataclasses
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from arena.bots.sources import PlayerSource
from arena.compiler import cache
from arena.compiler.layout import MemoryImage
from arena.compiler.types import CannotCompile
from arena.core.numerics import Floats
from arena.engine.metrics import METRICS
from arena.engine.runner import Runner
from arena.errors import InputError, unknown
from arena.inputs.games import resolve_game
from arena.inputs.players import Entry, resolve_players
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import Engine, ExecutionOptions, Length, MatchSettings
from arena.session import Players, Session

CANDIDATE = "candidate"  # the label that keys every candidate's random streams


class Evaluator:
    """Plays candidates in one `role`, by default the first, against each of the `opponents`.

    Every candidate meets the same draws of the game, the noise and the opponents. The other arguments are as in
    `tournament`. Any fault is raised. Worker processes, which files need, end with `close` or a `with` block.
    """

    _is_silent = False  # whether notes are left out

    def __init__(
        self,
        game: Any,
        opponents: Any = (),
        rounds: int = 200,
        repetitions: int = 10,
        *,
        role: str | None = None,
        seed: int = 0,
        noise: float = 0.0,
        length: Length = "fixed",
        feedback: str | Mapping[str, str] | None = None,
        workers: int | None = None,
        engine: Engine = "auto",
        time_limit: float = 5.0,
        match_time_limit: float | None = None,
        memory_limit: float = 2.0,
    ) -> None:
        game = resolve_game(game)._snapshot()
        roles = [seat.role for seat in game.seats]
        seat = 0 if role is None else _find_seat(roles, role)
        role = roles[seat]
        settings = MatchSettings(rounds, repetitions, seed, noise, length, feedback, points=1)
        self._cleanup = contextlib.ExitStack()
        options = ExecutionOptions(
            workers, engine, "raise", time_limit, memory_limit, match_time_limit=match_time_limit
        )
        self._session = self._cleanup.enter_context(Session(options, self._is_silent))
        [self._schedule], self._players = self._session.plan([game], _seat_entries(opponents, roles, role), settings)
        self._roles = roles
        self._seat = self._schedule.seats[seat]
        self._is_closed = False
        self._loop: _KeptLoop | None = None
        self._may_compile = engine != "python" and game.compiled and all(map(_compiles_here, self._players.values()))

    @property
    def opponents(self) -> list[str]:
        """The label of each match's opponent. Several are joined by " & "."""
        others = np.delete(self._schedule.seating, self._seat.index, axis=1)
        return [" & ".join(self._schedule.labels[player] for player in players) for players in others]

    def payoffs(self, candidate: Any) -> Floats:
        """The candidate's mean payoff per round: a row for each of the `opponents`, a column for each repetition."""
        return self.measure(candidate)["payoff"][..., self._seat.index]

    def score(self, candidate: Any, role: str | None = None) -> float:
        """The candidate's total payoff over its total rounds; or that of whoever plays another `role` against it."""
        records = self._play(candidate)[:, :, self._seat.index if role is None else _find_seat(self._roles, role)]
        rounds = records[..., METRICS.index("rounds")]
        return float(np.vdot(records[..., METRICS.index("payoff")], rounds) / rounds.sum())

    def measure(self, candidate: Any) -> dict[str, Floats]:
        """Each measure of `results.matches`, such as "payoff" and "rounds", by opponent, repetition and seat."""
        return dict(zip(METRICS, np.moveaxis(self._play(candidate), -1, 0).copy(), strict=True))

    def _play(self, candidate: Any) -> Floats:
        """The records, by match, repetition, seat and metric."""
        if self._is_closed:
            raise InputError("This evaluator is closed; score inside its with block, or make a new one.")
        source = self._resolve(candidate)
        records = self._play_compiled(source) if self._may_compile and _compiles_here(source) else None
        if records is None:
            records = self._session.play(*self._plan(source)).records
        return records

    def _plan(self, candidate: Any) -> tuple[Schedule, Players]:
        """The candidate's matches and their players."""
        source = copy.copy(self._resolve(candidate))
        source.label = CANDIDATE
        return self._schedule, self._players | {CANDIDATE: source}

    def _resolve(self, candidate: Any) -> PlayerSource:
        entries = resolve_players([candidate])
        if any(entry.player.needs_discovery for entry in entries):
            entries = self._session.discover([self._schedule.game], entries, self._schedule.settings)
        if len(entries) != 1:
            raise InputError(f"A candidate is one player, but {candidate!r:.60} stands for {len(entries)}.")
        source = entries[0].player
        if reason := source.why_unfit(self._seat):
            raise InputError(f"{source.label} cannot play as {self._seat.role}: {reason}.")
        return source

    def _play_compiled(self, source: PlayerSource) -> Floats | None:
        """None where machine code cannot, so that a session plays the matches and tells why."""
        try:
            self._loop = self._loop or _KeptLoop(self._schedule, self._players, self._seat.index)
            return self._loop.play(source)
        except CannotCompile:
            self._may_compile = self._loop is not None
            return None

    def close(self) -> None:
        """End the worker processes."""
        self._is_closed = True
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _find_seat(roles: list[str], role: str) -> int:
    if role not in roles:
        raise unknown("role", str(role), roles)
    return roles.index(role)


def _seat_entries(opponents: Any, roles: list[str], role: str) -> list[Entry]:
    """A player that fits any seat holds the candidate's place."""
    [stand_in] = resolve_players({role: f"uniform(name={CANDIDATE!r})"})
    stand_in.player.is_closed = False  # as a candidate may not be
    entries = [stand_in]
    for entry in resolve_players(opponents):
        if entry.role == role or len(roles) == 1:
            raise InputError(f"{entry.player.label} can be no opponent, as the candidate plays the {role}.")
        others = [entry.role] if entry.role else [other for other in roles if other != role]
        entries += [dataclasses.replace(entry, role=other) for other in others]
    return entries


def _compiles_here(player: PlayerSource) -> bool:
    return player.asks_for_compiling and not player.isolated


class _KeptLoop:
    """One compiled loop over all the matches, into which each candidate is put in turn."""

    def __init__(self, schedule: Schedule, players: Players, seat: int) -> None:
        self._seat = seat
        self._runner = Runner(schedule.make_job(players))
        matches = np.arange(len(schedule.seating))
        repetitions = np.full_like(matches, schedule.settings.repetitions)
        blocks = schedule.make_blocks(matches, np.zeros_like(matches), repetitions)
        arrays = self._runner.job.empty_arrays(blocks)
        self._records = arrays.records.reshape(len(matches), -1, *arrays.records.shape[1:])
        self._image: MemoryImage = self._runner.compiled.prepare(blocks, arrays)
        if self._runner.compiled.called_back:
            raise CannotCompile("an opponent stays in Python")
        self._candidate = self._runner.compiled.player(schedule.labels.index(CANDIDATE), seat)

    def play(self, source: PlayerSource) -> Floats | None:
        """The records, which the next call overwrites; None if machine code raised."""
        candidate = self._runner.compiled.lay_out(source, self._seat)
        self._image.replace(self._candidate.factory, candidate.link())
        self._candidate = candidate
        return self._records if cache.run(self._image) else None
