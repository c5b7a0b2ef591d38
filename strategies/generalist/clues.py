"""Hints at the opponent's next move, from both players' habits."""

import math

import numpy as np

import arena

from .contexts import ContextCounts, Fading
from .stage import Stage, replies
from .symmetries import find_symmetries
from .vectors import add, dot, fill

LENGTHS = (1, 2, 3, 5, 10, 20)  # of the contexts, in rounds
FADINGS = (Fading(1.0, 1.0), Fading(0.8, 1.0), Fading(0.0, 1.0), Fading(1.0, 0.98))
OVERALL_FADINGS = (Fading(1.0, 1.0), Fading(0.98, 1.0), Fading(0.9, 1.0), Fading(0.0, 1.0))  # without a context
DOUBT = 2.0  # counts that differ by much less than this lean only a little
DEPTH = 3  # of second-guessing


class Clues:
    """Each clue is a habit, read in one way.

    A habit is one player's counts in one context. It leans towards the moves that are above their mean count, and more
    so with more counts, up to a limit. The opponent's habit may be read as its next move. An own habit may be read as
    what the opponent expects, and will best-respond to. And the opponent may foresee either reading, and best-respond
    to the best response to that, once or twice.
    """

    def __init__(self, stage: Stage) -> None:
        self.contexts = _make_contexts(stage)
        self.n_own = stage.n_own
        self.width = sum(counts.n_columns for counts in self.contexts)
        self.leanings = np.zeros((stage.n_own + stage.n_other, self.width))
        self.scratch = np.zeros(self.width)
        self.readings = _make_readings(stage)
        self.is_read = np.asarray(self.readings.any(axis=2))
        self.size = len(self.readings) * self.width

    def gather(self) -> None:
        """Look up the habits for the coming round."""
        column = 0
        for counts in self.contexts:
            counts.recall(self.leanings, column)
            column += counts.n_columns
        self._squash(self.leanings[: self.n_own])
        self._squash(self.leanings[self.n_own :])

    def _squash(self, counts: arena.Floats) -> None:
        """Turn each column of a player's counts into a leaning: the differences from the mean, at a length below 1."""
        means = self.scratch
        fill(means, 0.0)
        for move in range(len(counts)):
            add(means, 1 / len(counts), counts[move])
        for move in range(len(counts)):
            add(counts[move], -1.0, means)
        squares = self.scratch
        fill(squares, DOUBT * DOUBT)
        for move in range(len(counts)):
            row = counts[move]
            for column in range(len(row)):
                squares[column] += row[column] * row[column]
        for move in range(len(counts)):
            row = counts[move]
            for column in range(len(row)):
                row[column] /= math.sqrt(squares[column])

    def vote(self, weights: arena.Floats, out: arena.Floats) -> None:
        """Fill `out` with the support for each of the opponent's moves, from a weight for each clue."""
        fill(out, 0.0)
        for reading in range(len(self.readings)):
            part = weights[reading * self.width : (reading + 1) * self.width]
            for move in range(len(self.leanings)):
                if self.is_read[reading, move]:
                    add(out, dot(part, self.leanings[move]), self.readings[reading, move])

    def credit(self, outcome: arena.Floats, out: arena.Floats) -> None:
        """Add to `out` how well each clue agrees with an `outcome`, which has a number for each opponent's move."""
        for reading in range(len(self.readings)):
            part = out[reading * self.width : (reading + 1) * self.width]
            for move in range(len(self.leanings)):
                agreement = dot(self.readings[reading, move], outcome)
                if agreement != 0:
                    add(part, agreement, self.leanings[move])

    def learn(self, own: int, other: int) -> None:
        for counts in self.contexts:
            counts.learn(own, other)


def _make_contexts(stage: Stage) -> list[ContextCounts]:
    """No context; and the own moves, the opponent's and both, as they are and up to the game's symmetries."""
    cells = np.arange(stage.own.size).reshape(stage.own.shape)
    own, other = np.divmod(cells, stage.n_other)
    symmetries = find_symmetries(stage)
    groups = [symmetries[:1], symmetries] if len(symmetries) > 1 else [symmetries]
    contexts = [ContextCounts(own, symmetries[:1], [0], OVERALL_FADINGS)]
    for group in groups:
        for symbols in (own, other, cells):
            contexts.append(ContextCounts(symbols, group, LENGTHS, FADINGS))
    return contexts


def _make_readings(stage: Stage) -> arena.Floats:
    """`[reading, move, other]`: how far a leaning to a move, of either player, speaks for a move of the opponent."""
    their_replies = replies(stage.other_chosen)
    second_guess = replies(stage.own_chosen.T) @ their_replies
    as_repeated = np.vstack([np.zeros(stage.own.shape), np.eye(stage.n_other)])
    as_answered = np.vstack([their_replies, np.zeros((stage.n_other, stage.n_other))])
    readings = [as_repeated]
    for depth in range(DEPTH):
        for first in (as_repeated, as_answered):
            reading = first @ np.linalg.matrix_power(second_guess, depth)
            tells_apart = len(np.unique(reading[reading.any(axis=1)].round(9), axis=0)) > 1
            if tells_apart and not any(np.allclose(reading, known) for known in readings):
                readings.append(reading)
    return np.array(readings)
