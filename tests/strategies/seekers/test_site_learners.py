"""EXP3 by site, ComBand and the leaders, against enumeration, closed forms and their regret bounds."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

import arena
from arena.strategies.seekers.comband import Comband, ProductLaw
from arena.strategies.seekers.exp3m import Exp3m

SEEKERS = ["exp3m", "fpl", "fpl_gr", "fpl_ue", "comband"]


def seeker_rows(game, hider, seeker, rounds, repetitions, **settings):
    roles = {"hider": [hider], "seeker": [seeker]}
    return arena.tournament(game, roles, rounds, repetitions, workers=1, **settings).matches.query("role == 'seeker'")


def subsets(sites, picks):
    return np.array([np.isin(range(sites), each) for each in itertools.combinations(range(sites), picks)], float)


def watch(learner, check, game, hider, rounds):
    """Plays `learner` as the seeker, and calls `check(learner, turn)` before it observes each turn."""
    seen = []

    class Watcher(arena.Strategy):
        held: arena.Strategy = learner

        def pick(self):
            return self.held.pick()

        def observe(self, turn):
            check(self.held, turn)
            seen.append(turn.round)
            self.held.observe(turn)

    arena.replay(game, {"hider": [hider], "seeker": [Watcher()]}, rounds=rounds)
    assert len(seen) == rounds


def test_exp3m_has_the_chances_of_the_textbook_rule_also_when_capped():
    sites, picks, gamma, scores, capped_rounds = 6, 3, 0.3, np.zeros(6), []

    def check(learner, turn):
        weights, share, level = np.exp(scores), (1 / picks - gamma / sites) / (1 - gamma), np.inf
        if weights.max() >= share * weights.sum():
            level = brentq(lambda top: top / np.minimum(weights, top).sum() - share, 1e-9, weights.max())
            capped_rounds.append(turn.round)
        held = np.minimum(weights, level)
        chances = picks * ((1 - gamma) * held / held.sum() + gamma / sites)
        assert learner.chances == pytest.approx(chances)
        for site, reward in zip(turn.picks, turn.pick_rewards, strict=True):
            scores[site] += (weights[site] < level) * picks * gamma / sites * reward / chances[site]

    game = "hide_and_seek(values=[4, 3, 1, 2, 1, 1], flags=2, checks=3)"
    watch(Exp3m(gamma=gamma), check, game, "switch(first=constant, then=uniform, at=60)", 150)
    assert capped_rounds


def test_comband_has_the_estimates_of_the_rule_over_all_subsets():
    table, gamma, eta, scores = subsets(6, 3), 0.2, 0.3, np.zeros(20)

    def check(learner, turn):
        assert -eta * table @ learner.losses == pytest.approx(scores, abs=1e-6)
        weights = np.exp(scores - scores.max())
        chances = (1 - gamma) * weights / weights.sum() + gamma / len(table)
        inverse = np.linalg.pinv(table.T * chances @ table)
        scores[:] -= eta * (1 - turn.pick_rewards.mean()) * table @ inverse @ np.isin(range(6), turn.picks)

    watch(Comband(gamma=gamma, eta=eta), check, "hide_and_seek(sites=6, checks=3)", "constant", 40)


@given(st.lists(st.floats(-30, 30), min_size=2, max_size=7), st.integers(1, 7))
def test_the_product_law_has_the_second_moments_of_enumeration(exponents, picks):
    sites = len(exponents)
    table, law, image = subsets(sites, min(picks, sites)), ProductLaw(sites, min(picks, sites)), np.zeros(sites)
    weights, vector = np.exp(table @ exponents), np.arange(1.0, sites + 1)
    law.weigh(np.exp(exponents))
    law.multiply(vector, image)
    assert image == pytest.approx(table.T * weights @ table @ vector / weights.sum(), abs=1e-9)


@pytest.mark.parametrize(
    "seeker",
    [
        "exp3m(gamma=0.3)",
        "fpl_gr(scale=5)",
        "fpl_ue(scale=20, resamples=30, gamma=0.1)",
        "comband(gamma=0.3, eta=0.05)",
    ],
)
def test_it_learns_200_sites_with_20_flags(seeker):
    game = "hide_and_seek(sites=200, flags=20, checks=20)"
    assert seeker_rows(game, "constant", seeker, 1500, 1, engine="compiled").payoff.item() > 1.5 * 20 * 20 / 200


def test_exp3m_learns_10_000_sites():
    game = "hide_and_seek(sites=10000, flags=1000, checks=1000)"
    assert seeker_rows(game, "constant", "exp3m(gamma=0.3)", 300, 1, engine="compiled").payoff.item() > 4 * 100


@pytest.mark.slow
@pytest.mark.parametrize("length", ["fixed", "hidden"])
@pytest.mark.parametrize("seeker", SEEKERS)
def test_regret_by_default_grows_about_as_the_root_of_the_rounds(seeker, length):
    hider = "mixed(probabilities=[0.5, 0.2, 0.1, 0.1, 0.1, 0])"
    short, long = (
        seeker_rows("hide_and_seek(sites=4)", hider, seeker, rounds, 10, length=length, engine="compiled").regret.mean()
        for rounds in (1000, 16_000)
    )
    assert 0 < long < 16**0.7 * short


@pytest.mark.parametrize(
    ("seeker", "bound"),
    [
        ("exp3m", 2 * math.sqrt((math.e - 1) * 2 * 5000 * 8 * math.log(4))),
        ("fpl_gr", 3 * 2 * math.sqrt(2 * 8 * 5000 * (math.log(4) + 1))),
    ],
)
def test_regret_stays_under_the_bound_against_a_hider_that_moves(seeker, bound):
    hider = "switch(first=constant(action=27), then=constant, at=1000)"
    assert seeker_rows("hide_and_seek(sites=8)", hider, seeker, 5000, 20).regret.mean() < bound


def test_following_the_leader_loses_every_round_of_an_alternation_and_perturbing_it_does_not():
    game, rounds = "matrix(row=[[0.5, 0, 1], [0, 1, 0]])", 2000
    roles = {"row": ["ftl", "fpl"], "column": ["switch(first=constant, then=cycle(actions=[1, 2]), at=1)"]}
    rows = arena.tournament(game, roles, rounds, 30, workers=1).matches.query("role == 'row'").groupby("player")
    assert rows.payoff.max()["ftl"] * rounds <= 0.5
    assert rows.regret.mean()["fpl"] < 2 * math.sqrt(2 * rounds * math.log(2))


def row_player(spec, game, rounds):
    return arena.tournament(game, {"row": [spec], "column": ["constant"]}, rounds, 4000).matches.query("role == 'row'")


def test_fpl_opens_with_the_chance_that_its_prior_gives(agrees):
    # The difference of two Exp(1) draws exceeds d with chance exp(-d)/2.
    agrees(row_player("fpl(prior=[1, 4])", "matrix(row=[[1], [0]])", 1).payoff, 1 / 8)


@pytest.mark.parametrize(
    ("spec", "scale"), [("fpl", lambda t: math.sqrt(t / (2 * math.log(2)))), ("fpl(scale=4)", lambda t: 4)]
)
def test_fpl_follows_a_growing_lead_as_its_scale_says(spec, scale, agrees):
    expected = np.mean([1 - math.exp(-(t - 1) / scale(t)) / 2 for t in range(1, 21)])
    agrees(row_player(spec, "matrix(row=[[1], [0]])", 20).payoff, expected)


@pytest.mark.parametrize(
    ("seeker", "message"),
    [
        ("exp3m(gamma=1.27)", "gamma"),
        ("fpl(scale=0)", "scale"),
        ("fpl(prior=[1, 0, 1, 1, 1])", "prior"),
        ("fpl(prior=[1, 2])", "2 weights for 5 sites"),
        ("fpl_gr(resamples=0)", "resamples"),
        ("comband(gamma=0)", "gamma"),
        ("ftl", "what every action would have earned"),
    ],
)
def test_a_seeker_that_cannot_play_is_refused(seeker, message):
    with pytest.raises(arena.InputError, match=message):
        seeker_rows("hide_and_seek", "uniform", seeker, 5, 1)
