from types import SimpleNamespace

import numpy as np
import pytest

import arena

pytestmark = pytest.mark.slow
UNEQUAL = "random_game([3, 5], seed=2)"


def payoffs(game, opponent, player="generalist", rounds=200, repetitions=10, **settings):
    evaluator = arena.Evaluator(game, [opponent], rounds, repetitions, engine="compiled", workers=1, **settings)
    return evaluator.payoffs(player)[0]


@pytest.mark.parametrize(
    ("game", "payoff"),
    [
        ("prisoners_dilemma", (199 * 3 + 1) / 200),
        ("battle_of_the_sexes", 2.5),
        ("stag_hunt", 4),
        ("chicken", 0),
    ],
)
def test_with_itself_it_earns_the_fair_share(game, payoff):
    assert payoffs(game, "generalist", repetitions=1) == pytest.approx([payoff])


def test_with_itself_under_noise_it_earns_what_two_cooperators_do(agrees):
    sample = payoffs("prisoners_dilemma", "generalist", repetitions=100, noise=0.05)
    agrees(sample, (199 * (0.9025 * 3 + 0.0475 * 5 + 0.0025) + (0.9025 + 0.0475 * 5 + 0.0025 * 3)) / 200)


@pytest.mark.parametrize(
    ("game", "opponent", "part", "best", "without"),
    [
        ("prisoners_dilemma", "grudger", "convention", 3, 1.5),
        ("chicken", "fictitious_play", "teacher", 1, 0),
        ("prisoners_dilemma", "suspicious_tit_for_tat", "planner", 3, 2),
        ("rock_paper_scissors", "cycle([0, 0, 0, 0, 1, 0, 0, 0, 2, 1, 1, 1, 1, 2, 2, 2])", "guesser", 1, 0.8),
    ],
)
def test_each_part_earns_near_the_best_somewhere_that_the_rest_cannot(game, opponent, part, best, without):
    assert payoffs(game, opponent, rounds=500, repetitions=3).mean() > best - 0.1
    assert payoffs(game, opponent, f"generalist({part}=False)", rounds=500, repetitions=3).mean() < without


def test_with_nothing_but_safety_it_plays_the_maxmin_mixture(agrees):
    alone = "generalist(convention=False, teacher=False, planner=False, guesser=False)"
    agrees(payoffs("matrix(row=[[3, -1], [-2, 1]])", "constant(0)", alone, repetitions=30), 1 / 7)


@pytest.mark.parametrize("safety", [True, False])
def test_only_its_safety_keeps_it_near_the_value_against_an_opponent_that_reads_its_chances(seat, safety):
    place = seat("matching_pennies", rounds=100)
    player = arena.strategies.Generalist(planner=False, safety=safety)
    player.start(place)
    player.begin()
    total = 0
    for number in range(100):
        expected = player.probabilities() @ place.payoffs[0]
        total += expected.min()
        own = player.probabilities().argmax()
        player.observe(SimpleNamespace(round=number, action=own, opponent_action=expected.argmin()))
    assert (total > -2 * (2 + 0.3 * 10)) == safety


def test_it_allows_for_noise_that_reverses_every_move():
    assert payoffs("matching_pennies", "constant(0)", noise=1.0).mean() > 0.9


@pytest.mark.parametrize(
    ("game", "settings"),
    [("rock_paper_scissors", {"noise": 0.05}), (UNEQUAL, {"length": "geometric"})],
)
def test_both_engines_agree_once_it_plans_and_guesses(in_both_engines, game, settings):
    in_both_engines(game, {"row": ["uniform"], "column": ["generalist(teacher=False)"]}, 40, 1, **settings)


def test_its_probabilities_are_those_of_its_moves():
    players = {"row": ["generalist(convention=False, teacher=False)"], "column": ["uniform"]}
    results = arena.tournament(UNEQUAL, players, 50, 1, record=["policy"], points=list(range(1, 51)), engine="compiled")
    policy = results.recorded("policy").query("role == 'row'").pivot(index="round", columns="position", values="value")
    played = results.replay(*(names[0] for names in players.values())).query("role == 'row'").action
    numbers = [arena.game(UNEQUAL).actions[0].index(name) for name in played]
    assert policy.sum(axis=1).tolist() == pytest.approx([1] * 50)
    assert len(set(numbers)) > 1 and (policy.to_numpy()[np.arange(49), numbers[1:]] > 0).all()


@pytest.mark.parametrize(
    ("game", "settings", "reason"),
    [
        ("random_game([2, 33])", {}, "at most 32 actions"),
        ("prisoners_dilemma", {"feedback": "bandit"}, "must see the moves of one opponent"),
        ("public_goods", {}, "must see the moves of one opponent"),
        ("hide_and_seek", {}, "tables of payoffs"),
    ],
)
def test_it_is_refused_where_it_does_not_fit(game, settings, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament(game, {arena.game(game).seats[0].role: ["generalist"]}, **settings)


def test_frozen_it_follows_the_play_but_learns_nothing():
    results = arena.tournament("rock_paper_scissors", {"row": "generalist", "column": "cycle([0, 1, 2])"}, 12, 1)
    frozen = arena.freeze(results.trained("generalist", 0))
    later = arena.tournament(
        "rock_paper_scissors", {"row": frozen, "column": "cycle([0, 1, 2])"}, 9, 1, engine="python"
    )
    before, after = results.trained("generalist", 0), later.trained(frozen.label, 0).player
    assert later.matches.query("role == 'row'").payoff.tolist() == [1]
    assert (after.the_planner.evidence == before.the_planner.evidence).all()
    assert (after.the_guesser.regression.weights == before.the_guesser.regression.weights).all()
