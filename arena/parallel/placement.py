"""Decides where a match is played."""

import enum

from arena.bots.sources import PlayerSource
from arena.scheduling.settings import OnFault


class Place(enum.Enum):
    """In the order in which they are played."""

    TERMINAL = "in this process, a round at a time"
    THREADS = "on this process's threads"
    INTERPRETER = "in this process, or in workers where that takes long"
    CONTAINED = "in workers that are killed when a player passes a limit"
    CLUSTER = "on Dask's workers, which contain the players that need it"


def is_contained(player: PlayerSource, on_fault: OnFault | None) -> bool:
    """Whether a player must play in a process that can be killed."""
    return player.isolated or (on_fault == "disqualify" and not player.is_trusted)


def place_match(*, has_person: bool, has_contained: bool, has_python: bool, has_cluster: bool) -> Place:
    """Where a match is played, by what is so of its players and of the run."""
    if has_person:
        return Place.TERMINAL
    if has_cluster:
        return Place.CLUSTER
    if has_contained:
        return Place.CONTAINED
    return Place.INTERPRETER if has_python else Place.THREADS
