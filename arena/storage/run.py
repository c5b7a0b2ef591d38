"""A finished tournament, whether it was just played or is loaded from its folder."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from arena.bots.faults import Fault
from arena.bots.sources import PlayerSource
from arena.errors import InputError
from arena.notes import LeftOut, Note
from arena.scheduling.settings import ExecutionOptions
from arena.scheduling.tally import GameResult
from arena.storage.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Run:
    """One that was loaded has no `players`. It knows their `digests`, and its games', if this same arena stored it."""

    games: Sequence[GameResult]
    experiment: Experiment
    options: ExecutionOptions
    faults: Sequence[Fault]
    left_out: Sequence[LeftOut]
    specs: Mapping[str, str]  # by label, of those that differ from it
    notes: Sequence[Note] = ()
    players: Mapping[str, PlayerSource] = field(default_factory=dict)
    digests: Collection[str] = ()

    def with_matches(self) -> "Run":
        """The run without the games in which every match was dropped."""
        games = [result for result in self.games if len(result.records)]
        if not games:
            raise InputError("\n".join(["No match is left to show.", *(f"Dropped {fault}" for fault in self.faults)]))
        return dataclasses.replace(self, games=games)
