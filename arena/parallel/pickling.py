"""Sends a job to another process, with the code that the other process cannot import."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

from arena.bots.user_code import pickle_with_code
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
        try:
            return pickle_with_code(self.job, [*code, type(self.job.game)])
        except Exception as error:
            raise PicklingError(f"A player or the game cannot be sent to another process: {error}.") from None
