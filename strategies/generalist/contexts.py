"""Counts of what both players did after the same recent past."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import arena

from .vectors import TINY

SLOTS = 509  # for each length of context; a prime, so that keys spread over them
FEWER_SLOTS = 127  # in a game with `MANY_MOVES`, where a slot is large and long contexts seldom recur
MANY_MOVES = 16
MAX_AGE = 500  # in rounds; counts that are older fade no further
MODULUS = 2**31 - 1
NO_KEY = -1


class Fading(NamedTuple):
    """The share of a context's counts that is kept when it recurs, and the share that is kept in every round."""

    per_visit: float
    per_round: float


class ContextCounts:
    """For the last few rounds, as a context of each of the `lengths`: how often each move has followed it.

    A context is made of `symbols[own, other]`, and so may leave out one player's moves. Contexts that one of the
    `symmetries` turns into each other share their counts. Moves are numbered together, the own ones first.
    """

    def __init__(
        self, symbols: arena.Ints, symmetries: arena.Ints, lengths: Sequence[int], fadings: Sequence[Fading]
    ) -> None:
        self.n_own, n_other = symbols.shape
        self.symbols = symbols
        self.n_symbols = int(symbols.max()) + 1
        # After each pair of moves, the past is seen through the symmetry that gives that pair the least symbol.
        renamed = symbols[symmetries[:, : self.n_own, None], symmetries[:, None, self.n_own :]]
        self.views = symmetries[renamed.argmin(axis=0)]
        self.lengths = np.array(lengths)
        max_slots = SLOTS if self.n_own + n_other < MANY_MOVES else FEWER_SLOTS
        self.sizes = np.array([min(self.n_symbols**length, max_slots) for length in lengths])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.per_visit = np.array([fading.per_visit for fading in fadings])
        self.by_age = np.power([fading.per_round for fading in fadings], np.arange(MAX_AGE + 1)[:, None])
        self.forgotten = np.zeros(len(fadings))
        arena.read_only(self.views)
        arena.read_only(self.by_age)
        arena.read_only(self.forgotten)
        n_slots = int(self.sizes.sum())
        self.keys = np.full(n_slots, NO_KEY)
        self.keys[self.starts] = 0  # before the first round, all past moves count as action 0
        self.last_visits = np.zeros(n_slots, np.int64)
        self.counts = np.zeros((n_slots, self.n_own + n_other, len(fadings)))
        self.slots = self.starts.copy()  # of the present contexts
        self.has_recurred = np.zeros(len(lengths), bool)
        self.past = np.zeros((max(*lengths, 1), 2), np.int64)  # the latest round first
        self.played = 0
        self.n_columns = len(lengths) * len(fadings)

    def recall(self, out: arena.Floats, column: int) -> None:
        """Write `out[move]`, from a column on: the move's count for each length, and within that for each fading.

        A context that is new has the counts of the longest one that has recurred.
        """
        view = self._view()
        slot = self.slots[0]
        for level in range(len(self.slots)):
            if self.has_recurred[level]:
                slot = self.slots[level]
            for move in range(len(view)):
                renamed = view[move] if move < self.n_own else self.n_own + view[move]
                for fading in range(len(self.per_visit)):
                    out[move, column + fading] = self.counts[slot, renamed, fading]
            column += len(self.per_visit)

    def learn(self, own: int, other: int) -> None:
        """Count a round's moves in the present contexts, and go on to the next ones."""
        view = self._view()
        for slot in self.slots:
            self._fade(slot, self.per_visit)
            for fading in range(len(self.per_visit)):
                self.counts[slot, view[own], fading] += 1
                self.counts[slot, self.n_own + view[self.n_own + other], fading] += 1
        for lag in range(len(self.past) - 1, 0, -1):
            self.past[lag, 0] = self.past[lag - 1, 0]
            self.past[lag, 1] = self.past[lag - 1, 1]
        self.past[0, 0] = own
        self.past[0, 1] = other
        self.played += 1
        self._find_slots()

    def _view(self) -> arena.Ints:
        return self.views[self.past[0, 0], self.past[0, 1]]  # type: ignore[no-any-return]

    def _find_slots(self) -> None:
        """A context takes over its slot from any other that had it."""
        view = self._view()
        key = 0
        lag = 0
        for level in range(len(self.lengths)):
            while lag < self.lengths[level]:
                symbol = self.symbols[view[self.past[lag, 0]], view[self.n_own + self.past[lag, 1]]]
                key = (key * self.n_symbols + symbol) % MODULUS
                lag += 1
            slot = self.starts[level] + key % self.sizes[level]
            age = min(self.played - self.last_visits[slot], MAX_AGE)
            self.has_recurred[level] = self.keys[slot] == key
            self._fade(slot, self.by_age[age] if self.has_recurred[level] else self.forgotten)
            self.keys[slot] = key
            self.last_visits[slot] = self.played
            self.slots[level] = slot

    def _fade(self, slot: int, kept: arena.Floats) -> None:
        counts = self.counts[slot]
        for move in range(len(counts)):
            for fading in range(len(kept)):
                counts[move, fading] = kept[fading] * counts[move, fading] + TINY
