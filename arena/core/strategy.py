"""The class that a strategy's author extends."""

import copy
import difflib
from collections import deque
from dataclasses import dataclass
from types import FunctionType
from typing import TYPE_CHECKING, ClassVar, TypeVar

import numpy as np

from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.subsets import Subsets
from arena.core.turn import Turn
from arena.specs.parameters import Parametrized
from arena.specs.registry import is_built_in

Held = TypeVar("Held", bound="Strategy")


@dataclass
class SharedState:
    """What a player shares with the strategies that it holds."""

    rng: np.random.Generator
    cue: Ints
    members: list["Strategy"]  # each after those that it holds


class Strategy(Parametrized):
    """One player's way to play. Annotated fields are its parameters; only `act`, or `pick`, is required.

    A parameter that is a strategy, or a list of them, is started and begun by the arena before its holder.
    """

    _kind = "strategy"
    _reserved = ("rng", "context", "isolated", "interactive")
    _entry_points = ("begin", "act", "pick", "observe", "report")
    isolated: ClassVar[bool] = False  # whether it must play in a process that can be killed
    interactive: ClassVar[bool] = False  # whether it talks to a person, and so must play in this process

    if TYPE_CHECKING:
        rng: ClassVar[np.random.Generator]
        _cue: ClassVar[Ints]
        _subsets: ClassVar[Subsets]
        _household: ClassVar[SharedState]

    def fits(self, seat: Seat) -> str | None:
        """Why this strategy cannot play in that seat, or None if it can."""
        return None

    def start(self, seat: Seat) -> None:
        """Set up the state that every repetition begins from. Any Python will do, but no random draws."""

    def begin(self) -> None:
        """Make this repetition's own draws."""

    def act(self) -> int:
        """Choose an action."""
        return self._subsets.rank(self._subsets.hold(self.pick()))

    def pick(self) -> Ints:
        """Choose `seat.n_picks` distinct sites. A strategy that defines this plays games of sites at any size."""
        return self._subsets.unrank(self.act())

    def observe(self, turn: Turn) -> None:
        """Learn from a round. `turn.action` is not the chosen action where noise or a holder overruled it."""

    def report(self, picks: Ints, hits: Ints) -> None:
        """Lie, by editing `hits`: 1 for each of the seeker's `picks` that found a flag, else 0.

        The arena asks before `observe`, and only while fewer lies have been told than the parameter `budget`.
        """

    @property
    def context(self) -> int:
        """The context of this round, in `act` and in `observe`. It is below `seat.n_contexts`."""
        return int(self._cue[0])

    def hold(self, strategy: Held, seat: Seat) -> Held:
        """In `start`: a started copy of a strategy, for this one to call."""
        return start_copy(strategy, seat, self._household)


def defines(strategy: Strategy, method: str) -> bool:
    """Whether a strategy has its own version of a method."""
    return getattr(type(strategy), method) is not getattr(Strategy, method)


def children(strategy: Strategy) -> list[Strategy]:
    """The strategies among a strategy's parameters."""
    found = []
    for name, value in vars(strategy).items():
        if name == "_bound":
            continue
        if isinstance(value, Strategy):
            found.append(value)
        elif isinstance(value, list | tuple) and value and isinstance(value[0], Strategy):
            found.extend(value)
        elif _is_dict_of_strategies(value):
            found.extend(value.values())
    return found


def _is_dict_of_strategies(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(part, Strategy) for part in value.values())


def walk(strategy: Strategy) -> list[Strategy]:
    """A strategy with its parts, and theirs."""
    return [strategy, *(member for part in children(strategy) for member in walk(part))]


def why_unfit(strategy: Strategy, seat: Seat) -> str | None:
    """Why a strategy, or one of its parts, cannot play in a seat, or None if it can."""
    if not defines(strategy, "pick"):
        if not defines(strategy, "act"):
            return "it has no act method"
        if not seat.enumerable:
            return f"it takes each subset as one action, and {seat.n_picks} of {seat.n_sites} sites give too many"
    if not is_built_in(type(strategy)) and (reason := _find_misspelt_method(type(strategy))):
        return reason
    for part in children(strategy):
        if reason := why_unfit(part, seat):
            return f"it holds {part.label}, and {reason}"
    return strategy.fits(seat)


def start_copy(template: Held, seat: Seat, household: SharedState) -> Held:
    """A copy of a strategy, ready to play in a seat. The template itself is never played."""
    strategy = _copy_apart(template)
    for member in reversed(walk(strategy)):
        subsets = Subsets(seat.n_sites, seat.n_picks)
        vars(member).update(rng=household.rng, _cue=household.cue, _subsets=subsets, _household=household)
        member.start(seat)
        household.members.append(member)
    return strategy


def _containers(cls: type) -> set[str]:
    """The attributes in the body of a user's class that play could change."""
    return (
        set()
        if is_built_in(cls)
        else {
            key
            for base in cls.__mro__
            if base is not object and not is_built_in(base)
            for key, value in vars(base).items()
            if isinstance(value, list | dict | set | deque) or (isinstance(value, np.ndarray) and value.flags.writeable)
            if not key.startswith("__") and key != "_parameters"
        }
    )


def _find_misspelt_method(cls: type) -> str | None:
    """A method that nothing calls, and whose name is nearly that of one that the arena would."""
    methods = {name: found for name, found in vars(cls).items() if isinstance(found, FunctionType)}
    called = {name for method in methods.values() for name in method.__code__.co_names}
    for wanted in ("start", "begin", "observe", "report"):
        if getattr(cls, wanted) is getattr(Strategy, wanted):
            for name in difflib.get_close_matches(wanted, methods.keys() - called - set(dir(Strategy)), 1, 0.8):
                if name[0] != "_" and abs(len(name) - len(wanted)) < 2:
                    return f"nothing calls its method {name}, which should perhaps be {wanted}"
    return None


def _copy_apart(template: Held) -> Held:
    """A deep copy in which a strategy that was given twice has become two."""
    strategy = copy.deepcopy(template)
    for key in _containers(type(template)) - vars(template).keys():  # or all repetitions would share them
        setattr(strategy, key, copy.deepcopy(getattr(template, key)))
    for key, value in vars(template).items():
        if key == "_bound":
            continue
        if isinstance(value, Strategy):
            setattr(strategy, key, _copy_apart(value))
        elif isinstance(value, list | tuple) and value and isinstance(value[0], Strategy):
            setattr(strategy, key, [_copy_apart(part) for part in value])
        elif _is_dict_of_strategies(value):
            setattr(strategy, key, {name: _copy_apart(part) for name, part in value.items()})
    return strategy
