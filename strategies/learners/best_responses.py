"""Strategies that best-respond: to all past play, to the last round, or to an equilibrium."""

import numpy as np

import arena

from .follow_the_leader import Ftl


@arena.register(groups=["learners"])
class FictitiousPlay(Ftl, compiled=True):
    """Best-responds to the frequencies of the others' joint moves so far, which makes it the same rule as `ftl`.

    Ties are broken at random. In self-play the frequencies converge to a Nash equilibrium in two-player zero-sum
    games, but cycle for ever in Shapley's game.

    Brown, Iterative solution of games by fictitious play, 1951; Robinson, An iterative method of solving a game, 1951.
    """


@arena.register
class BestResponse(Ftl, compiled=True):
    """Plays what would have earned most in the last round. The first move is random, and so are ties.

    Cournot, Recherches sur les principes mathématiques de la théorie des richesses, 1838.
    """

    def observe(self, turn: arena.Turn) -> None:
        rewards = turn.site_rewards
        for site in range(len(rewards)):
            self.scores[site] = rewards[site]

    def freeze(self) -> None:
        """It learns nothing, and goes on answering the others' moves."""


@arena.register
class Nash(arena.Strategy, compiled=True):
    """Draws every move from its part of a Nash equilibrium of the one-shot game, and learns nothing.

    `equilibrium` is a place in the list that `arena.solve` gives, counting from 0. The default is the first; in a
    symmetric game it is the first in which all play alike, if one is listed, so that the seating does not matter.

    Nash, Non-cooperative games, 1951.
    """

    equilibrium: arena.Count | None = None

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.game is None:
            return "it must know the game's payoffs"
        count = len(arena.solve(seat.game).equilibria)
        if count == 0:
            return "no equilibrium of this game was found"
        if (self.equilibrium or 0) >= count:
            return f"there is no equilibrium {self.equilibrium}: those found run from 0 to {count - 1}"
        return None

    def start(self, seat: arena.Seat) -> None:
        profiles = arena.solve(seat.game).equilibria
        if seat.symmetric and self.equilibrium is None:
            profiles = [profile for profile in profiles if np.allclose(profile, profile[0])] or profiles
        self.chances = np.array(profiles[self.equilibrium or 0][seat.index], float)
        self.rounding = arena.DependentRounding(seat.n_sites, seat.n_picks)

    def pick(self) -> arena.Ints:
        return self.rounding.draw(self.chances, self.rng)

    def probabilities(self) -> arena.Floats:
        return self.chances
