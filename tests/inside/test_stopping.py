"""With `stop_early`, a repetition ends when the game or all its learners say so."""

import pandas as pd
import pytest

import arena

ENGINES = ["python", pytest.param("compiled", marks=pytest.mark.slow)]


class Tiring(arena.Strategy, compiled=True):
    """Cooperates in its first 20 rounds."""

    after: int

    def start(self, seat):
        self.played = 0

    def act(self):
        return int(self.played >= 20)

    def observe(self, turn):
        self.played += 1

    def has_converged(self):
        return self.played >= self.after


class PlainTiring(Tiring):
    pass


class Race(arena.Game, compiled=True):
    def describe(self):
        return [arena.Seat("runner", ["rest", "run"], 0, 1, feedback="bandit")]

    def start(self, ledgers):
        self.distance = 0

    def play(self, ledgers):
        self.distance += ledgers[0].action
        ledgers[0].pay(float(ledgers[0].action))

    def is_over(self):
        return self.distance == 3


@pytest.mark.parametrize("engine", ENGINES)
def test_a_match_ends_when_every_learner_in_it_has_converged(engine):
    players = [Tiring(30, name="a"), PlainTiring(70, name="b"), "defector"]
    results = arena.tournament("prisoners_dilemma", players, 100, 2, stop_early=True, engine=engine)
    rounds = results.matches.groupby(["player", "opponent"]).rounds.mean().unstack()
    assert rounds.to_numpy().tolist() == [[30, 70, 30], [70, 70, 70], [30, 70, 100]]
    assert results.head_to_head().loc["a", "defector"] == pytest.approx(10 / 30)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("after", "rounds"), [(30, [10, 30]), (50, [10, 50]), (4, [4]), (90, [10, 50, 80])])
def test_the_values_of_the_last_round_are_recorded(after, rounds, engine):
    settings = {"stop_early": True, "record": "played", "points": [10, 50, 80], "engine": engine}
    table = arena.tournament("prisoners_dilemma", {"row": Tiring(after), "column": "defector"}, **settings).recorded()
    assert table["round"].tolist() == table.value.tolist() == rounds * 100


def test_nothing_ends_early_unless_that_is_asked_for():
    assert set(arena.tournament("prisoners_dilemma", [PlainTiring(3)], 50, 1).matches.rounds) == {50}
    assert set(arena.tournament(Race(), ["uniform"], 50, 1, engine="python").matches.rounds) == {50}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_ends_its_match_and_the_payoff_is_the_total_over_all_rounds(engine, agrees):
    results = arena.tournament(Race(), ["uniform"], 1000, 300, stop_early=True, engine=engine)
    agrees(results.matches.rounds, 6)  # the mean of a negative binomial
    assert results.leaderboard().score[0] == pytest.approx(3 / results.matches.rounds.mean())


@pytest.mark.parametrize(("after", "late_gap"), [(20, 2), (60, 0), (500, 0)])
def test_the_last_stretch_lies_before_the_early_end(after, late_gap):
    results = arena.tournament("prisoners_dilemma", [PlainTiring(after)], 10**6, 1, stop_early=True, engine="python")
    assert results.convergence().late_nash_gap[0] == pytest.approx(late_gap)


@pytest.mark.slow
def test_early_ends_meet_noise_random_lengths_replays_and_stored_runs(in_both_engines, tmp_path):
    arguments = "prisoners_dilemma", ["q_learning(patience=10, initial=0)"], 80, 12
    settings = {"noise": 0.05, "length": "geometric", "stop_early": True}
    results = in_both_engines(*arguments, **settings)
    unstopped = arena.tournament(*arguments, **settings | {"stop_early": False}).matches.rounds
    assert (results.matches.rounds <= unstopped).all() and (results.matches.rounds < unstopped).any()
    arena.tournament(*arguments, out=tmp_path, **settings)
    loaded = arena.load(tmp_path)
    pd.testing.assert_frame_equal(loaded.convergence(), results.convergence())
    for repetition, rounds in results.matches.groupby("repetition").rounds.first().items():
        assert len(loaded.replay(repetition=repetition)) == 2 * rounds


def test_stopping_early_is_refused_where_nobody_can_stop():
    with pytest.raises(arena.InputError, match="has_converged"):
        arena.tournament("prisoners_dilemma", ["tit_for_tat"], stop_early=True)
