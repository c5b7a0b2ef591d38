"""What the compiler asks of an object's class: its code, the attributes that play uses, and whether it is checked."""

import functools
import inspect
import os
from collections.abc import Mapping
from typing import Any

from arena.compiler.fingerprint import Fingerprint
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.subsets import Subsets
from arena.core.turn import RoundData, Turn
from arena.specs.parametrized import Parametrized
from arena.specs.registry import is_built_in

CHECK_ALL = bool(os.environ.get("ARENA_CHECKS"))  # compile built-ins with the checks that users' classes get
SHARED_FIELDS = ("rng", "_context", "_subsets")  # every strategy begins with these, so that one handle serves them all


def is_checked(value: object, is_in_checked: bool) -> bool:
    """Users' code keeps Python's checks, and so does what it holds. All strategies get turns of one kind.

    A trained strategy keeps them too, as it plays more rounds than it was started for.
    """
    cls = type(value)
    if isinstance(value, Strategy) and value._is_trained:
        return True
    if cls in (Turn, RoundData, Subsets):
        return CHECK_ALL
    return CHECK_ALL or not is_built_in(cls) or (is_in_checked and not issubclass(cls, Strategy))


def field_names(value: object, state: Mapping[str, object], code: Fingerprint) -> list[str]:
    """Of a game or a strategy, only the attributes that play uses."""
    names = sorted(state.keys() & code.names if isinstance(value, Parametrized) else state)
    if isinstance(value, Strategy):
        return [*SHARED_FIELDS, *(name for name in names if name not in SHARED_FIELDS)]
    return names


def overrides(cls: type, method: str) -> bool:
    """Whether a class has its own version of one of `object`'s methods."""
    return getattr(cls, method) is not getattr(object, method)


def state_of(value: Any) -> dict[str, Any]:
    """An object's attributes, with its class's constants."""
    state = {}
    for base in reversed(type(value).__mro__[:-1]):
        for name, constant in vars(base).items():
            if not name.startswith("__") and base is not Parametrized and not hasattr(constant, "__get__"):
                state[name] = constant
    if isinstance(value, Seat):
        state |= {name: getattr(value, name) for name in ("n_actions", "n_sites", "n_picks")}
    return {**state, **vars(value)}


def class_fingerprint(cls: type) -> Fingerprint:
    """The fingerprint of what a class can run during play. A user's is taken anew if its globals may differ."""
    known = _known_fingerprint(cls)
    return known if is_built_in(cls) or known.is_current() else _fingerprint(cls)


def _fingerprint(cls: type) -> Fingerprint:
    methods = (name for name, _ in inspect.getmembers_static(cls) if not name.startswith("__"))
    return Fingerprint(cls, getattr(cls, "_entry_points", methods))


_known_fingerprint = functools.lru_cache(maxsize=512)(_fingerprint)
