import pytest

import arena


def payoffs(game, player, opponent, rounds=20_000, repetitions=10, **settings):
    results = arena.tournament(game, {"row": [player], "column": [opponent]}, rounds, repetitions, **settings)
    return results.matches.query("role == 'row'").payoff


@pytest.mark.slow
@pytest.mark.parametrize(("discount", "payoff"), [(0.9, 3), (0.1, 1)])
def test_it_cooperates_with_tit_for_tat_only_if_it_is_patient(discount, payoff):
    player = f"q_learning(discount={discount}, epsilon=1, decay=100)"
    assert payoffs("prisoners_dilemma", player, "tit_for_tat").mean() == pytest.approx(payoff, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("opponent", ["cycle(actions=[0, 1, 2])", "tit_for_tat"])
def test_it_beats_whoever_the_last_joint_action_gives_away_except_when_it_explores(opponent):
    assert payoffs("rock_paper_scissors", "q_learning(epsilon=0.1)", opponent).mean() == pytest.approx(0.9, abs=0.02)


def test_it_is_refused_where_it_cannot_see_the_others_moves():
    with pytest.raises(arena.InputError, match="must see the others' moves"):
        payoffs("prisoners_dilemma", "q_learning", "uniform", feedback="bandit")
