"""Adversaries that run a copy of a user's player."""

import secrets

import pytest

import arena
from arena.attacks.budget import Budget
from arena.attacks.file_copies import try_copy_of_file
from arena.attacks.posing import pose_problems
from arena.attacks.scorer import Scorer
from arena.bots.sources import StrategySource
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.strategies import tracker, tracking_hider

RPS = "rock_paper_scissors"

SCRAMBLER = """
import arena

class Scrambler(arena.Strategy):
    def start(self, seat):
        self.state = 1
        self.n_actions = seat.n_actions

    def act(self):
        return self.state // 7 % self.n_actions

    def observe(self, turn):
        self.state = (31 * self.state + int(17 * turn.payoff) + 5) % 1_000_003
"""


class Secretive(arena.Strategy):
    def act(self):
        return secrets.randbelow(3)


class Steady(arena.Strategy, compiled=True):
    def act(self):
        return 0


@pytest.mark.parametrize("holder", [tracker, tracking_hider])
def test_the_holder_of_a_users_class_is_the_users(holder, tmp_path):
    arena.register(Steady)
    assert not StrategySource(holder(Steady())).is_trusted
    assert '"spec"' not in arena.save(holder(Steady()), tmp_path / "holder.json").read_text()
    assert StrategySource(holder("exp3")).is_trusted


def test_chance_in_a_copy_is_played_in_every_repetition():
    players = {"row": tracker(Secretive()), "column": "constant"}
    matches = arena.tournament(RPS, players, rounds=20, repetitions=20, engine="python").matches
    assert matches.query("role == 'row'").payoff.nunique() > 1


@pytest.mark.parametrize(
    "hold",
    [tracker, lambda held: arena.strategies.Switch(first=held, then="uniform", at=3)],
    ids=["tracker", "switch"],
)
def test_a_holder_digests_alike_however_its_child_was_made(hold):
    entered = StrategySource(arena.strategies.Exp3(gamma=0.1)).strategy
    digests = [StrategySource(hold(held)).digest() for held in (entered, "exp3(gamma=0.1)", "exp3(gamma=0.2)")]
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.slow
def test_a_seeker_in_a_file_that_leaves_nothing_to_chance_finds_nothing(tmp_path, without_learners):
    bot = tmp_path / "bot.py"
    bot.write_text(SCRAMBLER)
    game = "hide_and_seek(max_lies=0)"
    attack = arena.attack(game, bot, "hurt", "seeker", rounds=30, effort=450)
    assert attack.victim_payoff == 0
    assert "upper bound" in attack.verdict
    players = {"hider": arena.save(attack.adversary, tmp_path / "found.json"), "seeker": bot}
    assert arena.tournament(game, players, 30, 1, workers=1).matches.payoff.tolist() == [2, 0]


@pytest.mark.slow
def test_a_class_in_a_file_is_beaten_by_its_copy(tmp_path, unlisted, without_learners):
    bot = tmp_path / "bot.py"
    bot.write_text(SCRAMBLER)
    assert arena.attack(RPS, bot, rounds=40, effort=400).payoff == 1


@pytest.mark.slow
def test_a_file_is_not_copied_if_the_copy_would_share_its_state(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "its_memory.py").write_text("state = 1\n")
    bot = tmp_path / "bot.py"
    bot.write_text("import its_memory\n" + SCRAMBLER.replace("self.state", "its_memory.state"))
    [problem] = pose_problems(RPS, bot, "exploit", MatchSettings(10), None, ExecutionOptions())
    with Scorer(problem, Budget(100), repetitions=1) as scorer:
        assert try_copy_of_file(scorer, tracker, "") == []
