"""Where a player comes from: a strategy, a function or a file. The rest of the arena knows only `PlayerSource`."""

import copy
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from arena.bots import chance
from arena.bots.function import FunctionBot, Play
from arena.bots.reach import Reach
from arena.bots.seeding import PrivateRandom
from arena.compiler.bytecode import OuterNames
from arena.compiler.fingerprint import Fingerprint
from arena.core.composition import answers, defines, gives_probabilities, walk, why_unfit
from arena.core.game import Game
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.notes import LeftOut
from arena.specs.registry import is_built_in

Location = tuple[str | None, int | None]  # a file and a line
_NO_STATE = ("_fixed_seats", "_spec", "_first_values", "_is_snapshot", "_flat_payoffs", "_rewards")


class PlayerSource(ABC):
    """A player as it was entered. A subclass gives `label`, `instantiate` and `digest`, and must survive pickling."""

    label: str  # its name in tables, which the arena may change
    spec: str | None = None  # the text that makes it, or would if its class were registered
    has_name = False  # whether its label is a name of the user's own
    is_built_in = False  # whether it runs only the arena's own code
    asks_for_compiling = False
    gives_policy = False  # whether it has `probabilities`
    can_converge = False  # whether it has `has_converged`
    shows_all_code = False  # whether `code_names` covers all that decides its play
    is_function = False  # of the two histories
    isolated = False  # whether it must play in a process that can be killed
    interactive = False  # whether it is a person
    needs_discovery = False  # whether only running it, in such a process, tells which players it holds

    @abstractmethod
    def instantiate(self, private: PrivateRandom) -> Strategy:
        """The strategy for one seat in one repetition. `private` has generators for code that makes its own."""

    def make_function(self, private: PrivateRandom) -> Play:
        """If it `is_function`: the function for one seat in one repetition."""
        raise NotImplementedError

    @abstractmethod
    def digest(self) -> str:
        """A text that changes whenever the player would play differently."""

    def why_unfit(self, seat: Seat) -> str | None:
        """Why it cannot play in a seat, or None if it can."""
        try:
            return why_unfit(self.instantiate(PrivateRandom.unkeyed()), seat) or None
        except InputError as error:
            return str(error).rstrip(".")

    def note_methods(self, strategy: Strategy) -> None:
        """Take from its strategy which of the optional methods it has."""
        self.gives_policy = gives_probabilities(strategy)
        self.can_converge = answers(type(strategy), "has_converged")

    def shared_code(self) -> Sequence[object]:
        """Its classes and functions that outlive a repetition, with their globals."""
        members = walk(self.instantiate(PrivateRandom.unkeyed()))
        functions = [value for member in members for value in vars(member).values() if callable(value)]
        return [type(self), *map(type, members), *functions]

    @functools.cached_property
    def code_names(self) -> OuterNames:
        """The names that its code uses."""
        return Reach(self.shared_code()).names

    @functools.cached_property
    def is_closed(self) -> bool:
        """Whether it can get chance only from generators that the arena watches."""
        return self.is_built_in or (self.shows_all_code and chance.is_closed(self.code_names))

    @functools.cached_property
    def may_draw_globally(self) -> bool:
        """Whether it may draw from `random` or `np.random`, which must then be seeded."""
        return self.is_built_in or not self.shows_all_code or chance.may_draw_globally(self.code_names)

    def location(self) -> Location:
        """Where it chooses its move."""
        return None, None

    def discover(self, seats: Sequence[Seat]) -> tuple[Sequence["PlayerSource"], Sequence[LeftOut]]:
        """The players that it holds, and what else it holds that does not play."""
        return [self], []

    @property
    def is_trusted(self) -> bool:
        """Whether it is built in and compiled throughout, and so needs no checks, seeding or containment."""
        return self.is_built_in and self.asks_for_compiling

    @property
    def engines_agree(self) -> bool:
        """Whether it is known to play bit for bit alike, whether the loop is compiled or not."""
        return self.is_built_in or not self.asks_for_compiling


