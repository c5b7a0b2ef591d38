"""A victim as a table: all that its opponent can know of it, and what follows from each round."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from arena.core.numerics import Floats, Ints, slip_chances
from arena.core.seat import Seat


@dataclass(frozen=True, eq=False)
class Model:
    """A match begins in state 0. The last state stands for all that were not listed, and is never left.

    Actions are as they are played, after noise.
    """

    chances: Floats  # by state and the victim's action
    successors: Ints  # by state, the opponent's action and the victim's

    @property
    def unlisted(self) -> int:
        """The last state."""
        return len(self.chances) - 1

    @functools.cached_property
    def transitions(self) -> sparse.csr_array:
        """The chance of each next state, with a row for each pair of a state and an action of the opponent."""
        n_states, n_replies, n_actions = self.successors.shape
        chances = np.broadcast_to(self.chances[:, None, :], self.successors.shape).ravel()
        rows = np.arange(n_states * n_replies).repeat(n_actions)
        matrix = sparse.csr_array((chances, (rows, self.successors.ravel())), (n_states * n_replies, n_states))
        matrix.eliminate_zeros()
        return matrix


def slips(seat: Seat) -> Floats:
    """The chance that noise turns each action of a seat into each."""
    return slip_chances(seat.n_actions, seat.noise)
