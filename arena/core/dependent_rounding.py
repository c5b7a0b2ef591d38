"""Turning a chance for each site into a subset of the sites."""

import numpy as np
from numpy.random import Generator

from arena.core.numerics import Floats, Ints, draw, shuffle
from arena.errors import InputError


class DependentRounding:
    """Draws `n_picks` distinct sites of `n_sites`, each with its own chance of being among them.

    The one undecided site meets each of the others in turn, and they trade chance until one of them has 0 or 1.

    Gandhi, Khuller, Parthasarathy and Srinivasan, Dependent rounding and its applications to approximation
    algorithms, 2006.
    """

    def __init__(self, n_sites: int, n_picks: int) -> None:
        if not 1 <= n_picks <= n_sites:
            raise InputError(f"Dependent rounding cannot pick {n_picks} of {n_sites} sites.")
        self._order = np.arange(n_sites)
        self._picks = np.zeros(n_picks, np.int64)

    def draw(self, chances: Floats, rng: Generator) -> Ints:
        """The sites, in an array that the next draw overwrites. The chances are at most 1, and add up to `n_picks`."""
        if len(self._picks) == 1:
            self._picks[0] = draw(chances, rng)
        else:
            shuffle(self._order, len(self._order) - 1, rng)  # in a fixed order, neighbours would seldom come together
            _trade(chances, self._order, self._picks, rng)
        return self._picks


def _trade(chances: Floats, order: Ints, picks: Ints, rng: Generator) -> None:
    undecided = order[0]
    carried = chances[undecided]
    taken = 0
    for place in range(1, len(order)):
        site = order[place]
        chance = chances[site]
        carried += chance
        if carried <= 1.0:
            undecided = site if rng.random() * carried < chance else undecided
        elif taken < len(picks):
            swap = rng.random() * (2.0 - carried) < 1.0 - chance
            picks[taken] = undecided if swap else site
            undecided = site if swap else undecided
            carried -= 1.0
            taken += 1
    if taken < len(picks):
        picks[taken] = undecided
