"""Exact expectations by Markov chain. Nothing here uses the arena.

`payoffs[seat][actions...]` is a game. The state of a match is the last round's joint action, as played after noise.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Unconditional:
    """Draws each move from the same probabilities."""

    probabilities: tuple

    def chances(self, seat, last):
        return np.array(self.probabilities)


@dataclass(frozen=True)
class MemoryOne:
    """Plays action 0 with a chance for each last round: (own, other) = 00, 01, 10 and 11."""

    after: tuple
    opening: float = 1.0

    def chances(self, seat, last):
        chance = self.opening if last is None else self.after[2 * last[seat] + last[1 - seat]]
        return np.array([chance, 1 - chance])


def constant(action, n_actions):
    return Unconditional(tuple(np.eye(n_actions)[action]))


def add_noise(chances, noise):
    """A move is kept, or else replaced by one of the other actions."""
    return (1 - noise) * chances + noise * (1 - chances) / (len(chances) - 1)


def next_round(players, last, noise):
    """The chance of each joint action."""
    by_seat = [add_noise(player.chances(seat, last), noise) for seat, player in enumerate(players)]
    return [math.prod(chances) for chances in itertools.product(*by_seat)]


def outcomes(payoffs, players, rounds, noise=0.0, length="fixed"):
    """The expected number of rounds with each joint action, over the expected number of rounds."""
    shape = payoffs.shape[1:]
    first = np.array(next_round(players, None, noise))
    step = np.array([next_round(players, last, noise) for last in np.ndindex(shape)])
    if length == "geometric":
        going_on = 1 - 1 / rounds
        visits = first @ np.linalg.inv(np.eye(len(first)) - going_on * step)
    else:
        visits = sum(first @ np.linalg.matrix_power(step, number) for number in range(rounds))
    return visits.reshape(shape) / rounds


def payoff(payoffs, players, seat=0, **settings):
    """A seat's payoff per round."""
    return float((outcomes(payoffs, players, **settings) * payoffs[seat]).sum())


def frequencies(payoffs, players, seat=0, **settings):
    """How often a seat plays each action."""
    shares = np.moveaxis(outcomes(payoffs, players, **settings), seat, 0)
    return shares.reshape(len(shares), -1).sum(axis=1)


def external_regret(payoffs, players, seat=0, **settings):
    """Per round, against the others' moves as they fell. Exact where one action is best whatever the others do."""
    others = outcomes(payoffs, players, **settings).sum(axis=seat)
    earned = np.array([(table * others).sum() for table in np.moveaxis(payoffs[seat], seat, 0)])
    choices = np.eye(len(earned))
    best = max(add_noise(choice, settings.get("noise", 0.0)) @ earned for choice in choices)
    return best - payoff(payoffs, players, seat, **settings)


def constant_payoffs(payoffs, players, seat=0, **settings):
    """What each constant action earns in a seat, against others who react to it."""
    n_actions = payoffs.shape[1 + seat]
    earned = []
    for action in range(n_actions):
        seated = list(players)
        seated[seat] = constant(action, n_actions)
        earned.append(payoff(payoffs, seated, seat, **settings))
    return np.array(earned)


def table(payoffs, field, **settings):
    """The first seat's payoff, for each player against each."""
    return np.array([[payoff(payoffs, [own, other], **settings) for other in field] for own in field])


def score(payoffs, player, rest, **settings):
    """The first seat's payoff, when each other seat is filled by its own draw from the rest of the field."""
    tables = itertools.product(rest, repeat=len(payoffs) - 1)
    return np.mean([payoff(payoffs, [player, *others], **settings) for others in tables])


def replicate(fitness, shares, generations, steps=4000):
    """The shares of a population after so long under replicator dynamics, by the midpoint rule."""

    def change(shares):
        earned = fitness @ shares
        return shares * (earned - shares @ earned)

    step = generations / steps
    for _ in range(steps):
        shares = shares + step * change(shares + step / 2 * change(shares))
    return shares


def fixation(fitness, mutant, resident, size):
    """The chance that one mutant takes over in a Moran process: Nowak, Evolutionary Dynamics, chapter 7."""
    ratios = []
    for count in range(1, size):
        of_mutant = (count - 1) * fitness[mutant, mutant] + (size - count) * fitness[mutant, resident]
        of_resident = count * fitness[resident, mutant] + (size - count - 1) * fitness[resident, resident]
        ratios.append(of_resident / of_mutant)
    return 1 / (1 + np.cumprod(ratios).sum())
