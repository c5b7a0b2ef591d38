"""Strategies that hold others, and how a strategy is checked against a seat and started."""

import copy
import difflib
from collections import deque
from types import FunctionType

import numpy as np

from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Held, Strategy
from arena.core.subsets import Subsets
from arena.specs.registry import is_built_in

_HOLDERS = (Strategy, list, tuple, dict)
_CONTAINERS = (list, dict, set, deque)
OPTIONAL_METHODS = ("start", "begin", "observe", "report")


class SharedState:
    """What a player shares with the strategies that it holds. Each of the `members` comes after those that it holds."""

    def __init__(self, rng: np.random.Generator, context: Ints) -> None:
        self.rng = rng
        self.context = context
        self.members: list[Strategy] = []

    def start_copy(self, template: Held, seat: Seat) -> Held:
        """A copy of a strategy, ready to play in a seat. The template itself is never played."""
        strategy = _copy_apart(template)
        for member in reversed(walk(strategy)):
            holds_chances = defines(member, "probabilities") and not is_built_in(type(member))
            subsets = Subsets(seat.n_sites, seat.n_picks, holds_chances)
            vars(member).update(rng=self.rng, _context=self.context, _subsets=subsets, _shared=self)
            member.start(seat)
            self.members.append(member)
        return strategy


def defines(strategy: Strategy, method: str) -> bool:
    """Whether a strategy has its own version of a method."""
    return getattr(type(strategy), method) is not getattr(Strategy, method)


def takes_only_self(member: object) -> bool:
    """Whether a member of a class is a method that can be called without arguments."""
    return isinstance(member, FunctionType) and member.__code__.co_argcount - len(member.__defaults__ or ()) == 1


def children(strategy: Strategy) -> list[Strategy]:
    """The strategies among a strategy's parameters."""
    return [
        child for value in vars(strategy).values() if isinstance(value, _HOLDERS) for child in _strategies_in(value)
    ]


def walk(strategy: Strategy) -> list[Strategy]:
    """A strategy with its children, and theirs."""
    return [strategy, *(member for child in children(strategy) for member in walk(child))]


def _strategies_in(value: object) -> list[Strategy]:
    if isinstance(value, Strategy):
        return [value]
    if not isinstance(value, list | tuple | dict) or not value:
        return []
    items = value.values() if isinstance(value, dict) else value
    return list(items) if isinstance(next(iter(items)), Strategy) else []


def why_unfit(strategy: Strategy, seat: Seat) -> str | None:
    """Why a strategy, or one that it holds, cannot play in a seat; None if it can."""
    if not defines(strategy, "pick"):
        if not defines(strategy, "act"):
            return "it has no act method"
        if not seat.enumerable:
            return f"it takes each subset as one action, and {seat.n_picks} of {seat.n_sites} sites give too many"
    if reason := _find_misspelt_method(type(strategy)):
        return reason
    for child in children(strategy):
        if reason := why_unfit(child, seat):
            return f"it holds {child.label}, and {reason}"
    return strategy.fits(seat)


def _find_misspelt_method(cls: type) -> str | None:
    """A method that nothing calls, and whose name is nearly that of one that the arena would."""
    methods = {name: method for name, method in vars(cls).items() if isinstance(method, FunctionType)}
    called = {name for method in methods.values() for name in method.__code__.co_names}
    uncalled = [name for name in methods if name not in called and name[0] != "_" and not hasattr(Strategy, name)]
    for wanted in OPTIONAL_METHODS:
        if uncalled and getattr(cls, wanted) is getattr(Strategy, wanted):
            for name in difflib.get_close_matches(wanted, uncalled, n=1, cutoff=0.8):
                if abs(len(name) - len(wanted)) < 2:
                    return f"nothing calls its method {name}, which should perhaps be {wanted}"
    return None


def _copy_apart(template: Held) -> Held:
    """A deep copy in which a strategy that was given twice has become two."""
    strategy = copy.deepcopy(template)
    for name in _changeable_constants(type(template)) - vars(template).keys():  # or all repetitions would share them
        setattr(strategy, name, copy.deepcopy(getattr(template, name)))
    for name, value in vars(template).items():
        if not isinstance(value, _HOLDERS):
            continue
        copies = [_copy_apart(child) for child in _strategies_in(value)]
        if isinstance(value, Strategy):
            setattr(strategy, name, copies[0])
        elif copies:
            setattr(strategy, name, dict(zip(value, copies, strict=True)) if isinstance(value, dict) else copies)
    return strategy


def _changeable_constants(cls: type) -> set[str]:
    """The attributes in the body of a class that play could change. The arena's own classes have none."""
    names = set()
    for base in cls.__mro__[:-1]:
        if is_built_in(base):
            continue
        names |= {name for name, value in vars(base).items() if name[:2] != "__" and _is_changeable(value)}
    return names - {"_parameters"}


def _is_changeable(value: object) -> bool:
    return isinstance(value, _CONTAINERS) or (isinstance(value, np.ndarray) and value.flags.writeable)
