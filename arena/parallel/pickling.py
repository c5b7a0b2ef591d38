"""Sends a job to another process, with the code that the other process cannot import."""

import contextlib
import functools
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from types import ModuleType

import cloudpickle

from arena.bots.user_code import is_user_file
from arena.engine.batch import Job
from arena.errors import InputError


class PicklingError(InputError):
    """A game or a player cannot be sent to another process."""


@dataclass(frozen=True, eq=False)
class PickledJob:
    """A job on its way to other processes. The limits of time and memory hold for the `contained` players."""

    job: Job
    contained: Collection[int]

    @functools.cached_property
    def contents(self) -> bytes:
        """The job as bytes."""
        code = [part for player in self.job.players.values() for part in player.shared_code()]
        with contextlib.ExitStack() as undo:
            for module in _users_modules([*code, type(self.job.game)]):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                return bytes(cloudpickle.dumps(self.job))
            except Exception as error:
                raise PicklingError(f"A player or the game cannot be sent to another process: {error}.") from None


def _users_modules(code: Iterable[object]) -> list[ModuleType]:
    names = {getattr(part, "__module__", "") for part in code} - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names & sys.modules.keys()]
    return [module for module in modules if is_user_file(getattr(module, "__file__", None) or "")]
