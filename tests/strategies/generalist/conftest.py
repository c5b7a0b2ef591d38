from types import SimpleNamespace

import numpy as np
import pytest

import arena
from arena.scheduling.settings import MatchSettings


@pytest.fixture
def seat():
    """Gives a seat of a game."""

    def make(game, index=0, **settings):
        return MatchSettings(**settings).seats(arena.game(game))[index]

    return make


@pytest.fixture
def drive():
    """Plays one part as the row player against a function of both histories, and gives both players' moves."""

    def play(part, seat, opponent, rounds):
        rng = np.random.default_rng(0)
        rewards = arena.scaled(seat.payoffs[0])
        mine, theirs = [], []
        for number in range(rounds):
            chances = np.full(seat.n_actions, 1 / seat.n_actions)
            part.advise(chances)
            own, other = arena.draw(chances, rng), opponent(mine, theirs)
            part.learn(SimpleNamespace(round=number, action=own, opponent_action=other, reward=rewards[own, other]))
            mine.append(own)
            theirs.append(other)
        return np.array(mine), np.array(theirs)

    return play
