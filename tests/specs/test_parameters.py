"""Parameters hide nothing that the arena uses, and labels and solutions follow their edits."""

import subprocess
import sys

import pytest

import arena

GAME = "prisoners_dilemma"


def test_a_parameter_may_be_called_kind():
    @arena.register
    class Kindly(arena.Strategy):
        kind: str = "nice"

        def act(self):
            return int(self.kind != "nice")

    assert arena.tournament(GAME, ['kindly(kind="mean")'], 1, 1).matches.payoff[0] == 1


@pytest.mark.parametrize(("base", "name"), [(arena.Game, "seats"), (arena.Strategy, "label"), (arena.Strategy, "pick")])
def test_a_parameter_that_would_hide_a_member_is_refused_with_its_class(base, name):
    with pytest.raises(arena.InputError, match=f"cannot have a parameter {name}"):
        type("Mine", (base,), {"__annotations__": {name: int}, name: 2})


def test_compiled_may_stand_in_the_body():
    class InBody(arena.Strategy):
        compiled = True

        def act(self):
            return 1

    assert arena.tournament(GAME, [InBody], 1, 1).engines().engine[0] == "compiled"


def test_label_seats_and_solution_follow_an_edit_and_earlier_results_do_not():
    game = arena.game("bernoulli_bandit(means=[0.1, 0.9])")
    before = arena.tournament(game, ["constant(0)"], 5, 1)
    assert arena.solve(game).equilibria[0][0].tolist() == [0, 1]
    game.means = (0.9, 0.1, 0.5)
    assert game.label == "bernoulli_bandit(means=[0.9, 0.1, 0.5])"
    assert arena.solve(game).equilibria[0][0].tolist() == [1, 0, 0]
    assert before.games == ["bernoulli_bandit(means=[0.1, 0.9])"]
    assert before.frequencies().equilibrium.tolist() == [0, 1]


def test_an_edited_parameter_is_checked_and_labelled():
    player = arena.strategies.Exp3(gamma=0.1)
    player.gamma = 0.2
    assert arena.tournament(GAME, [player], 1, 1).leaderboard().player[0] == "exp3(gamma=0.2)"
    player.gamma = 7
    with pytest.raises(arena.InputError, match="gamma must be"):
        arena.tournament(GAME, [player], 1, 1)


def test_the_payoffs_of_a_matrix_game_cannot_be_replaced():
    game = arena.game(GAME)
    with pytest.raises(arena.InputError, match="cannot be changed"):
        game.payoffs = -game.payoffs


def test_strategies_in_a_dict_are_started(moves):
    class Chooses(arena.Strategy):
        options: dict[str, arena.Strategy]

        def act(self):
            return self.options["mean"].act()

    assert moves(GAME, [Chooses({"nice": "cooperator", "mean": "defector"})], rounds=2) == ["D", "D"]


@pytest.mark.parametrize(
    ("players", "parameter"),
    [
        ("memory_one(chances=[1, {0.1, 0.3, 0.5}, 1, 0])", "chances[1]"),
        (f"switch(first=cycle({[0] * 100}), then=gtft(generosity={{0.1, 0.3, 0.5}}), at=1)", "generosity"),
    ],
)
def test_a_sweep_is_found_in_a_list_and_in_a_label_that_was_cut_short(players, parameter):
    table = arena.tournament(GAME, {"row": players, "column": "defector"}, 2, 1).sweep()
    assert table.setting.tolist() == [0.1, 0.3, 0.5]
    assert set(table.parameter) == {parameter}


def test_every_public_name_is_listed_and_reached_from_a_bare_import():
    script = """import arena
assert {"tournament", "solve", "games"} <= set(dir(arena))
print(arena.games.chicken(), arena.strategies.memory_one([1, 0, 1, 0]))"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "chicken memory_one(chances=[1, 0, 1, 0])\n"


def test_a_setting_that_a_replay_lacks_is_bad_input():
    with pytest.raises(arena.InputError, match="engine"):
        arena.replay(GAME, "uniform", engine="python")


def test_a_history_of_one_move_does_not_equal_that_move(moves):
    assert moves(GAME, {"row": lambda m, t: "D" if t == "D" else "C", "column": "defector"}, rounds=2) == ["C", "C"]
