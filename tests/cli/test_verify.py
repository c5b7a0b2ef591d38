"""`arena verify`."""


def test_verify_exits_with_0_only_for_nash(arena):
    assert arena("verify prisoners_dilemma defector --rounds 50 --repetitions 2")[0] == 0
    assert arena("verify prisoners_dilemma defector cooperator --rounds 50 --repetitions 2")[0] == 1


def test_verify_judges_play_in_the_game_as_noise_makes_it(arena):
    status, out, _ = arena("verify prisoners_dilemma defector --noise 0.1 --repetitions 3")
    assert status == 0
    assert "Nash equilibrium of the one-shot game with noise 0.1" in out
    assert "C: 0.1, D: 0.9" in out
    assert "reacts" not in out


def test_verify_does_not_promise_tit_for_tat_a_gain_from_defecting(arena):
    status, out, _ = arena("verify prisoners_dilemma tit_for_tat --rounds 100 --repetitions 2")
    verdict, policy_regret, _ = [line for line in out.splitlines() if line.startswith("•")]
    assert (status, "would have" in out) == (1, False)
    assert "no equilibrium of the one-shot game" in verdict
    assert "it earned 3, and the best constant action, C, earns 3" in policy_regret


def test_verify_says_who_found_the_nearest_equilibrium(arena):
    assert "nashpy" in arena("verify matching_pennies uniform --rounds 50 --repetitions 2")[1]


def test_verify_shows_no_equilibrium_where_there_are_contexts(arena):
    status, out, _ = arena("verify 'contextual_bandit([[0.9, 0.1], [0.1, 0.9]])' 'constant(0)' --repetitions 2")
    assert status == 1
    assert "distance" not in out


def test_verify_judges_the_repeated_game_beside_the_one_shot_game(arena):
    status, out, _ = arena("verify prisoners_dilemma grudger --rounds 2 --length geometric --repetitions 20")
    assert status == 1
    assert "grudger v grudger is an equilibrium of the repeated game" in out
