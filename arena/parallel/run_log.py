"""What a run collects beside its numbers, and which errors end it."""

from collections.abc import Mapping

from arena.bots.faults import Fault
from arena.bots.sources import PlayerSource
from arena.engine.batch import BatchResult
from arena.errors import note
from arena.notes import LeftOut, Note
from arena.parallel.placement import is_contained
from arena.scheduling.settings import OnFault


class RunLog:
    """Notes go to standard error as they come, unless the log is `silent`."""

    def __init__(self, on_fault: OnFault | None, silent: bool) -> None:
        self._on_fault = on_fault
        self._silent = silent
        self.notes: list[Note] = []
        self.faults: list[Fault] = []
        self.left_out: list[LeftOut] = []
        self.files: dict[str, str] = {}  # that users' code has opened, with their digests

    @property
    def dropped(self) -> set[str]:
        """The labels of the players that are disqualified."""
        return {fault.player for fault in self.faults}

    def tell(self, new_note: Note) -> None:
        """Give a note, once."""
        if new_note not in self.notes:
            self.notes.append(new_note)
            if not self._silent:
                note(new_note.text)

    def raise_if_fatal(self, result: BatchResult, players: Mapping[str, PlayerSource]) -> None:
        """Raise a result's error, unless it is the fault of a player that is to be disqualified."""
        if result.error is None:
            return
        if result.fault:
            player = players[result.fault.player]
            if self._on_fault != "raise" and is_contained(player, self._on_fault):
                return
            if not player.interactive:
                result.error.add_note(f"The fault is that of {result.fault}")
                vars(result.error)["fault"] = result.fault
        raise result.error
