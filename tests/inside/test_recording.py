"""`record=` keeps attributes and mixed strategies, alike in every engine, in workers and in stored runs."""

import numpy as np
import pandas as pd
import pytest

import arena

COUNTER = """
import arena
class Counter(arena.Strategy):
    def start(self, seat):
        self.crossed = 0
    def act(self):
        return 0
    def probabilities(self):
        return [1, 0]
    def observe(self, turn):
        self.crossed += turn.opponent_action
"""


class Counter(arena.Strategy, compiled=True):
    def start(self, seat):
        self.crossed = 0
        self.seen = np.zeros((2, 2))
        self.sums = np.zeros(2)
        self.plays = [0, 0]
        self.constant = 7

    def act(self):
        return 0

    def observe(self, turn):
        self.crossed += turn.opponent_action
        self.seen[turn.action, turn.opponent_action] += 1
        self.sums = self.sums + turn.rewards
        self.plays[turn.action] += 1

    @property
    def doubled(self):
        return 2 * self.crossed


class PlainCounter(Counter):
    pass


class Pot(arena.Game, compiled=True):
    """Every round adds both moves to a pot."""

    def describe(self):
        return [arena.Seat(role, ["0", "1"], 0, 1, feedback="bandit") for role in ("a", "b")]

    def start(self, ledgers):
        self.pot = 0

    def play(self, ledgers):
        for ledger in ledgers:
            self.pot += ledger.action
            ledger.pay(float(ledger.action))


def against_alternator(player, **settings):
    players = {"row": player, "column": "cycle([0, 1])"}
    return arena.tournament("prisoners_dilemma", players, 10, 2, points=[0, 3, 10], **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "engine", "played_by"),
    [(Counter, "python", "python"), (Counter, "compiled", "compiled"), (PlainCounter, "compiled", "both")],
)
def test_a_row_holds_the_value_after_that_many_rounds(player, engine, played_by):
    results = against_alternator(player, record=["crossed", "seen", "sums", "plays", "constant"], engine=engine)
    expected = {
        "crossed": [0, 1, 5],
        "seen": [0, 0, 0, 0, 2, 1, 0, 0, 5, 5, 0, 0],
        "sums": [0, 0, 1.2, 2.2, 3, 6],
        "plays": [0, 0, 3, 0, 10, 0],
        "constant": [7, 7, 7],
    }
    assert results.engines().engine.tolist() == [played_by]
    for name, values in expected.items():
        assert results.recorded(name).value.tolist() == pytest.approx(values * 2)
    table = results.recorded("seen")
    assert list(table) == ["game", "role", "player", "opponent", "repetition", "round", "position", "value"]
    assert table["round"].tolist() == np.repeat([0, 3, 10] * 2, 4).tolist()
    assert table.position.tolist() == [0, 1, 2, 3] * 6


@pytest.mark.slow
def test_a_property_is_read_in_python_while_the_opponent_stays_compiled():
    results = against_alternator(Counter, record="doubled", engine="compiled")
    assert results.recorded().value.tolist() == [0, 2, 10] * 2
    assert results.engines().engine.tolist() == ["both"]


@pytest.mark.parametrize("engine", ["python", pytest.param("compiled", marks=pytest.mark.slow)])
def test_an_attribute_of_the_game_stands_under_the_role_game(engine):
    players = {"a": "constant(1)", "b": "cycle([0, 1])"}
    table = arena.tournament(Pot(), players, 4, 1, record="pot", points=[1, 4], engine=engine).recorded()
    assert table.role.tolist() == ["game", "game"]
    assert table.value.tolist() == [1, 6]


def test_the_policy_of_exponential_weights_is_the_softmax_of_its_rewards():
    players = {"row": "ewf(eta=0.5)", "column": "defector"}
    results = arena.tournament("prisoners_dilemma", players, 8, 1, record="ewf(eta=0.5):policy", points=[0, 8])
    cooperates = 1 / (1 + np.exp(0.5 * 8 * 0.2))
    assert results.recorded().value.tolist() == pytest.approx([0.5, 0.5, cooperates, 1 - cooperates])


def test_a_policy_over_subsets_is_recorded_by_site():
    players = {"hider": "mixed([0.5, 0.25, 0.25])", "seeker": "uniform"}
    table = arena.tournament("hide_and_seek(3, 2, 1)", players, 2, 1, record="policy", points=[2]).recorded()
    assert table.value[table.role == "hider"].tolist() == [0.75, 0.75, 0.5]


@pytest.mark.slow
def test_recording_changes_no_result_and_is_alike_in_both_engines(in_both_engines):
    arguments = "public_goods(players=3)", ["ewf", "exp3"], 30, 4
    settings = {"noise": 0.1, "length": "geometric"}
    recorded = in_both_engines(*arguments, record=["policy", "scores"], **settings)
    pd.testing.assert_frame_equal(recorded.matches, arena.tournament(*arguments, **settings).matches)
    table = recorded.recorded("policy").merge(recorded.matches)
    assert (table["round"] <= table.rounds).all()
    assert table.groupby(["role", "player", "opponent", "repetition", "round"]).value.sum().to_numpy() == pytest.approx(
        1
    )


