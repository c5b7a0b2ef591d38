"""The subsets of a seat's sites, for strategies that hand play to others."""

import functools
import itertools

import numpy as np

import arena


@functools.lru_cache(maxsize=4)
def list_subsets(sites: int, picks: int) -> arena.Ints:
    """The sites of each action."""
    subsets = np.array(list(itertools.combinations(range(sites), picks)), np.int64).reshape(-1, picks)
    arena.read_only(subsets)
    return subsets


class SiteChances:
    """A holder has `pick`, and so gives each site's chance, even where the strategy that it holds has only `act`."""

    def __init__(self, seat: arena.Seat) -> None:
        n_sites = seat.n_sites if seat.n_picks > 1 and seat.enumerable else 0
        self.subsets = list_subsets(n_sites, seat.n_picks)
        self.chances = np.zeros(n_sites)

    def convert(self, probabilities: arena.Floats) -> arena.Floats:
        """The chance of each site, from a held strategy's `probabilities`."""
        # The chances of actions add up to 1, and those of sites to the number of picks.
        if len(self.chances) == 0 or len(probabilities) != len(self.subsets) or arena.total(probabilities) > 1.5:
            return probabilities
        self.chances[:] = 0.0
        for action in range(len(self.subsets)):
            for site in self.subsets[action]:
                self.chances[site] += probabilities[action]
        return self.chances
