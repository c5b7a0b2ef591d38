"""A trained player goes on from the state in which it ended, and can be frozen and saved."""

import collections
import json
import pickle

import cloudpickle
import numpy as np
import pandas as pd
import pytest

import arena
from arena.specs import registry

ENGINES = ["python", pytest.param("compiled", marks=pytest.mark.slow)]
GRUDGE = """
import arena
class Grudge(arena.Strategy):
    def begin(self):
        self.crossed = 0
    def act(self):
        return "D" if self.crossed >= 8 else "C"
    def observe(self, turn):
        self.crossed += turn.opponent_action
"""


class Grudge(arena.Strategy, compiled=True):
    """Defects once it has been crossed eight times. It keeps that in several ways."""

    def start(self, seat):
        self.table = np.zeros((2, 2))
        self.row = self.table[1]
        self.sums = np.zeros(2)
        self.last = None

    def begin(self):
        self.crossed = 0

    def act(self):
        return int(self.table[1, 0] >= 8)

    def observe(self, turn):
        self.crossed += turn.opponent_action
        self.row[0] += turn.opponent_action
        self.sums = self.sums + 1
        self.last = turn.opponent_action


class Diarist(arena.Strategy, compiled=True):
    def start(self, seat):
        self.recent = collections.deque(maxlen=2)
        self.rounds = []

    def act(self):
        return 0

    def observe(self, turn):
        self.recent.append(turn.round)
        self.rounds.append(turn.round)


def train(player, label, rounds=5, **settings):
    return arena.tournament("prisoners_dilemma", {"row": player, "column": "defector"}, rounds, 2, **settings).trained(
        label
    )


def cooperation(player, rounds=10, **settings):
    """In how many rounds it cooperates with a defector, in each of three repetitions."""
    results = arena.tournament("prisoners_dilemma", {"row": player, "column": "defector"}, rounds, 3, **settings)
    assert results.faults.empty
    return (results.matches.cooperation[::2] * rounds).round().tolist()


@pytest.mark.parametrize("engine", ENGINES)
def test_a_trained_player_shows_its_attributes_and_starts_every_repetition_from_them(engine):
    player = train(Grudge, "grudge", engine=engine)
    assert isinstance(player, Grudge)
    assert (player.crossed, player.last, player.sums.tolist()) == (5, 1, [5, 5])
    assert player.table.tolist() == [[0, 0], [5, 0]]
    assert cooperation(player, engine=engine) == [3, 3, 3]
    assert cooperation(pickle.loads(pickle.dumps(player)), engine=engine) == [3, 3, 3]
    assert train(player, "grudge trained", rounds=2, engine=engine).crossed == 7
    assert player.crossed == 5
    player.table[1, 0] = 7
    assert cooperation(player, engine=engine) == [1, 1, 1]


@pytest.mark.slow
def test_growing_containers_of_a_compiled_class_are_kept():
    player = train(Diarist, "diarist", engine="compiled")
    assert (list(player.recent), player.rounds) == ([3, 4], [0, 1, 2, 3, 4])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_frozen_player_learns_nothing(engine):
    player = train("ewf(eta=1)", "ewf(eta=1)", engine=engine)
    cooperates = 1 / (1 + np.exp(5 * 0.2))
    results = arena.tournament("prisoners_dilemma", [arena.freeze(player)], 50, 1, record="policy", engine=engine)
    assert results.recorded().query("position == 0").value.to_numpy() == pytest.approx(cooperates)


def test_a_frozen_player_with_a_freeze_method_still_reacts_but_not_through_an_inherited_one():
    class Learning(arena.strategies.TitForTat):
        def start(self, seat):
            super().start(seat)
            self.learnt = 0

        def observe(self, turn):
            super().observe(turn)
            self.learnt += 1

    assert cooperation(arena.freeze("tit_for_tat")) == [1, 1, 1]
    assert train(arena.freeze(Learning(name="x")), "frozen x").player.learnt == 0


def fitting(game):
    seat = arena.tournament(game, ["uniform"], 1, 1).run.games[0].schedule.seats[0]
    for name, registration in registry.registered("strategy").items():
        for spec in registration.examples or [name]:
            [entry, *_] = arena.inputs.players.resolve_players([spec])
            if entry.player.is_trusted and not entry.player.why_unfit(seat):
                yield entry.player.label, spec


@pytest.mark.slow
@pytest.mark.parametrize("game", ["prisoners_dilemma", "hide_and_seek(4, 2, 1)"])
def test_every_built_in_goes_on_with_the_mixed_strategy_that_it_ended_with(game):
    first, second = (seat.role for seat in arena.game(game).seats)
    for label, spec in fitting(game):
        results = arena.tournament(game, {first: spec, second: "uniform(name=other)"}, 12, 1, engine="python")
        player = results.trained(label)
        again = arena.tournament(game, {first: player, second: "uniform"}, 30, 1, engine="python")
        assert len(again.matches) == 2
        if len(player.probabilities()):
            ended, began = (
                arena.tournament(
                    game,
                    {first: its, second: "uniform(name=other)"},
                    12,
                    1,
                    record="policy",
                    points=[point],
                    engine="python",
                ).recorded()
                for its, point in ((spec, 12), (player, 0))
            )
            assert began.value.tolist() == ended.value.tolist(), label


