"""The chance that each action leads, once each has been given an exponential perturbation."""

import functools
import math

import numpy as np

import arena

MAX_ACTIONS = 200  # the work grows with their square


class LeaderChances:
    """Where `w = exp((value − highest value)/spread)`, action i leads with the chance `w_i·∫ Π_{j≠i} (1 − w_j·u) du`.

    The integral, from 0 to 1, is of a polynomial, so Gauss-Legendre quadrature gives it exactly. For a seat with
    several picks, or with too many actions, `chances` is empty.
    """

    def __init__(self, seat: arena.Seat) -> None:
        size = seat.n_sites if seat.n_picks == 1 and seat.n_sites <= MAX_ACTIONS else 0
        self.nodes, self.node_weights = _quadrature(size // 2 + 1)
        self.weights = np.zeros(size)
        self.chances = np.zeros(size)

    def compute(self, scores: arena.Floats, complexities: arena.Floats, spread: float, mixing: float) -> arena.Floats:
        """For the values `scores − spread·complexities`. With chance `mixing`, a uniform draw replaces the leader."""
        weights = self.weights
        size = len(weights)
        best = -math.inf
        for action in range(size):
            weights[action] = scores[action] - spread * complexities[action]
            best = max(best, weights[action])
        for action in range(size):
            weights[action] = math.exp((weights[action] - best) / spread)
            self.chances[action] = mixing / size
        for place in range(len(self.nodes)):
            node = self.nodes[place]
            term = (1 - mixing) * self.node_weights[place]
            for weight in weights:
                term *= 1 - weight * node
            for action in range(size):
                self.chances[action] += term * weights[action] / (1 - weights[action] * node)
        return self.chances


@functools.cache
def _quadrature(count: int) -> tuple[arena.Floats, arena.Floats]:
    """The nodes and weights that integrate a polynomial of degree `2·count − 1` from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    rule = (nodes + 1) / 2, weights / 2
    for array in rule:
        arena.read_only(array)
    return rule
