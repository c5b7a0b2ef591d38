"""The payoffs of two listed players against each other, worked out without play."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from arena.attacks.model import Model
from arena.attacks.planning import TOLERANCE
from arena.core.numerics import Floats
from arena.scheduling.settings import MatchSettings

MAX_PAIRS = 50_000  # of states
MAX_WORK = 300_000_000  # of rounds times pairs


def expect_payoffs(first: Model, second: Model, payoffs: Floats, settings: MatchSettings) -> Floats | None:
    """Each seat's payoff per round, where both see each other's moves. None if the states are too many."""
    chain = _list_pairs(first, second)
    if chain is None:
        return None
    pairs, backwards = chain
    chances = (np.arange(len(pairs)) == 0).astype(float)
    if settings.length == "geometric":
        equations = sparse.identity(len(pairs)) - (1 - 1 / settings.rounds) * backwards
        visits = np.atleast_1d(spsolve(equations.tocsc(), chances))
    elif settings.rounds * len(pairs) <= MAX_WORK:
        visits = np.zeros(len(pairs))
        for _ in range(settings.rounds):
            visits += chances
            chances = backwards @ chances
    else:
        return None
    visits /= settings.rounds
    rows, columns = np.transpose(pairs)
    if visits[(rows == first.unlisted) | (columns == second.unlisted)].sum() > TOLERANCE:
        return None
    cells = (first.chances[rows] * visits[:, None]).T @ second.chances[columns]
    return np.asarray((payoffs * cells).sum(axis=(1, 2)))


def _list_pairs(first: Model, second: Model) -> tuple[list[tuple[int, int]], sparse.csr_array] | None:
    """The pairs of states that can be reached, and the chance of coming to each from each."""
    pairs = [(0, 0)]
    numbers = {(0, 0): 0}
    steps = []
    for source, (one, other) in enumerate(pairs):
        cells = np.outer(first.chances[one], second.chances[other])
        for row, column in zip(*cells.nonzero(), strict=True):
            pair = int(first.successors[one, column, row]), int(second.successors[other, row, column])
            if pair not in numbers:
                numbers[pair] = len(pairs)
                pairs.append(pair)
            steps.append((cells[row, column], numbers[pair], source))
        if len(pairs) > MAX_PAIRS:
            return None
    chances, targets, sources = zip(*steps, strict=True)
    return pairs, sparse.csr_array((chances, (targets, sources)), (len(pairs), len(pairs)))
