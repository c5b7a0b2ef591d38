"""Tells moves that follow a pattern from independent draws."""

import math

from arena.compiler.stubs import out_of_line

WINDOW = 128  # the most moves that are looked at
MAX_LAG = 32
KINDS = 32  # moves are compared by their remainders, since any function of independent draws is independent too


class RecentMoves:
    """The last moves that a player chose."""

    def __init__(self) -> None:
        self.moves = [0] * WINDOW
        self.counts = [0] * KINDS
        self.size = 0

    def select(self, ring: list[int], rounds: int, stretch: int) -> None:
        """After so many rounds, put the last stretch in order, and count its moves. `ring` holds the last `WINDOW`."""
        self.size = min(stretch, WINDOW)
        for place in range(self.size):
            move = ring[(rounds - self.size + place) & (WINDOW - 1)] & (KINDS - 1)
            self.moves[place] = move
            self.counts[move] += 1


def evidence_of_pattern(own: RecentMoves, other: RecentMoves) -> float:
    """Minus the logarithm of a bound on the chance that independent draws would show as strong a pattern.

    A pattern is a move that equals the player's own of some rounds before, or the other's last one, too often or too
    seldom. The bound is Chernoff's, times the number of patterns that were tried.
    """
    size = own.size
    if own.counts[own.moves[0]] == size:
        return 0.0
    chance = (_equal_pairs(own, own) - size) / (size * (size - 1))
    lags = min(size // 2, MAX_LAG)
    strongest_lag = 1
    strongest = -1.0
    for lag in range(1, lags + 1):
        excess = _repeats(own, own, lag) - chance * (size - lag)
        if excess * excess > strongest * (size - lag):
            strongest = excess * excess / (size - lag)
            strongest_lag = lag
    repeating = _surprise(_repeats(own, own, strongest_lag), size - strongest_lag, chance)
    answering = _surprise(_repeats(own, other, 1), size - 1, _equal_pairs(own, other) / (size * size))
    return max(0.0, max(repeating, answering) - math.log(2 * (lags + 1)))


def _equal_pairs(own: RecentMoves, other: RecentMoves) -> int:
    pairs = 0
    for move in range(KINDS):
        pairs += own.counts[move] * other.counts[move]
    return pairs


@out_of_line
def _repeats(own: RecentMoves, other: RecentMoves, lag: int) -> int:
    """How often a move equals the other's of `lag` rounds before."""
    moves = own.moves
    earlier = other.moves
    repeats = 0
    for place in range(own.size - lag):
        repeats += int(moves[place + lag] == earlier[place])
    return repeats


def _surprise(successes: int, trials: int, chance: float) -> float:
    """The trials times the Kullback-Leibler divergence of the share of successes from their chance."""
    if not 0 < chance < 1:
        return 0.0
    surprise = 0.0
    if successes > 0:
        surprise += successes * math.log(successes / (trials * chance))
    if successes < trials:
        surprise += (trials - successes) * math.log((trials - successes) / (trials * (1 - chance)))
    return surprise
