"""A player outside any match, which can be put into a state and asked what may follow."""

import collections
import contextlib
import copy
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from arena.attacks.listing.branches import Branches, CannotList, StateTooSmall
from arena.attacks.listing.draws import BranchingGenerator, BranchingModules
from arena.attacks.listing.snapshots import Snapshots
from arena.attacks.listing.summaries import Questions, SummaryBot
from arena.attacks.problem import Problem
from arena.bots.checked import as_action
from arena.bots.reach import Reach
from arena.bots.slots import GeneratorState
from arena.bots.sources import PlayerSource
from arena.core.ledger import Ledger
from arena.core.numerics import Floats
from arena.core.turn import KeptTurn, Turn
from arena.engine.seat_state import StartedPlayer
from arena.specs.registry import is_built_in

State = tuple[bytes, int]  # the player's, and the round if it reads that


@dataclass(eq=False)
class Readings:
    """What a player has so far been seen to read, beyond its own attributes and the moves of the last round."""

    branches: Branches
    reads_round: bool = False

    @functools.cached_property
    def questions(self) -> tuple[Questions, Questions]:
        """Those of a function, about its own history and its opponent's."""
        return Questions(self.branches), Questions(self.branches)


class _TimelessTurn(KeptTurn):
    """The turn of a player that has not yet read the round."""

    readings: Readings

    @property
    def round(self) -> NoReturn:  # type: ignore[override]
        self.readings.reads_round = True
        self.readings.branches.abort(StateTooSmall())


class Specimen:
    """The victim of a matrix game. `charge` is told the size of each state that is saved, and may raise."""

    def __init__(
        self, problem: Problem, readings: Readings, charge: Callable[[int], None], undo: contextlib.ExitStack
    ) -> None:
        self._seat = problem.victim_seat
        self._readings = readings
        self._branches = readings.branches
        self._charge = charge
        self._game = copy.deepcopy(problem.game)
        self._ledgers = [Ledger(seat, 1) for seat in problem.seats]
        self._game.start(self._ledgers)
        self._turns: dict[tuple[int, int], Turn] = {}
        self._start(problem.victim, undo)

    def _start(self, source: PlayerSource, undo: contextlib.ExitStack) -> None:
        modules = BranchingModules(self._branches)
        undo.callback(modules.end)
        code: list[object]
        if source.is_function:
            code = [source.make_function(modules)]
            template: Any = SummaryBot(code[0], self._readings.questions)
        else:
            template = source.instantiate(modules)
            code = [type(template)]
        reach = Reach(source.shared_code() or code)
        if reach.cached_functions or reach.running_generators:
            raise CannotList("the player keeps a state in a cache or a generator")
        slots = {key: slot for key, slot in reach.slots.items() if not isinstance(slot, GeneratorState)}
        for slot in [*slots.values(), *reach.random_sources.values()]:
            undo.callback(slot.restore)
        for slot in reach.random_sources.values():
            slot.write(modules.substitute(slot.first))
        rng: Any = BranchingGenerator(self._branches)
        self._started = StartedPlayer(template, self._seat, rng, np.zeros(1, np.int64))
        self._branches.check()
        player = self._started.player
        functions = [value for value in [*source.shared_code(), *code] if isinstance(value, FunctionType)]
        constants = [rng, modules.generator, *functions]
        if isinstance(player, SummaryBot):
            constants += [player.reader, *self._readings.questions]
        elif any(is_built_in(type(member)) and not member.compiled for member in self._started.members):
            raise CannotList("the player holds a player whose state is out of sight")
        self._snapshots = Snapshots(self._started.members, slots, constants)

    def _save(self) -> bytes:
        memory = self._snapshots.save()
        self._charge(len(memory))
        return memory

    def _explore(self, memory: bytes, step: Callable[[], Any]) -> Iterator[tuple[float, tuple[Any, bytes]]]:
        def run() -> tuple[Any, bytes]:
            self._snapshots.restore(memory)
            return step(), self._save()

        return self._branches.explore(run)

    def begin(self) -> list[tuple[float, State]]:
        """The states in which it may begin a match, with their chances."""
        return [(chance, (memory, 0)) for chance, (_, memory) in self._explore(self._save(), self._started.begin)]

    def act(self, state: State) -> dict[State, Floats]:
        """For each state in which it may be after choosing: the chance of that together with each action."""
        chances: dict[State, Floats] = collections.defaultdict(lambda: np.zeros(self._seat.n_actions))
        for chance, (move, memory) in self._explore(state[0], self._started.player.act):
            chances[memory, state[1]][as_action(move, self._seat)] += chance
        return chances

    def observe(self, state: State, action: int, other: int) -> list[tuple[float, State]]:
        """The states that may follow a round with these moves, with their chances."""
        memory, clock = state
        turn = self._make_turn(action, other, clock)
        outcomes = self._explore(memory, lambda: self._started.player.observe(turn))
        return [(chance, (after, clock + self._readings.reads_round)) for chance, (_, after) in outcomes]

    def _make_turn(self, action: int, other: int, clock: int) -> Turn:
        if (action, other) not in self._turns:
            own = self._ledgers[self._seat.index]
            self._ledgers[1 - self._seat.index].action = other
            own.action = action
            own.turn.action = action
            own.turn.payoff = 0.0
            self._game.play(self._ledgers)
            self._turns[action, other] = self._keep_turn(own.turn)
        turn = self._turns[action, other]
        if self._readings.reads_round:
            turn = copy.copy(turn)
            turn.round = clock
        return turn

    def _keep_turn(self, original: Turn) -> Turn:
        turn = copy.copy(original)
        if not self._readings.reads_round:
            del turn.round
            turn.__class__ = _TimelessTurn
            vars(turn)["readings"] = self._readings
            self._snapshots.keep(turn)
        return turn