@pytest.mark.slow
def test_machine_code_leaves_the_state_that_the_interpreter_does():
    players = ["exp3", "q_learning", "switch(first=ucb1, then=ewf, at=20)"]
    trained = {}
    for engine in ("python", "compiled"):
        results = arena.tournament("chicken", {"row": players, "column": "uniform"}, 40, 2, noise=0.1, engine=engine)
        trained[engine] = [results.trained(label, 1) for label in results.leaderboard().query("role == 'row'").player]
    played = [arena.tournament("chicken", its, 40, 3, engine=engine).matches for engine, its in trained.items()]
    pd.testing.assert_frame_equal(*played)


@pytest.mark.slow
def test_a_player_from_a_file_is_trained_frozen_and_saved_without_leaving_its_worker(tmp_path):
    (tmp_path / "bot.py").write_text(GRUDGE)
    arena.tournament(
        "prisoners_dilemma", {"row": tmp_path / "bot.py", "column": "defector"}, 5, 1, out=tmp_path / "run"
    )
    player = arena.load(tmp_path / "run").trained("bot")
    with pytest.raises(arena.InputError, match="stays in its worker"):
        player.crossed = 0
    (tmp_path / "bot.py").unlink()
    assert cooperation(arena.save(player, tmp_path / "saved.json")) == [3, 3, 3]
    assert cooperation(arena.save(arena.freeze(player), tmp_path / "frozen.json")) == [10, 10, 10]


@pytest.mark.slow
def test_a_saved_player_enters_under_the_name_of_its_file(tmp_path):
    assert cooperation(arena.save(train(Grudge, "grudge", engine="python"), tmp_path / "old.json")) == [3, 3, 3]
    path = arena.save("tit_for_tat", tmp_path / "plain.json")
    assert json.loads(path.read_text()) == {"spec": "tit_for_tat"}
    assert arena.tournament("prisoners_dilemma", [str(path)], 2, 1).leaderboard().player.tolist() == ["plain"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[1, 2]", "holds no player"),
        ("{", "holds no player"),
        ('{"spec": "nobody"}', "nobody"),
        ('{"made_by": "arena 0.0.1", "state": "", "source": ""}', "saved by arena 0.0.1"),
    ],
)
def test_a_file_that_holds_no_player_is_refused(text, reason, tmp_path):
    (tmp_path / "player.json").write_text(text)
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament("prisoners_dilemma", [tmp_path / "player.json"])


class Closures(arena.Strategy):
    def start(self, seat):
        self.crossed = 0
        self.is_angry = lambda: self.crossed >= 8
        self.lots = collections.defaultdict(lambda player=self: player.rng.random())

    def act(self):
        return int(self.is_angry())

    def observe(self, turn):
        self.crossed += turn.opponent_action
        self.lot = self.lots[self.crossed]


def test_a_function_that_holds_self_belongs_to_the_trained_copy():
    player = train(Closures, "closures")
    assert cooperation(player) == [3, 3, 3]
    assert cooperation(cloudpickle.loads(cloudpickle.dumps(player))) == [3, 3, 3]
    lots = [
        arena.tournament("prisoners_dilemma", {"row": player, "column": "defector"}, 1, 3, record="lot", points=[1])
        .recorded()
        .value.tolist()
        for _ in range(2)
    ]
    assert lots[0] == lots[1] and len(set(lots[0])) == 3


def test_an_edit_that_would_have_no_effect_is_refused():
    with pytest.raises(arena.InputError, match=r"set \.player\.scores"):
        arena.freeze("ewf").scores = [1, 0]


LEARNT = [0]


class Global(arena.Strategy):
    def act(self):
        LEARNT[0] += 1
        return int(LEARNT[0] > 3)


def test_what_cannot_be_kept_or_entered_is_refused_with_the_reason():
    with pytest.raises(arena.InputError, match="learns in a global"):
        train(Global, "global")
    with pytest.raises(arena.InputError, match="no state to keep"):
        train(lambda mine, theirs: "C", "<lambda>")
    results = arena.tournament("battle_of_the_sexes", ["ewf", "exp3"], 5, 1)
    with pytest.raises(arena.InputError, match="several matches; choose one, as in opponent="):
        results.trained("ewf")
    with pytest.raises(arena.InputError, match="as in role="):
        results.trained("ewf", opponent="exp3")
    player = results.trained("ewf", opponent="exp3", role="row")
    with pytest.raises(arena.InputError, match="it was trained as the row"):
        arena.tournament("battle_of_the_sexes", {"row": "ewf", "column": player})
    with pytest.raises(arena.InputError, match="it was trained in battle_of_the_sexes"):
        arena.tournament("rock_paper_scissors", [player])
    with pytest.raises(arena.InputError, match="it was trained in prisoners_dilemma"):
        arena.tournament("hawk_dove", [train("cooperator", "cooperator")])