@pytest.mark.slow
def test_a_stored_recording_is_loaded_and_resumed_with_a_new_player_from_a_file(tmp_path):
    (tmp_path / "bot.py").write_text(COUNTER)
    settings = {"rounds": 20, "noise": 0.2, "record": ["policy", "played"], "points": [5, 20]}
    arena.tournament("prisoners_dilemma", ["ewf", "gtft"], repetitions=3, out=tmp_path / "run", **settings)
    players = ["ewf", "gtft", tmp_path / "bot.py"]
    arena.tournament("prisoners_dilemma", players, repetitions=20, out=tmp_path / "run", **settings)
    unbroken = arena.tournament("prisoners_dilemma", players, repetitions=20, **settings)
    for name in settings["record"]:
        pd.testing.assert_frame_equal(arena.load(tmp_path / "run").recorded(name), unbroken.recorded(name))
    assert set(pd.read_csv(tmp_path / "run" / "recorded.csv").name) == {"policy", "played"}
    with pytest.raises(arena.InputError, match="different experiment, with record="):
        arena.tournament("prisoners_dilemma", players, out=tmp_path / "run", **settings | {"record": "policy"})


@pytest.mark.slow
def test_a_file_whose_start_fails_is_disqualified_and_the_others_are_recorded(tmp_path):
    (tmp_path / "good.py").write_text(COUNTER)
    (tmp_path / "bad.py").write_text(COUNTER.replace("self.crossed = 0", "1 / 0"))
    results = arena.tournament("prisoners_dilemma", [tmp_path, "defector"], 5, 1, record="crossed", points=[5])
    assert results.faults.player.tolist() == ["bad"]
    assert results.recorded().query("opponent == 'defector'").value.tolist() == [5]


def test_points_as_a_list_give_the_rounds_of_the_curves_and_leave_the_verdict_alone():
    listed = arena.tournament("matching_pennies", ["ewf"], 1000, 3, points=[300, 100])
    usual = arena.tournament("matching_pennies", ["ewf"], 1000, 3)
    assert listed.curves()["round"].unique().tolist() == [100, 300]
    pd.testing.assert_frame_equal(listed.convergence(), usual.convergence())


class Grows(arena.Strategy):
    def start(self, seat):
        self.history = [0]
        self.empty = []
        self.mood = "calm"

    def act(self):
        self.history.append(0)
        return 0


class Overruling(arena.strategies.Ewf):
    def act(self):
        super().act()
        return 0


class Wavering(arena.strategies.Gradual):
    def choose(self):
        return int(self.rng.random() < 0.5)


class ByName(Grows):
    def probabilities(self):
        return {"C": 1.0}


@pytest.mark.parametrize(
    ("player", "settings", "reason"),
    [
        (ByName, {"record": "policy"}, "No policy can be had of by_name"),
        (Counter, {"record": "crosed"}, "crossed"),
        (Counter, {"record": "nobody:crossed"}, "player or game in record"),
        (Counter, {"record": "policy"}, "No policy can be had of counter"),
        ("thompson", {"record": "policy"}, "No policy can be had of thompson"),
        (Overruling, {"record": "policy"}, "No policy can be had of overruling"),
        (Wavering, {"record": "policy"}, "No policy can be had of wavering"),
        (Grows, {"record": "empty"}, "is empty before the first round"),
        (Grows, {"record": "mood"}, "something else than numbers"),
        (Grows, {"record": "history"}, "no longer does"),
        (Counter, {"record": "seen", "repetitions": 10**6}, "passes the limit"),
        (Counter, {"points": [5, 300]}, "a match has only 200"),
    ],
)
def test_what_cannot_be_recorded_is_refused_with_the_reason(player, settings, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament("prisoners_dilemma", [player], engine="python", **settings)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_class_may_mean_something_else_by_the_optional_names(engine):
    class Attribute(arena.Strategy, compiled=True):
        def start(self, seat):
            self.probabilities = np.array([0.0, 1.0])

        def act(self):
            self.has_converged = True
            return arena.draw(self.probabilities, self.rng)

    class Parameter(arena.Strategy, compiled=True):
        probabilities: list[float]

        def act(self):
            return int(self.probabilities[1])

    class Method(arena.Strategy, compiled=True):
        def probabilities(self):
            return {"defect": 1 / 0}

        def act(self):
            return 1

    results = arena.tournament("prisoners_dilemma", [Attribute, Parameter([0, 1]), Method], 5, 2, engine=engine)
    assert results.leaderboard().score.tolist() == [1, 1, 1]
    assert set(results.engines().engine) == {engine}
    assert results.convergence().policy_gap.isna().all()


@pytest.mark.slow
def test_figures_draw_values_over_time_and_paths():
    pennies = arena.tournament("matching_pennies", ["ewf(eta=0.3)"], 50, 2, record=["policy", "scores"])
    [path, *_] = arena.figures.paths(pennies, repetition=1).axes[0].lines
    heads = pennies.recorded("policy").query("repetition == 1 and position == 0")
    assert path.get_xdata() == pytest.approx(heads.value[heads.role == "row"].to_numpy())
    assert path.get_ydata() == pytest.approx(heads.value[heads.role == "column"].to_numpy())
    line = arena.figures.recorded(pennies, "scores").axes[0].lines[0]
    scores = pennies.recorded("scores").query("role == 'row' and position == 0")
    assert line.get_ydata() == pytest.approx(scores.groupby("round").value.mean().to_numpy())
    throws = arena.tournament("rock_paper_scissors", ["ewf"], 20, 1, record="policy")
    assert len(arena.figures.paths(throws).axes) == 2
