"""A matrix game's payoffs laid out for play, and the hindsight that follows from counting joint actions.

A cell is the joint action of all seats, as one number. A row is that of all seats but one.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.ledger import Ledger
from arena.core.numerics import Floats, Ints, read_only

PENDING = 256  # at most so many cells wait to be entered in the ledgers


def by_others(payoffs: Floats, seat: int) -> Floats:
    """A seat's payoffs, by row and by its own action."""
    return np.asarray(np.moveaxis(payoffs[seat], seat, -1)).reshape(-1, payoffs.shape[1 + seat])


class FlatPayoffs:
    """Flat tables. `faced` is by seat, row and action; the others are by cell and seat."""

    def __init__(self, payoffs: Floats) -> None:
        shape = payoffs.shape[1:]
        cells = np.arange(payoffs[0].size)
        actions = []
        rows = []
        for seat, size in enumerate(shape):
            stride = math.prod(shape[seat + 1 :])
            actions.append(cells // stride % size)
            rows.append(cells // (stride * size) * stride + cells % stride)
        self.paid = _flatten(np.moveaxis(payoffs, 0, -1))
        self.actions = _flatten(np.stack(actions, axis=1))
        self.rows = _flatten(np.stack(rows, axis=1))
        self.faced = _flatten(np.concatenate([by_others(payoffs, seat).ravel() for seat in range(len(shape))]))


def _flatten(array: Floats | Ints) -> Any:
    """A memory view, which the interpreter indexes several times as fast as an array."""
    flat = array.flatten()
    read_only(flat)
    return flat.data


class JointActionCounts:
    """Counts rounds by their cell, and enters them in the ledgers only when asked. So a round is cheap at any size."""

    def __init__(self, payoffs: FlatPayoffs, shape: Sequence[int]) -> None:
        self.payoffs = payoffs
        self.n_cells = math.prod(shape)
        self.cells = list(range(min(self.n_cells, PENDING)))
        self.counts = [0] * len(self.cells)
        # For each seat, action played and other action: what the other would have earned in those rounds.
        self.swap_starts = [0, *itertools.accumulate(size * size for size in shape)]
        self.swaps = np.zeros(self.swap_starts[-1])
        self.row_chances = np.zeros(self.n_cells // min(shape))

    def add(self, cell: int, ledgers: Sequence[Ledger]) -> None:
        """Count a round."""
        slot = cell & (PENDING - 1)
        if self.cells[slot] != cell:
            self._enter(slot, ledgers)
            self.cells[slot] = cell
        self.counts[slot] += 1

    def enter_all(self, ledgers: Sequence[Ledger]) -> None:
        """Bring the ledgers' `plays` and `gains` up to date."""
        for slot in range(len(self.counts)):
            if self.counts[slot] > 0:
                self._enter(slot, ledgers)

    def _enter(self, slot: int, ledgers: Sequence[Ledger]) -> None:
        count = float(self.counts[slot])
        self.counts[slot] = 0
        for seat in range(len(ledgers)):
            gains = ledgers[seat].gains
            size = len(gains)
            entry = self.cells[slot] * len(ledgers) + seat
            played = self.payoffs.actions[entry]
            ledgers[seat].plays[played] += count
            source = seat * self.n_cells + self.payoffs.rows[entry] * size
            target = self.swap_starts[seat] + played * size
            faced = self.payoffs.faced[source : source + size]
            swaps = self.swaps[target : target + size]
            for action in range(size):
                gain = count * faced[action]
                gains[action] += gain
                swaps[action] += gain

    def swap_regret(self, seat: int, ledger: Ledger) -> float:
        """A player swaps what it chooses, not what noise makes of that. So noise's part is taken out of each row."""
        size = len(ledger.plays)
        from_noise = (1 - ledger.fidelity) / size
        regret = 0.0
        for chosen in range(size):
            if ledger.plays[chosen] > 0 or from_noise > 0:
                first = self.swap_starts[seat] + chosen * size
                earned = self.swaps[first + chosen] - from_noise * ledger.gains[chosen]
                best = earned
                for action in range(size):
                    best = max(best, self.swaps[first + action] - from_noise * ledger.gains[action])
                regret += best - earned
        return regret

    def update_deviation_payoffs(self, seat: int, ledgers: Sequence[Ledger]) -> None:
        """Work out each action's mean payoff against the product of the others' shares."""
        n_rows = self._update_row_chances(seat, ledgers)
        means = ledgers[seat].deviation_payoffs
        for action in range(len(means)):
            means[action] = 0.0
        for row in range(n_rows):
            chance = self.row_chances[row]
            if chance != 0:
                first = seat * self.n_cells + row * len(means)
                for action in range(len(means)):
                    means[action] += chance * self.payoffs.faced[first + action]

    def _update_row_chances(self, seat: int, ledgers: Sequence[Ledger]) -> int:
        """Returns the number of rows."""
        self.row_chances[0] = 1.0
        n_rows = 1
        for other in range(len(ledgers) - 1, -1, -1):
            if other != seat:
                shares = ledgers[other].shares
                for action in range(len(shares) - 1, -1, -1):
                    for row in range(n_rows):
                        self.row_chances[action * n_rows + row] = self.row_chances[row] * shares[action]
                n_rows *= len(shares)
        return n_rows
