"""Environments pass their libraries' checks, and play the matches of tournaments."""

import random
import sys

import numpy as np
import psutil
import pytest

import arena
from arena.bots.faults import PlayerError

env_checker = pytest.importorskip("gymnasium.utils.env_checker")
pettingzoo_test = pytest.importorskip("pettingzoo.test")

MANY_SITES = "hide_and_seek(sites=40, flags=8, checks=11)"
MATCHES = [
    ("prisoners_dilemma", "gtft", None),
    ("random_game(actions=[2, 3], seed=1)", "ewf", "column"),
    ("public_goods", ["tit_for_tat", "exp3"], "player2"),
    ("bernoulli_bandit", (), None),
    ("testbed", (), None),
    ("contextual_bandit", (), None),
    ("leader_trap", (), None),
    ("auction(players=3)", "q_learning", None),
    ("hide_and_seek", "exp3m", "hider"),
    ("hide_and_seek", "lying_hider(budget=5)", "seeker"),
]
SETTINGS = [{"noise": 0.2}, {"length": "geometric"}]


def play(env, actions=(0, 1, 1), **reset):
    """The rewards of an episode in which the agent goes round these actions, and the last step's info."""
    observation, info = env.reset(**reset)
    rewards = []
    while "total_payoff" not in info:
        observation, reward, terminated, truncated, info = env.step(actions[len(rewards) % len(actions)])
        assert observation in env.observation_space
        assert (terminated or truncated) == ("total_payoff" in info)
        rewards.append(reward)
    return rewards, info


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize("settings", [*SETTINGS, {"rounds": 1}])
@pytest.mark.parametrize(("game", "opponents", "role"), [*MATCHES, (MANY_SITES, "uniform", "seeker")])
def test_gymnasiums_check_passes(game, opponents, role, settings):
    env_checker.check_env(arena.env(game, opponents, role=role, **settings))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("game", [*dict.fromkeys(game for game, *_ in MATCHES), MANY_SITES])
def test_pettingzoos_checks_pass(game, settings):
    pettingzoo_test.parallel_api_test(arena.parallel_env(game, 20, **settings))
    pettingzoo_test.parallel_seed_test(lambda: arena.parallel_env(game, 20, **settings))


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(("game", "opponents", "role"), MATCHES)
def test_episodes_are_the_repetitions_of_a_tournament(game, opponents, role, settings):
    env = arena.env(game, opponents, 30, role=role, name="me", **settings)
    roles = [seat.role for seat in arena.game(game).seats if seat.role != env.seat.role]
    field = dict(zip(roles, opponents if isinstance(opponents, list) else [opponents] * len(roles), strict=True))
    field[env.seat.role] = 'cycle([0, 1, 1], name="me")'
    matches = arena.tournament(game, field, 30, 3, seed=5, engine="python", **settings).matches.query("player == 'me'")
    episodes = [play(env, seed=5), play(env), play(env)]
    assert [len(rewards) for rewards, _ in episodes] == matches.rounds.tolist()
    assert [info["total_payoff"] for _, info in episodes] == pytest.approx((matches.payoff * matches.rounds).tolist())
    log = arena.replay(game, field, 1, rounds=30, seed=5, **settings).query("player == 'me'")
    seen = log.get("believed_payoff", log.payoff).tolist()
    assert play(env, options={"repetition": 1})[0] == episodes[1][0] == pytest.approx(seen)


def test_parallel_episodes_are_those_of_a_tournament_too():
    env = arena.parallel_env("chicken", 50, names=["a", "b"], noise=0.3, seed=2)
    env.reset()
    rewards = [env.step({"row": "Swerve", "column": 1})[1] for _ in range(50)]
    log = arena.replay("chicken", ['constant(0, name="a")', 'constant(1, name="b")'], rounds=50, noise=0.3, seed=2)
    assert [reward for step in rewards for reward in step.values()] == log.payoff.tolist()
    assert env.agents == []


def test_the_observation_holds_the_last_moves_and_the_info_what_each_action_would_have_earned():
    env = arena.env("prisoners_dilemma", "tit_for_tat", 2)
    assert env.reset()[0] == {"action": 2, "opponent_action": 2}
    observation, reward, terminated, truncated, info = env.step(1)
    assert (observation, reward, terminated, truncated) == ({"action": 1, "opponent_action": 0}, 5, False, False)
    assert info["rewards"].tolist() == [3 / 5, 1]
    assert env.step(0)[1:4] == (0, False, True)


def test_the_context_is_that_of_the_next_move():
    env = arena.env("contextual_bandit(means=[[1, 0], [0, 1]])")
    observation, _ = env.reset()
    for _ in range(50):
        observation, reward, *_ = env.step(observation["context"])
        assert reward == 1


@pytest.mark.parametrize(
    ("game", "opponent", "settings", "parts"),
    [
        ("chicken", "exp3", {"feedback": "bandit"}, {"action"}),
        ("hide_and_seek", "uniform", {"role": "seeker"}, {"picks", "pick_rewards"}),
    ],
)
def test_a_seat_with_bandit_feedback_sees_nothing_of_the_others(game, opponent, settings, parts):
    env = arena.env(game, opponent, **settings)
    env.reset()
    observation, *_, info = env.step(0)
    assert observation.keys() == parts and info == {"round": 1}


