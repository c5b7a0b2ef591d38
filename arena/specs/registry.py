"""Everything that has been registered by name, plug-ins included."""

import functools
import importlib.metadata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from arena.errors import InputError, note, unknown
from arena.specs.parser import Spec

Kind = Literal["strategy", "game", "reader", "library"]
BOT_MODULE = "arena_bot_"  # how the module of an entry's file is named


@dataclass(frozen=True)
class Registration:
    """A class or function under its name. A reader's name is a file suffix; a library's, a prefix of specs."""

    kind: Kind
    name: str
    make: Callable[..., Any]
    groups: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


_registrations: dict[tuple[Kind, str], Registration] = {}
_loading = False


def is_built_in(thing: object) -> bool:
    """Whether a class or function ships with the arena."""
    return str(thing.__module__).startswith("arena.")


def add(registration: Registration) -> None:
    """Enter a name. Its own module may replace it, as a notebook cell does when it is run again."""
    if registration.make.__module__.startswith(BOT_MODULE):
        return  # an entry's file is known by its own name, and may use any other
    if not is_built_in(registration.make):
        _load_plugins()
    taken = _registrations.get((registration.kind, registration.name))
    if taken and taken.make.__module__ != registration.make.__module__:
        raise InputError(
            f"The {registration.kind} name {registration.name!r} is taken by {taken.make.__module__}; "
            'choose another with @arena.register("other_name").'
        )
    _registrations[registration.kind, registration.name] = registration


def registered(kind: Kind) -> dict[str, Registration]:
    """The registrations of one kind, by name."""
    _load_plugins()
    return {entry.name: entry for entry in _registrations.values() if entry.kind == kind}


def groups() -> dict[str, list[str]]:
    """The names of the strategies in each group."""
    members: dict[str, list[str]] = {}
    for name, registration in registered("strategy").items():
        for group in registration.groups:
            members.setdefault(group, []).append(name)
    return members


def build(kind: Kind, spec: Spec) -> Any:
    """The game or strategy that a spec names."""
    known = registered(kind)
    if spec.name not in known:
        raise unknown(kind, spec.name, [*known, *(groups() if kind == "strategy" else ())])
    return known[spec.name].make(*spec.positional, **dict(spec.keywords))


@functools.cache
def _load_plugins() -> None:
    global _loading
    if _loading:
        return
    _loading = True
    points = importlib.metadata.entry_points(group="arena.plugins")
    for point in sorted(points, key=lambda point: not point.value.startswith("arena.")):
        try:
            point.load()
        except Exception as error:
            if point.value.startswith("arena."):
                raise
            note(f"The plug-in {point.value} failed to load and is left out: {error!r}")
