"""Plays a tracker against a copy of its victim, and adds up the payoffs that it can expect in each round.

Those vary far less than real payoffs, and a new table costs no new player, so many more tables can be tried. What a
rehearsal finds is then played in real matches. This is ordinary Python, and also the source of the machine code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.model import slips
from arena.attacks.problem import Problem
from arena.attacks.tracking import Phased
from arena.compiler import cache
from arena.compiler.instance import CompiledObject
from arena.compiler.layout import MemoryImage
from arena.compiler.rng import KeyedGenerator
from arena.compiler.types import CannotCompile, in_place
from arena.core.numerics import draw, read_only
from arena.core.strategy import Strategy
from arena.engine.loop import Factory
from arena.engine.python_runner import Maker
from arena.engine.seat_state import StartedPlayer

ALIKE = 3  # repetitions with one score, after which the rest are skipped


class _Streams:
    def __init__(self) -> None:
        self.victim = KeyedGenerator()
        self.copy = KeyedGenerator()
        self.noise = KeyedGenerator()


class _Cast:
    """The victim and the tracker's copy of it, each the mirror of a started tracker."""

    def __init__(self, tracker: Strategy, problem: Problem, streams: _Streams) -> None:
        context = np.zeros(1, np.int64)
        read_only(context)
        first: Any = StartedPlayer(tracker, problem.attacker_seat, streams.victim, context)
        second: Any = StartedPlayer(tracker, problem.attacker_seat, streams.copy, context)
        self.members = first.members[:-1] + second.members[:-1]
        self.victim = first.player.mirror
        self.copy = second.player.mirror


class _Stage:
    """`scores` gets the mean objective of each repetition `played`. `key` and `phases` may be changed between runs."""

    _entry_points = ("run",)

    def __init__(self, problem: Problem, tracker: Any, casts: Factory[_Cast], streams: _Streams, repetitions: int):
        self.casts = casts
        self.streams = streams
        self.phases = tracker.phases
        self.phases.tables = in_place(self.phases.tables)
        self.phases.ends = in_place(self.phases.ends)
        self.sight = tracker.sight
        self.key = in_place(np.zeros(1, np.int64))
        self.played = in_place(np.zeros(1, np.int64))
        self.scores = in_place(np.zeros(repetitions))
        self.horizon = problem.horizon
        self.discount = 1.0 if problem.settings.length == "fixed" else 1 - 1 / problem.settings.rounds
        self.is_noisy = problem.settings.noise > 0
        self.own_slips = slips(problem.attacker_seat)
        self.victim_slips = slips(problem.victim_seat)
        self.objective = self.own_slips @ problem.objective(problem.payoffs) @ self.victim_slips.T

    def run(self) -> None:
        has_varied = False
        for repetition in range(len(self.scores)):
            if repetition == ALIKE and not has_varied:
                return
            self.streams.victim.restart(self.key[0], 0, repetition)
            self.streams.copy.restart(self.key[0], 1, repetition)
            self.streams.noise.restart(self.key[0], 2, repetition)
            cast = self.casts.take()
            for member in cast.members:
                member.begin()
            self.scores[repetition] = self._play(cast)
            self.played[0] = repetition + 1
            has_varied = has_varied or self.scores[repetition] != self.scores[0]

    def _play(self, cast: _Cast) -> float:
        total = 0.0
        weights = 0.0
        weight = 1.0
        for played in range(self.horizon):
            move = cast.victim.move()
            cast.copy.move()
            reply = self.phases.reply(played, cast.copy.chances)
            for action in range(len(cast.victim.chances)):
                total += weight * cast.victim.chances[action] * self.objective[reply, action]
            weights += weight
            weight *= self.discount
            if self.is_noisy:
                move = draw(self.victim_slips[move], self.streams.noise)
                reply = draw(self.own_slips[reply], self.streams.noise)
            cast.victim.show(move, reply)
            seen = move if self.sight.sees_action else self.sight.infer(reply, self.sight.payoffs[reply, move])
            cast.copy.show(seen, reply)
        return total / weights


class Rehearsal:
    """Scores tables for a `tracker`, which must have as many. Raises `CannotCompile` if machine code cannot."""

    def __init__(self, problem: Problem, tracker: Strategy, budget: Budget, repetitions: int) -> None:
        self._budget = budget
        streams = _Streams()
        started = StartedPlayer(tracker, problem.attacker_seat, streams.copy, np.zeros(1, np.int64)).player
        self._run: Callable[[], object]
        if tracker.compiled:
            self._shared = MemoryImage(streams)
            self._cast = CompiledObject(_Cast(tracker, problem, streams), self._shared)
            casts: Any = self._cast.link()
            self._stage = _Stage(problem, started, casts, streams, repetitions)
            self._image = MemoryImage(self._stage, self._shared)
            self._run = self._run_compiled
        else:
            self._stage = _Stage(
                problem, started, Maker(lambda: _Cast(tracker, problem, streams)), streams, repetitions
            )
            self._run = self._stage.run

    def _run_compiled(self) -> None:
        if not cache.run(self._image):
            raise CannotCompile("its machine code raises")

    def change_luck(self, rng: np.random.Generator) -> None:
        """Play with other draws from now on."""
        self._stage.key[0] = int(rng.integers(2**62))

    def score(self, phased: Phased) -> float:
        """The mean objective of a tracker with these tables and ends."""
        np.asarray(self._stage.phases.tables)[:] = phased.tables
        np.asarray(self._stage.phases.ends)[:] = phased.ends
        self._run()
        played = self._stage.played[0]
        self._budget.spend(played * self._stage.horizon)
        return float(sum(self._stage.scores[:played]) / played)
