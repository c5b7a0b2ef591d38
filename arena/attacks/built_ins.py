"""The registered strategies that searches build on. The core knows them only by name."""

from typing import Any

from arena.bots.sources import StrategySource
from arena.core.strategy import Strategy
from arena.inputs.saved_players import _is_made_by_spec
from arena.specs import registry
from arena.specs.parameters import validate
from arena.specs.parametrized import as_spec


def make(name: str, /, **parameters: object) -> Any:
    """The strategy with that name and those parameters."""
    return registry.build("strategy", as_spec(name, parameters))


def to_be_held(source: StrategySource) -> Strategy:
    """The strategy, made again from its spec where that is possible, so that its holder can be saved as a spec too."""
    if not _is_made_by_spec(source):
        return source.strategy
    strategy: Strategy = validate("spec", source.spec, Strategy)
    return strategy
