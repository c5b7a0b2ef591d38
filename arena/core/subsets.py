"""The numbering of the ways to pick k of n sites, which lets an ordinary strategy play a small game of sites."""

import functools
import itertools
import math

import numpy as np

from arena.core.numerics import Ints, read_only

MAX_SUBSETS = 100_000
MAX_TABLE = 2_000_000


def is_enumerable(sites: int, picks: int) -> bool:
    """Whether there are few enough subsets for each to be an action."""
    count = math.comb(sites, picks)
    return picks == 1 or (count <= MAX_SUBSETS and count * picks <= MAX_TABLE)


def subset(sites: int, picks: int, number: int) -> list[int]:
    """The subset with that number in lexicographic order, at any size."""
    chosen: list[int] = []
    for site in range(sites):
        if len(chosen) < picks:
            starting_here = math.comb(sites - site - 1, picks - len(chosen) - 1)
            if number < starting_here:
                chosen.append(site)
            else:
                number -= starting_here
    return chosen


@functools.lru_cache(maxsize=16)
def _build_tables(sites: int, picks: int) -> tuple[Ints, Ints]:
    """The sites of each subset, and the counts from which `Subsets.rank` finds a subset's number.

    `later[place, skipped]` counts the subsets that agree with one before `place`, and have a higher site there than
    its own, which is `place + skipped`.
    """
    members = np.zeros((0, picks), np.int64)
    later = np.zeros((0, 0), np.int64)
    if is_enumerable(sites, picks):
        members = np.array(list(itertools.combinations(range(sites), picks)), np.int64)
        skips = range(sites - picks + 1)
        later = np.array(
            [[math.comb(sites - 1 - place - skipped, picks - place) for skipped in skips] for place in range(picks)]
        )
    read_only(members)
    read_only(later)
    return members, later


class Subsets:
    """Turns action numbers into picks and back. Where the subsets are too many, `members` is empty."""

    def __init__(self, sites: int, picks: int, holds_chances: bool = False) -> None:
        self.members, self.later = _build_tables(sites, picks)
        self.picks = np.zeros(picks, np.int64)
        self.chances = np.zeros(max(sites, len(self.members)) if holds_chances else 0)  # for machine code

    def unrank(self, action: int) -> Ints:
        """The sites of an action."""
        if not 0 <= action < len(self.members):
            raise IndexError("there is no action with that number")
        for place in range(len(self.picks)):
            self.picks[place] = self.members[action, place]
        return self.picks

    def hold(self, picks: Ints) -> Ints:
        """A copy of the picks."""
        if len(picks) != len(self.picks):
            raise IndexError("it picked the wrong number of sites")
        for place in range(len(self.picks)):
            self.picks[place] = picks[place]
        return self.picks

    def rank(self, picks: Ints) -> int:
        """The action that has these distinct sites."""
        if len(self.picks) == 1:
            return int(picks[0])
        action = len(self.members) - 1
        for site in picks:
            place = 0
            for other in picks:
                place += int(other < site)
            action -= self.later[place, site - place]
        return action
