"""Evolution against closed forms and nashpy."""

import nashpy
import numpy as np
import pytest

import arena

A, B = "constant(action=0)", "constant(action=1)"


def pure(game, actions=2):
    return arena.tournament(game, [f"constant(action={action})" for action in range(actions)], 1, 1)


def constant_fitness(advantage):
    return pure(arena.MatrixGame([[advantage] * 2, [1, 1]], [[advantage, 1]] * 2))


def path(evolution):
    return evolution.shares.pivot_table("share", "generation", ["role", "player"])


def test_the_replicator_follows_nashpy():
    found = path(pure("chicken").evolve(start={A: 1, B: 3}, generations=5))
    game = nashpy.Game(arena.game("chicken").payoffs[0])
    assert found.to_numpy() == pytest.approx(game.replicator_dynamics([0.25, 0.75], found.index.to_numpy()), abs=1e-5)


def test_two_populations_follow_nashpy():
    found = path(pure("battle_of_the_sexes").evolve(start={A: 0.7, B: 0.3}, generations=3))
    game, start = nashpy.Game(*arena.game("battle_of_the_sexes").payoffs), np.array([0.7, 0.3])
    rows, columns = game.asymmetric_replicator_dynamics(start, start, found.index.to_numpy())
    assert np.hstack([found["row"], found["column"]]) == pytest.approx(np.hstack([rows, columns]), abs=1e-5)


def test_rock_paper_scissors_keeps_the_product_of_its_shares():
    found = path(pure("rock_paper_scissors", 3).evolve(start={A: 0.7, B: 0.2, "constant(action=2)": 0.1}))
    assert found.prod(axis=1).to_numpy() == pytest.approx(0.014, rel=1e-4)


def test_mutation_keeps_a_loser_alive_and_nothing_else_brings_one_in():
    # With an advantage of 1 and a rate of 0.1 the loser's share x solves x (1 - x) = 0.1 (0.5 - x).
    assert constant_fitness(2).evolve(mutation=0.1).outcome.share[1] == pytest.approx((1.1 - 1.01**0.5) / 2, rel=1e-5)
    assert constant_fitness(2).evolve(start={B: 1}).outcome.share.tolist() == [1, 0]


@pytest.mark.parametrize("graph", [None, "cycle", "grid"])
def test_a_mutant_takes_over_with_morans_chance_on_any_regular_graph(graph):
    evolution = constant_fitness(1.5).evolve("moran", population=16, start={A: 1, B: 15}, graph=graph, repetitions=8000)
    mutant, chance = evolution.outcome.set_index("player").loc[A], (1 - 1 / 1.5) / (1 - 1.5**-16)
    assert mutant.fixation == pytest.approx(chance, abs=4 * (chance * (1 - chance) / 8000) ** 0.5)
    assert graph or evolution.invasion.loc[A, B] == pytest.approx(chance)


def test_a_star_amplifies_selection():
    star = [(0, leaf) for leaf in range(1, 16)]
    outcome = constant_fitness(1.5).evolve("moran", start={A: 1, B: 15}, graph=star, generations=5000).outcome
    assert outcome.set_index("player").fixation_low[A] > 0.4


def test_the_simulation_agrees_with_the_exact_chance_where_fitness_depends_on_the_population():
    evolution = pure("prisoners_dilemma").evolve(
        "moran", population=10, start={A: 9, B: 1}, selection=0.5, repetitions=8000
    )
    assert evolution.outcome.set_index("player").fixation[B] == pytest.approx(evolution.invasion.loc[B, A], abs=0.02)


def test_the_moran_process_is_the_same_compiled_and_interpreted(monkeypatch):
    def shares(births):
        monkeypatch.setattr("arena.evolution.moran.WORTH_COMPILING", births)
        return pure("chicken").evolve("moran", population=9, mutation=0.1, generations=20, repetitions=5).shares

    assert shares(0).equals(shares(10**9))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"process": "morane"}, "process"),
        ({"population": 10}, "Moran"),
        ({"start": {"constant(action=7)": 1}}, "did you mean"),
        ({"start": {A: -1}}, "at least 0"),
        ({"mutation": 2}, "mutation"),
        ({"generations": 1e12}, "limited"),
        ({"process": "moran", "population": 10**6}, "limited"),
        ({"process": "moran", "graph": "grid", "population": 10}, "square"),
        ({"process": "moran", "graph": [1, 2]}, "pairs"),
    ],
)
def test_bad_rules_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(arena.InputError, match=cause):
        pure("chicken").evolve(**arguments)


def test_a_slow_graph_runs_until_the_populations_are_decided():
    outcome = constant_fitness(1).evolve("moran", graph="cycle", repetitions=200).outcome
    assert outcome.fixation.tolist() == pytest.approx([0.5, 0.5], abs=0.14)


def test_undecided_populations_leave_the_chance_of_fixation_open():
    outcome = constant_fitness(1).evolve("moran", generations=1, repetitions=20).outcome
    assert outcome.fixation.isna().all()
    assert outcome[["fixation_low", "fixation_high", "undecided"]].to_numpy() == pytest.approx(
        np.array([[0, 1, 1]] * 2)
    )


def test_counts_set_the_population_and_the_rest_of_a_share_goes_to_the_others():
    assert pure("chicken").evolve("moran", start={A: 1, B: 9}, repetitions=2).population == 10
    assert sorted(pure("rock_paper_scissors", 3).evolve(start={A: 0.2}).outcome.start) == pytest.approx([0.2, 0.4, 0.4])
