"""The probabilities that a built-in strategy gives are those of its draws, and asking for them changes nothing."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import arena
from arena.core.composition import defines

from .test_contract import SPECS

GAMES = [
    "matrix(row=[[1, 5], [0, 3]], column=[[1, 0], [5, 3]])",  # a dilemma whose first action defects
    "matrix(row=[[20, -10, 3], [0, 10, -7], [1, 1, 1]], column=[[1, 0, 2], [3, 1, 1], [0, 2, 1]])",
    "hide_and_seek(values=[1, 2, 3, 5], flags=3, checks=2)",  # the hider has as many actions as sites
    "contextual_bandit",
]
HOLDERS = ["switch(first=exp3(gamma=0.5), then=ftl, at=9)", "eee(experts=[ucb1, exp3, uniform])"]
MAY_BE_UNKNOWN = ("thompson", "fpl", "associative", "tracking_hider")
CHECKED_ROUNDS = (0, 1, 4, 11, 29)
DRAWS = 300
SAMPLES = []


class Sampler(arena.Strategy):
    """Plays as `held`, and in some rounds notes its probabilities beside the draws of a copy."""

    held: arena.Strategy

    def start(self, seat):
        self.played = 0

    def pick(self):
        if self.played in CHECKED_ROUNDS:
            chances = self.held.probabilities().copy()
            memo = {id(self.rng): np.random.default_rng(self.played), id(self._shared): None}
            twin = copy.deepcopy(self.held, memo)
            draws = 1 if np.allclose(chances, chances.round(), rtol=0, atol=1e-12) else DRAWS
            counts = np.zeros(len(chances))
            for _ in range(draws if len(chances) else 0):
                counts[twin.pick() if defines(twin, "pick") else twin.act()] += 1
            SAMPLES.append((chances, counts, draws))
        return self.held.pick()

    def observe(self, turn):
        self.held.observe(turn)
        self.played += 1


class Asker(arena.Strategy, compiled=True):
    """Plays as `held`, and may first ask for its probabilities. If it `follows` them, they decide its move."""

    held: arena.Strategy
    asks: bool = True
    follows: bool = False

    def act(self):
        if self.asks:
            chances = self.held.probabilities()
            if self.follows and len(chances) > 0:
                return arena.draw(chances, self.rng)
        return self.held.act()

    def observe(self, turn):
        self.held.observe(turn)


def fields(holder, games=GAMES):
    """Each game that the holder fits, with it in the first seat that it fits and uniform players in the others."""
    for game in map(arena.game, games):
        for own in game.seats:
            roles = {seat.role: holder if seat.role == own.role else "uniform" for seat in game.seats}
            try:
                arena.replay(game, roles, rounds=1)
            except arena.InputError:
                continue
            yield game, roles
            break


@pytest.mark.parametrize("spec", SPECS + HOLDERS)
def test_the_probabilities_are_those_of_the_draws(spec):
    SAMPLES.clear()
    for game, roles in fields(Sampler(spec)):
        arena.replay(game, roles, rounds=30, noise=0.1)
    assert len(SAMPLES) > len(CHECKED_ROUNDS)
    for chances, counts, draws in SAMPLES:
        if len(chances) == 0:
            assert spec.startswith(MAY_BE_UNKNOWN)
            continue
        assert chances.dtype == np.float64
        assert chances.sum() == pytest.approx(counts.sum() / draws, abs=1e-8)
        assert chances.min() >= 0 and chances.max() <= 1 + 1e-8
        law = stats.binom(draws, np.minimum(chances, 1))
        assert np.minimum(law.cdf(counts), law.sf(counts - 1)).min() > 1e-6, (chances, counts)


@pytest.mark.parametrize("spec", SPECS + HOLDERS)
def test_asking_does_not_change_play(spec):
    game, roles = next(fields(Asker(spec, name="asker")))
    own = next(role for role, player in roles.items() if player != "uniform")
    silent = roles | {own: Asker(spec, asks=False, name="asker")}
    pd.testing.assert_frame_equal(*(arena.replay(game, field, rounds=60, noise=0.1) for field in (roles, silent)))


@pytest.mark.slow
def test_machine_code_gives_the_same_probabilities(in_both_engines):
    followers = [Asker(spec, follows=True) for spec in SPECS + HOLDERS]
    followers = [player for player in followers if any(fields(player, GAMES[:1]))]
    assert len(followers) > 80
    in_both_engines(GAMES[0], {"row": followers, "column": "uniform"}, 40, 2, noise=0.1)


@pytest.mark.parametrize("spec", ["fpl", "fpl_gr", "fpl_ue", "associative(learner=exp3)"])
def test_where_a_move_is_one_action_these_know_their_probabilities(spec):
    SAMPLES.clear()
    arena.replay("rock_paper_scissors", {"row": Sampler(spec), "column": "uniform"}, rounds=1)
    assert SAMPLES[0][0] == pytest.approx([1 / 3] * 3)
