import collections
import itertools

import pytest

import arena
from arena.strategies.experts.automata import code_length, enumerate_automata

DILEMMA = "prisoners_dilemma(reward=0.7, sucker=0, temptation=1, punishment=0.3)"
SECOND_PAYS = "matrix(row=[[0], [1]])"
PENNIES = "matching_pennies"


def payoffs(game, player, opponent, rounds, repetitions, **settings):
    results = arena.tournament(game, {"row": [player], "column": [opponent]}, rounds, repetitions, **settings)
    return results.matches.query("role == 'row'").payoff


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "rounds", "mean", "se"),
    [
        ("foe", 1000, 0.6318, 0.001),
        ("foe", 10_000, 0.6802, 0.0002),
        ('foe(schedule="paper")', 10_000, 0.3469, 0.0002),
        ("eee", 10_000, 0.6926, 0.0003),
    ],
)
def test_against_tit_for_tat_it_earns_what_an_independent_simulation_did(player, rounds, mean, se, agrees):
    agrees(payoffs(DILEMMA, player, "tit_for_tat", rounds, 400), mean, se)


@pytest.mark.parametrize("master", ["foe", "eee"])
@pytest.mark.parametrize(("opponent", "best"), [("tit_for_tat", 0.7), ("constant", 1), ("constant(action=1)", 0.3)])
def test_a_master_cooperates_only_where_that_pays(master, opponent, best):
    assert payoffs(DILEMMA, master, opponent, 50_000, 20).mean() == pytest.approx(best, abs=0.02)


def test_the_papers_schedule_cooperates_in_the_end():
    assert payoffs(DILEMMA, 'foe(schedule="paper")', "tit_for_tat", 4_000_000, 2).mean() > 0.55


@pytest.mark.parametrize("master", ["foe", "eee"])
def test_regret_grows_more_slowly_than_the_rounds(master):
    short, long = (1 - payoffs(SECOND_PAYS, master, "constant", rounds, 100).mean() for rounds in (500, 50_000))
    assert long < short / 4


@pytest.mark.slow
@pytest.mark.parametrize("master", ["foe", "eee"])
def test_a_master_finds_the_listed_expert_that_beats_every_constant(master):
    player = f"{master}(experts=[constant, uniform, tit_for_tat])"
    opponent = "cycle(actions=[0, 0, 0, 0, 0, 1, 1, 1, 1, 1])"  # copying wins 8 rounds of 10
    assert payoffs(PENNIES, player, opponent, 50_000, 10).mean() == pytest.approx(0.6, abs=0.05)


@pytest.mark.parametrize(("history", "others_count"), [("real", True), ("own", False)])
def test_an_expert_moves_on_during_the_others_blocks_only_in_the_real_history(history, others_count, moves):
    player = f'foe(experts=[cycle(actions=[0, 1, 1, 0, 1]), constant(action=2)], history="{history}")'
    log = moves("rock_paper_scissors", {"row": [player], "column": ["uniform"]}, rounds=300)
    rock, paper, scissors = arena.game("rock_paper_scissors").actions[0]
    timeline = log if others_count else [move for move in log if move != scissors]
    script = itertools.cycle([rock, paper, paper, rock, paper])
    assert set(log) == {rock, paper, scissors}
    assert all(move in (due, scissors) for move, due in zip(timeline, script, strict=False))


def test_a_master_of_site_pickers_plays_where_subsets_cannot_be_listed():
    roles = {"hider": ["constant"], "seeker": ["foe(experts=[uniform, constant])"]}
    matches = arena.tournament("hide_and_seek(sites=200, flags=20, checks=20)", roles, 5000, 4).matches
    assert matches.query("role == 'seeker'").payoff.mean() > 18


@pytest.mark.parametrize(
    ("arguments", "rounds_before"),
    [
        ("entering_times=[1, 4]", 4 + 4 + 5),
        ("prior=[4, 1]", 4 + 4 + 5),
        ('prior=[5, 4], schedule="paper"', 35),  # 1.25^16 = 35.5
    ],
)
def test_an_expert_first_plays_at_its_entering_time(arguments, rounds_before):
    before, after = (payoffs(SECOND_PAYS, f"foe({arguments})", "constant", rounds_before + n, 200) for n in (0, 1))
    assert before.max() == 0 < after.max()


def test_the_first_block_draws_its_expert_from_the_prior(agrees):
    agrees(payoffs(SECOND_PAYS, "foe(prior=[1, 3], entering_times=[1, 1])", "constant", 1, 4000), 0.75)


def test_automata_come_in_order_of_size_and_number_as_the_minimal_binary_automata_do():
    sizes = [len(actions) for actions, _ in itertools.islice(enumerate_automata(2, 2), 1055)]
    assert sizes == [1] * 2 + [2] * 24 + [3] * 1028 + [4]


@pytest.mark.parametrize(("n_actions", "n_inputs", "count"), [(2, 2, 1054), (3, 2, 400), (2, 3, 114), (2, 1, 18)])
def test_no_two_automata_behave_alike_and_their_priors_sum_to_less_than_one(n_actions, n_inputs, count):
    behaviours, prior = collections.Counter(), 0
    for actions, table in itertools.islice(enumerate_automata(n_actions, n_inputs), count):
        states, answers = [0], []
        for _ in range(6):
            answers += [actions[state] for state in states]
            states = [table[state * n_inputs + move] for state in states for move in range(n_inputs)]
        behaviours[tuple(answers)] += 1
        prior += 2 ** -code_length(len(actions), n_actions, n_inputs)
    assert len(behaviours) == count
    assert prior < 1


def test_over_all_automata_foe_learns_to_predict_what_no_constant_can():
    assert payoffs(PENNIES, 'foe(experts="automata")', "cycle(actions=[0, 1])", 100_000, 4).min() > 0.8


def test_over_all_automata_foe_cooperates_with_tit_for_tat():
    assert payoffs(DILEMMA, 'foe(experts="automata")', "tit_for_tat", 100_000, 4).min() > 0.6  # defecting earns 0.3


@pytest.mark.parametrize(
    ("player", "feedback", "reason"),
    [
        ("foe(experts=[])", None, "empty"),
        ("eee(experts=[])", None, "empty"),
        ("foe(prior=[1, 2, 3])", None, "3 entries for 2 experts"),
        ("foe(prior=[1, 0])", None, "prior"),
        ("foe(entering_times=[2, 3])", None, "must be 1"),
        ('foe(experts="automata", prior=[1])', None, "their own prior"),
        ('foe(experts="automata")', "bandit", "must see"),
        ("foe(experts=[ewf])", "bandit", "it holds ewf"),
        ('foe(schedule="slow")', None, "schedule"),
    ],
)
def test_a_master_that_cannot_play_is_refused_with_the_reason(player, feedback, reason):
    with pytest.raises(arena.InputError, match=reason):
        payoffs(DILEMMA, player, "uniform", 10, 1, feedback=feedback)
