import math
from types import SimpleNamespace

import numpy as np
import pytest

import arena
from arena.core.composition import SharedState

BIASED = "matrix(row=[[2, -1], [0, 1]])"
SWITCH = "switch(first=constant(action=1), then=constant(action=0), at=250)"


def row(game, player, opponent, rounds, repetitions, **settings):
    results = arena.tournament(game, {"row": [player], "column": [opponent]}, rounds, repetitions, **settings)
    return results.matches.query("role == 'row'")


@pytest.mark.parametrize(("opponent", "mean", "se"), [("constant(action=1)", 52.341, 0.1345), (SWITCH, 1.198, 0.1909)])
def test_ewf_has_the_regret_of_an_independent_simulation(opponent, mean, se, agrees):
    agrees(row(BIASED, "ewf(eta=0.040169)", opponent, 500, 2000).regret, mean, se)


@pytest.mark.parametrize(("length", "horizon"), [("fixed", lambda t: 100), ("hidden", lambda t: t + 1)])
def test_against_a_constant_the_default_rate_gives_the_regret_in_closed_form(length, horizon, agrees):
    mistakes = sum(1 / (1 + math.exp(math.sqrt(8 * math.log(2) / horizon(t)) * t * 2 / 3)) for t in range(100))
    agrees(row(BIASED, "hedge", "constant(action=1)", 100, 4000, length=length).regret, 2 * mistakes)


@pytest.mark.parametrize("opponent", ["uniform", "cycle(actions=[0, 1])", SWITCH, "ewf(eta=5)"])
def test_ewf_keeps_its_regret_bound(opponent):
    assert row(BIASED, "ewf", opponent, 2000, 200).regret.mean() < 3 * math.sqrt(2000 * math.log(2) / 2)


def test_ewf_learns_to_defect_against_tit_for_tat():
    assert row("prisoners_dilemma", "ewf", "tit_for_tat", 10_000, 20).payoff.between(1, 1.05).all()


def test_ewf_is_refused_where_it_sees_only_its_own_payoff():
    with pytest.raises(arena.InputError, match="what every action would have earned"):
        row(BIASED, "ewf", "uniform", 10, 1, feedback="bandit")


def late_gap(game, player, rounds):
    results = arena.tournament(game, {"row": [player], "column": [player]}, rounds, 20)
    return results.convergence().late_nash_gap.item()


@pytest.mark.parametrize("game", [BIASED, "matrix(row=[[0, -1, 3], [1, 0, -2], [-3, 2, 0]])"])
def test_the_optimists_current_strategy_converges_where_ewfs_cycles(game):
    early, late = (late_gap(game, "optimistic_ewf", rounds) for rounds in (1000, 100_000))
    assert late < early / 2
    assert late < late_gap(game, "ewf", 100_000) / 4


def test_the_textbook_optimist_counts_the_last_round_twice(agrees):
    mistakes = 0.5 + sum(1 / (1 + math.exp(0.3 * (t + 1) * 2 / 3)) for t in range(1, 50))
    agrees(row(BIASED, "optimistic_ewf(eta=0.3, block=1)", "constant(action=1)", 50, 4000).regret, 2 * mistakes)


def test_the_optimist_has_little_regret_when_every_prediction_is_wrong():
    actions = [block % 2 for block in range(1, 201) for _ in range(block)]
    regret = row("matching_pennies", "optimistic_ewf", f"cycle(actions={actions})", len(actions), 20).regret
    assert regret.mean() < 2 * len(actions) ** 0.75


def started(strategy, seat):
    return SharedState(np.random.default_rng(0), np.zeros(1, np.int64)).start_copy(strategy, seat)


@pytest.mark.parametrize("learner", [arena.strategies.Ewf, arena.strategies.OptimisticEwf])
@pytest.mark.parametrize("eta", [None, 0, 1e308])
def test_the_prior_is_the_first_mixed_strategy(learner, eta):
    player = started(learner(eta=eta, prior=[3, 1]), arena.game(BIASED).seats[0])
    assert player.probabilities() == pytest.approx([0.75, 0.25])


def test_a_falling_rate_does_not_wear_the_prior_away():
    player = started(arena.strategies.Ewf(prior=[0.9, 0.1]), arena.game(BIASED).seats[0])
    for _ in range(99):
        player.observe(SimpleNamespace(rewards=np.array([0.25, 0.5])))
    odds = 9 * math.exp(-math.sqrt(8 * math.log(2) / 100) * 99 / 4)
    assert player.probabilities()[0] == pytest.approx(odds / (1 + odds))


def test_a_prior_of_the_wrong_length_is_refused():
    with pytest.raises(arena.InputError, match="3 weights for 2 actions"):
        row(BIASED, "optimistic_ewf(prior=[1, 1, 1])", "uniform", 10, 1)


@pytest.mark.parametrize(
    ("spec", "distance"),
    [("ewf({})", 0.29789), ("optimistic_ewf({}, block=1)", 0.02924), ("optimistic_ewf({})", 0.02924)],
)
def test_with_expected_feedback_they_are_the_textbook_rules(spec, distance):
    players = {"row": spec.format("eta=0.1, prior=[0.6, 0.4]"), "column": spec.format("eta=0.1")}
    results = arena.tournament(
        "matching_pennies", players, 1000, 1, feedback="expected", record="policy", points=[1000]
    )
    heads = results.recorded("policy").query("position == 0").value
    assert math.dist(heads, [0.5, 0.5]) == pytest.approx(distance, abs=5e-6)
