"""Strategies that hold others, and how a strategy is checked against a seat and started."""

import copy
import dataclasses
import difflib
import functools
from collections import deque
from types import FunctionType

import numpy as np

from arena.core.game import Game
from arena.core.live_state import LiveState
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
        self._start(strategy, seat)
        return strategy

    def _start(self, strategy: Strategy, seat: Seat) -> None:
        given = {"rng": self.rng, "_context": self.context, "_shared": self}
        if strategy._training:
            LiveState.of(strategy).put_into(strategy, given)
            self.members += strategy._training.members
            return
        for child in reversed(children(strategy)):
            self._start(child, seat)
        holds_chances = answers(type(strategy), "probabilities") and not is_built_in(type(strategy))
        vars(strategy).update(given, _subsets=Subsets(seat.n_sites, seat.n_picks, holds_chances))
        strategy.start(seat)
        self.members.append(strategy)


def defines(strategy: Strategy, method: str) -> bool:
    """Whether a strategy has its own version of a method."""
    return getattr(type(strategy), method) is not getattr(Strategy, method)


def answers(cls: type[Strategy | Game], inquiry: str) -> bool:
    """Whether a class has its own version of an optional method, and does not use the name for something else."""
    method = getattr(cls, inquiry)
    if not isinstance(method, FunctionType) or method in (vars(Strategy).get(inquiry), vars(Game).get(inquiry)):
        return False
    return method.__code__.co_argcount - len(method.__defaults__ or ()) == 1


def gives_probabilities(strategy: Strategy) -> bool:
    """Whether it has the method, and no part of it has inherited that from a class which moves by another rule."""
    return answers(type(strategy), "probabilities") and not any(map(_has_outdated_probabilities, walk(strategy)))


def _has_outdated_probabilities(strategy: Strategy) -> bool:
    cls = type(strategy)
    author = next(base for base in cls.__mro__ if "probabilities" in vars(base))
    if author is Strategy or not issubclass(author, Strategy):
        return False
    rules = [rule for rule in (author.act, author.pick) if rule not in (Strategy.act, Strategy.pick)]
    names = {"act", "pick"} if rules else set()
    if is_built_in(author) and not is_built_in(cls):  # whose parts, such as `choose`, the user may have replaced
        names |= {name for rule in rules for name in rule.__code__.co_names}
    heirs = [base for base in cls.__mro__[: cls.__mro__.index(author)] if is_built_in(base) == is_built_in(cls)]
    return any(callable(vars(heir).get(name)) for heir in heirs for name in names)


def children(strategy: Strategy) -> list[Strategy]:
    """The strategies among a strategy's parameters. Those of a trained one are given as they were before."""
    if strategy._training:
        return children(strategy._training.untrained)
    return [
        child for value in vars(strategy).values() if isinstance(value, _HOLDERS) for child in _strategies_in(value)
    ]


def walk(strategy: Strategy) -> list[Strategy]:
    """A strategy with all whose code it runs: its children, those that it keeps for another seat, and theirs."""
    held = [*children(strategy), *_kept_for_another_seat(strategy)]
    return [strategy, *(member for child in held for member in walk(child))]


def _kept_for_another_seat(strategy: Strategy) -> list[Strategy]:
    """A holder keeps those as the arguments of a `functools.partial`, so that they are not started in its own seat."""
    holder = strategy._training.untrained if strategy._training else strategy
    partials = [value for value in vars(holder).values() if isinstance(value, functools.partial)]
    return [argument for partial in partials for argument in partial.args if isinstance(argument, Strategy)]


def _strategies_in(value: object) -> list[Strategy]:
    if isinstance(value, Strategy):
        return [value]
    if not isinstance(value, list | tuple | dict) or not value:
        return []
    items = value.values() if isinstance(value, dict) else value
    return list(items) if isinstance(next(iter(items)), Strategy) else []


def why_unfit(strategy: Strategy, seat: Seat) -> str | None:
    """Why a strategy, or one that it holds, cannot play in a seat; None if it can."""
    if training := strategy._training:
        return _why_unlike(training.seat, seat) or why_unfit(training.untrained, seat)
    if not defines(strategy, "pick"):
        if not defines(strategy, "act"):
            return "it has no act method"
        if not seat.enumerable:
            return f"it takes each subset as one action, and {seat.n_picks} of {seat.n_sites} sites give too many"
    if reason := _find_misspelt_method(type(strategy)):
        return reason
    if seat.shows_policy and not gives_probabilities(strategy):
        return "expected feedback needs its mixed strategy, and it has no method probabilities() for that"
    for child in children(strategy):
        if reason := why_unfit(child, dataclasses.replace(seat, shows_policy=False) if seat.shows_policy else seat):
            return f"it holds {child.label}, and {reason}"
    return strategy.fits(seat)


def _why_unlike(trained_in: Seat, seat: Seat) -> str | None:
    """Why what was learnt in one seat means nothing in another."""
    for fact in ("n_seats", "picks", "n_contexts", "n_opponent_actions", "cooperation"):
        if getattr(trained_in, fact) != getattr(seat, fact):
            return f"it was trained in {trained_in.game_label}, where seat.{fact} differs"
    if tuple(trained_in.options) != tuple(seat.options):
        return f"it was trained in {trained_in.game_label}, where its actions differ"
    if trained_in.role != seat.role and not (trained_in.symmetric and seat.symmetric):
        return f"it was trained as the {trained_in.role}"
    return None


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
    if template._training:
        return strategy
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