def test_where_subsets_are_too_many_the_highest_scores_are_picked():
    env = arena.env(MANY_SITES, "constant", role="seeker")
    env.reset()
    observation, *_ = env.step(np.r_[np.zeros(5), np.linspace(1, 0.1, 35)])
    assert np.flatnonzero(observation["picks"]).tolist() == list(range(5, 16))
    assert np.flatnonzero(observation["pick_rewards"]).tolist() == [5, 6, 7]  # the flags are at 0 to 7


class Race(arena.Game):
    """It is over after three steps forward."""

    def describe(self):
        return [arena.Seat("runner", ["wait", "go"], -1, 0)]

    def play(self, ledgers):
        ledgers[0].pay(-1)
        self.steps = ledgers[0].plays[1]

    def is_over(self):
        return self.steps == 3


def test_a_game_that_says_it_is_over_terminates_the_episode():
    env = arena.env(Race(), stop_early=True)
    for _ in range(2):
        env.reset()
        assert [env.step(action)[2:4] for action in (1, 0, 1, 1)] == [(False, False)] * 3 + [(True, False)]


class Gambler(arena.Strategy):
    def act(self):
        return np.random.randint(2) ^ random.getrandbits(1)


def test_the_callers_global_generators_and_an_opponents_do_not_disturb_each_other():
    env = arena.env("matching_pennies", Gambler, 40)
    env.reset()
    np.random.seed(1)
    steps = [(np.random.random(), env.step(0)[1]) for _ in range(40)]
    draws, rewards = map(list, zip(*steps, strict=True))
    assert draws == np.random.RandomState(1).random(40).tolist()
    log = arena.replay("matching_pennies", {"row": 'constant(name="agent")', "column": Gambler}, rounds=40)
    assert rewards == log.payoff[log.role == "row"].tolist()


MOVES_MADE = 0
POLICY = {"move": "C"}


def tires(mine, theirs):
    global MOVES_MADE
    MOVES_MADE += 1
    return "C" if MOVES_MADE <= 3 else "D"


def follows_the_policy(mine, theirs):
    return POLICY["move"]


def test_two_environments_do_not_share_their_opponents_globals():
    envs = [arena.env("prisoners_dilemma", tires, 5) for _ in range(2)]
    for _ in range(2):
        for env in envs:
            env.reset()
        assert [[env.step(0)[1] for env in envs] for _ in range(5)] == [[3, 3]] * 3 + [[0, 0]] * 2
    assert MOVES_MADE == 0


def test_what_the_caller_changes_during_an_episode_is_kept_and_reaches_the_opponent_by_the_next(monkeypatch):
    env = arena.env("prisoners_dilemma", follows_the_policy, 1)
    env.reset()
    monkeypatch.setitem(POLICY, "move", "D")
    env.step(0)
    assert POLICY["move"] == "D"
    assert play(env)[0] == [0]


@pytest.mark.slow
def test_a_file_plays_in_a_process_of_its_own_as_in_a_tournament(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text(
        "import random, sys\nsys.bot_was_here = True\nseen = []\n"
        "def play(mine, theirs):\n    seen.append(1)\n    return 'D' if len(seen) > 20 else random.choice('CD')\n"
    )
    before = set(psutil.Process().children())
    with arena.env("prisoners_dilemma", bot, 30, noise=0.1) as env:
        env.reset()
        env.step(0)
        episodes = [play(env, seed=3)[0], play(env)[0]]
    field = {"row": 'cycle([0, 1, 1], name="agent")', "column": bot}
    matches = arena.tournament("prisoners_dilemma", field, 30, 2, seed=3, noise=0.1).matches.query("role == 'row'")
    assert np.mean(episodes, axis=1) == pytest.approx(matches.payoff)
    assert not hasattr(sys, "bot_was_here") and set(psutil.Process().children()) <= before


@pytest.mark.slow
def test_a_file_that_hangs_is_stopped_and_the_next_episode_starts_anew(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("def play(mine, theirs):\n    while 'D' in theirs:\n        pass\n    return 'C'\n")
    with arena.env("prisoners_dilemma", bot, 5, time_limit=0.5) as env:
        with pytest.raises(PlayerError, match="took more than"):
            play(env)
        with pytest.raises(arena.InputError, match="call reset"):
            env.step(0)
        assert play(env, actions=[0])[0] == [3] * 5


@pytest.mark.parametrize("action", [2, -1, 0.5, None, [0, 1], "X", True])
def test_an_illegal_action_is_refused_and_the_episode_goes_on(action):
    env = arena.env("prisoners_dilemma", "cooperator")
    env.reset()
    with pytest.raises(arena.InputError):
        env.step(action)
    assert env.step(np.array(0))[4]["round"] == 1


@pytest.mark.parametrize(
    ("game", "opponents", "settings", "message"),
    [
        ("chicken", (), {}, "one opponent for each other role"),
        ("chicken", "classics", {}, "one opponent for each other role"),
        ("chicken", {"column": ["ewf", "exp3"]}, {}, "make 2 matches"),
        ("chicken", {"row": "ewf"}, {}, "the other roles are column"),
        ("chicken", "human", {}, "at the terminal"),
        ("chicken", "ewf", {"role": "colum"}, "column"),
        ("chicken", "ewf", {"noize": 0.1}, "noise"),
        ("chicken", "ewf", {"feedback": "expected"}, "feedback"),
        ("testbed", "ucb", {}, "no other seat"),
    ],
)
def test_bad_input_is_refused(game, opponents, settings, message):
    with pytest.raises(arena.InputError, match=message):
        arena.env(game, opponents, **settings)


def test_without_its_library_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(arena.InputError, match=r"pip install \".\[rl\]\""):
        arena.parallel_env("chicken")
