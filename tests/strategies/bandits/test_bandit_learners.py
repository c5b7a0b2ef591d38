"""What the bandit learners earn, beside separate simulations and the bounds that their papers prove."""

import math

import pytest

import arena

EASY = "bernoulli_bandit(means=[0.5, 0.7, 0.4])"
BIASED = "matrix(row=[[2, -1], [0, 1]])"


def play(game, players, rounds, repetitions, **settings):
    return arena.tournament(game, players, rounds, repetitions, engine="compiled", workers=1, **settings).matches


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shift", "player", "mean", "se"),
    [
        (0, "epsilon_greedy(epsilon=0)", 1.0221, 0.0136),
        (0, "epsilon_greedy(epsilon=0.1)", 1.2991, 0.0118),
        (0, "epsilon_greedy(epsilon=0, initial=5, step_size=0.1)", 1.3065, 0.0129),
        (0, "ucb(c=2)", 1.3657, 0.0136),
        (4, "gradient_bandit(step_size=0.1)", 5.3781, 0.0134),
        (4, "gradient_bandit(step_size=0.1, baseline=False)", 5.0987, 0.0146),
    ],
)
def test_payoffs_on_the_testbed_agree_with_a_separate_simulation(shift, player, mean, se, agrees):
    agrees(play(f"testbed(arms=10, shift={shift})", [player], 1000, 2000).payoff, mean, se)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "mean", "se"),
    [
        ("thompson", 18.2298, 0.4632),
        ("ucb1", 88.4633, 0.5117),
        ("exp3", 191.9199, 1.0254),
        ("exp3(gamma=0.019586, eta=0.019586)", 90.4081, 0.7571),
        ("exp3p", 275.4972, 1.0493),
        ("exp3ix", 125.6867, 0.5513),
        ("tsallis_inf", 55.2918, 0.5386),
    ],
)
def test_regrets_on_bernoulli_arms_agree_with_a_separate_simulation(player, mean, se, agrees):
    agrees(play(EASY, [player], 5000, 500).regret, mean, se)


@pytest.mark.parametrize(
    ("opponent", "mean", "se"),
    [
        ("constant(action=1)", 70.595, 0.213),
        ("switch(first=constant(action=1), then=constant(action=0), at=250)", -44.217, 1.4255),
    ],
)
def test_exp3s_regret_against_a_script_agrees_with_a_separate_simulation(opponent, mean, se, agrees):
    matches = play(BIASED, {"row": ["exp3(gamma=0.040169, eta=0.040169)"], "column": [opponent]}, 500, 2000)
    agrees(matches.query("role == 'row'").regret, mean, se)


@pytest.mark.parametrize(
    ("game", "player", "rounds", "role", "mean", "se"),
    [
        (BIASED, "exp3(gamma=0.012703, eta=0.012703)", 5000, "row", 0.496, 0.0007),
        ("hide_and_seek(sites=5, flags=2, checks=2)", "exp3(gamma=0.25)", 500, "seeker", 0.808, 0.0015),
    ],
)
def test_exp3s_payoff_in_self_play_agrees_with_a_separate_simulation(game, player, rounds, role, mean, se, agrees):
    matches = play(game, [player], rounds, 400)
    agrees(matches.payoff[matches.role == role], mean, se)


# The first action is the better for a third of the match, and then much the worse.
TURNCOAT = arena.game(f"reward_table(rewards={[[0.6, 0.4, 0]] * 7000 + [[0, 1, 0.3]]}, repeat_from=7000)")
ADVERSARIES = pytest.mark.parametrize(
    ("game", "size"), [(EASY, 3), ("leader_trap", 2), (TURNCOAT, 3)], ids=["coins", "trap", "turncoat"]
)
T = 20_000


@ADVERSARIES
def test_expected_regret_against_an_adversary_is_within_the_proven_bounds(game, size):
    regret = play(game, ["exp3", "tsallis_inf"], T, 20).groupby("player").regret.mean()
    assert regret["exp3"] <= 2.63 * math.sqrt(T * size * math.log(size))
    assert regret["tsallis_inf"] <= 4 * math.sqrt(size * T) + 1


@pytest.mark.slow
@ADVERSARIES
def test_regret_is_within_the_high_probability_bounds_in_95_runs_of_100(game, size):
    regret = play(game, ["exp3p", "exp3ix"], T, 40).groupby("player").regret.quantile(0.95)
    log_size = math.log(size)
    assert regret["exp3p"] <= 5.15 * math.sqrt(T * size * math.log(size / 0.05))
    confidence = (math.sqrt(2 * size * T / log_size) + 1) * math.log(2 / 0.05)
    assert regret["exp3ix"] <= 2 * math.sqrt(2 * size * T * log_size) + confidence


def test_regret_grows_no_faster_than_a_square_root_when_the_length_is_hidden():
    matches = play(EASY, ["exp3", "exp3p", "exp3ix"], T, 30, length="geometric")
    assert (matches.regret <= 5.15 * (matches.rounds * 3 * math.log(3)) ** 0.5).all()


def test_stochastic_learners_have_logarithmic_regret():
    rounds, gaps = 100_000, (0.2, 0.3)
    players = ["ucb1", "kl_ucb", "thompson", "tsallis_inf"]
    regret = play(EASY, players, rounds, 10).groupby("player").regret.mean()
    assert regret["ucb1"] <= sum(8 * math.log(rounds) / gap + (1 + math.pi**2 / 3) * gap for gap in gaps)
    assert regret["tsallis_inf"] <= sum((4 * math.log(rounds) + 12) / gap for gap in gaps)
    assert max(regret["kl_ucb"], regret["thompson"]) <= 1.2 * 3.856 * math.log(rounds)


def test_a_constant_epsilon_costs_its_share_of_the_gaps_for_ever_and_a_decaying_one_does_not(agrees):
    players = ['epsilon_greedy(name="constant")', 'epsilon_greedy(epsilon=1, decay=200, name="decaying")']
    early, late = (play(EASY, players, rounds, 40).set_index("player").regret for rounds in (20_000, 40_000))
    agrees((late - early)["constant"], 0.1 * 20_000 * 0.5 / 3)
    agrees((late - early)["decaying"], 200 * math.log(2) * 0.5 / 3)


def test_a_constant_step_tracks_drifting_means_better_than_an_average():
    players = ['epsilon_greedy(name="average")', 'epsilon_greedy(step_size=0.1, name="step")']
    optimal = play("testbed(spread=0, drift=0.01)", players, 10_000, 60).groupby("player").optimal.mean()
    assert optimal["step"] > optimal["average"] + 0.1


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_thompson_beats_ucb_on_normal_payoffs_of_any_scale(scale):
    game = f"testbed(shift={4 * scale}, spread={scale}, deviation={scale})"
    regret = play(game, ["thompson", f'ucb(c={2 * scale}, name="ucb")'], 1000, 100).groupby("player").regret.mean()
    assert regret["thompson"] < 0.7 * regret["ucb"]


@pytest.mark.parametrize("learner", ["thompson", "ucb1", "exp3"])
def test_only_an_associative_learner_profits_from_the_context(learner, agrees):
    game = "contextual_bandit(means=[[0.9, 0.1], [0.1, 0.9]])"
    agrees(play(game, [learner], 2000, 50).payoff, 0.5)
    assert play(game, [f"associative(learner={learner})"], 2000, 50).payoff.mean() > 0.82
