"""The registered strategies that searches build on. The core knows them only by name."""

from typing import Any

from arena.specs import registry
from arena.specs.parametrized import as_spec


def make(name: str, /, **parameters: object) -> Any:
    """The strategy with that name and those parameters."""
    return registry.build("strategy", as_spec(name, parameters))
