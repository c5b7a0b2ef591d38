"""The registered strategies that searches build on. The core knows them only by name."""

from typing import Any

from arena.core.strategy import Strategy
from arena.specs import registry
from arena.specs.parametrized import as_spec


def make_holder(name: str, parameter: str, held: Strategy, /, **parameters: object) -> Strategy:
    """The strategy with that name, which is given `held` as one more parameter."""
    holder: Strategy = make(name, **{parameter: held}, **parameters)
    return holder


def make(name: str, /, **parameters: object) -> Any:
    """The strategy with that name and those parameters."""
    return registry.build("strategy", as_spec(name, parameters))
