"""A trained or saved player whose state may run any code when it is read, and so is read only in workers."""

import hashlib
import pickle
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from arena.bots.file import BotFile
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.notes import LeftOut
from arena.specs import registry
from arena.specs.parser import Spec


class PickledPlayer(BotFile):
    """`state` is a pickled strategy. `source` is that of the file which defines its class, if one does."""

    shows_all_code = False
    may_draw_globally = True

    def __init__(self, label: str, state: bytes, path: Path, source: bytes, is_frozen: bool = False) -> None:
        super().__init__(path, source)
        self.label = label
        self.state = state
        self.is_frozen = is_frozen

    def __setattr__(self, name: str, value: object) -> None:
        if "is_frozen" in vars(self) and not hasattr(self, name):
            raise InputError(f"{self.label} stays in its worker, so its attribute {name} cannot be set.")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<{self.label}, which plays in a worker>"

    def digest(self) -> str:
        return hashlib.sha256(repr((super().digest(), self.state, self.is_frozen)).encode()).hexdigest()

    def discover(self, seats: Sequence[Seat]) -> tuple[list[BotFile], list[LeftOut]]:
        return [self._make_entry(self._execute_alone(), self.entry, seats)], []

    def _make_strategy(self, module: ModuleType) -> Strategy:
        strategy: Strategy = pickle.loads(self.state)
        return freeze_strategy(strategy) if self.is_frozen else strategy


def freeze_strategy(strategy: Strategy) -> Strategy:
    """The built-in `frozen` around a strategy."""
    name = {} if strategy.name is None else {"name": f"frozen {strategy.name}"}
    frozen: Strategy = registry.build("strategy", Spec("frozen", (strategy,), tuple(name.items())))
    return frozen