class StrategySource(PlayerSource):
    """An instance of `arena.Strategy`, built in or not."""

    shows_all_code = True

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy._snapshot()
        self.label = strategy.label
        self.spec = repr(strategy)
        self.has_name = strategy.name is not None
        members = walk(strategy)
        self.is_built_in = all(is_built_in(type(member)) for member in members)
        self.asks_for_compiling = all(member.compiled for member in members)
        self.isolated = any(member.isolated for member in members)
        self.interactive = strategy.interactive
        self.note_methods(strategy)

    def instantiate(self, private: PrivateRandom) -> Strategy:
        return self.strategy

    def digest(self) -> str:
        return digest_code(self.strategy, walk(self.strategy))

    @functools.cached_property
    def code_names(self) -> OuterNames:
        return names_used_by(walk(self.strategy))

    def location(self) -> Location:
        cls = type(self.strategy)
        return _locate(cls.act if defines(self.strategy, "act") else cls.pick)


class FunctionSource(PlayerSource):
    """A function, or another callable, of the two histories."""

    is_function = True
    shows_all_code = True

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.label = getattr(function, "__name__", type(function).__name__)

    def instantiate(self, private: PrivateRandom) -> Strategy:
        return FunctionBot()

    def make_function(self, private: PrivateRandom) -> Play:
        if isinstance(self.function, FunctionType):
            return self.function
        try:
            return copy.deepcopy(self.function)
        except Exception:  # what cannot be copied is set back after each repetition instead
            return self.function

    def digest(self) -> str:
        return Fingerprint(self.function, users_code=True).digest

    def shared_code(self) -> Sequence[object]:
        return [self.function]

    def location(self) -> Location:
        return _locate(self.function)


def _locate(function: Callable[..., object]) -> Location:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


def names_used_by(subjects: Sequence[Strategy | Game]) -> OuterNames:
    """The names in the code of these objects, and in all that they or their classes hold."""
    classes = [cls for subject in subjects for cls in type(subject).__mro__[:-1] if not is_built_in(cls)]
    holders = [*subjects, *classes]
    held = [value for holder in holders for name, value in vars(holder).items() if not _is_bookkeeping(name)]
    return Reach([*classes, *held]).names


def _is_bookkeeping(name: str) -> bool:
    """Whether an attribute is Python's or the arena's, and not the author's."""
    return name.startswith("__") or name in (*_NO_STATE, "_parameters")


def digest_code(subject: Strategy | Game, members: Sequence[Strategy | Game]) -> str:
    """Covers an object's attributes, its code, and all that the code reads."""
    built_in = {_digest_built_in(type(member)) for member in members if is_built_in(type(member))}
    return Fingerprint(type(subject), users_code=True, state=(_state_of(subject), sorted(built_in))).digest


def _state_of(subject: Strategy | Game) -> dict[str, object]:
    return {name: _without_bookkeeping(value) for name, value in vars(subject).items() if name not in _NO_STATE}


def _without_bookkeeping(value: object) -> object:
    """A held strategy counts by its class and state, and not by how it was made."""
    if isinstance(value, Strategy) and not value._training:
        return type(value), _state_of(value)
    if isinstance(value, functools.partial):
        return value.func, _without_bookkeeping(value.args), value.keywords
    if isinstance(value, list | tuple) and any(isinstance(item, Strategy) for item in value):
        return [_without_bookkeeping(item) for item in value]
    if isinstance(value, dict) and any(isinstance(item, Strategy) for item in value.values()):
        return {key: _without_bookkeeping(item) for key, item in value.items()}
    return value


def _digest_built_in(cls: type) -> str:
    """Covers a built-in class as it is now, in case that a program has patched it."""
    return _digest_class(cls, tuple(id(value) for base in cls.__mro__ for value in vars(base).values()))


@functools.cache
def _digest_class(cls: Any, attributes: tuple[int, ...]) -> str:
    return Fingerprint(cls, ["start", *cls._entry_points]).digest
