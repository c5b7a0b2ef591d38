"""A player that stays in Python plays under the compiled loop as it does in the interpreter."""

import copy
import gc
import random
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest

import arena

GAME = "prisoners_dilemma"
KEPT = []


class Recaller(arena.Strategy):
    """Keeps every other turn, and a copy of the rest."""

    def start(self, seat):
        self.turns = []

    def act(self):
        assert [turn.round for turn in self.turns] == list(range(len(self.turns)))
        return int(sum(turn.payoff + turn.action for turn in self.turns[-3:])) % 2

    def observe(self, turn):
        self.turns.append(turn if turn.round % 2 else copy.deepcopy(turn))


class Follower(arena.Strategy):
    def start(self, seat):
        self.sums = np.zeros(seat.n_actions)
        self.sees = seat.sees_rewards

    def begin(self):
        self.sums += self.rng.random(len(self.sums))

    def act(self):
        return self.sums.argmax()

    def observe(self, turn):
        if self.sees:
            self.sums += turn.rewards
        else:
            self.sums[turn.picks] += turn.pick_rewards - random.random()


class Rebinder(arena.Strategy):
    def act(self):
        self.act = lambda: np.int64(1)
        return True


class Compiled(arena.Strategy, compiled=True):
    def act(self):
        return int(self.rng.random() < 0.5)


def coin(mine, theirs):
    return random.choice("CD")


def counter(mine, theirs):
    return (theirs.count(theirs[0]) + (mine[0] in theirs)) % 2 if mine else 1


def compare(game, players, rounds=40, **settings):
    compiled, interpreted = (
        arena.tournament(game, players, rounds, 3, engine=engine, workers=1, **settings)
        for engine in ("compiled", "python")
    )
    pd.testing.assert_frame_equal(compiled.matches, interpreted.matches, check_exact=True)
    pd.testing.assert_frame_equal(compiled.curves(), interpreted.curves(), check_exact=True)
    return set(compiled.engines().engine)


@pytest.mark.parametrize(
    ("game", "players", "settings"),
    [
        (GAME, [Recaller, Follower, Rebinder, counter, "exp3"], {"noise": 0.1}),
        (GAME, {"row": [Compiled, coin], "column": [Compiled, coin]}, {}),
        (GAME, [Recaller, counter, "exp3"], {"length": "geometric"}),
        (GAME, [Recaller, Follower, "exp3"], {"feedback": "bandit"}),
        ("random_game(actions=20)", [Follower, counter, lambda mine, theirs: 19 - len(mine) % 5, "exp3"], {}),
        ("public_goods(players=3)", [Recaller, Follower, "uniform"], {"noise": 0.1}),
        ("bernoulli_bandit", [Recaller, Follower, "ucb1"], {}),
    ],
)
def test_both_engines_give_the_same(game, players, settings):
    assert compare(game, players, **settings) == {"both", "compiled"}


def test_a_seat_whose_turn_holds_more_is_interpreted():
    assert compare("hide_and_seek", {"hider": "uniform", "seeker": Recaller}) == {"python"}


def test_a_long_history_counts_and_finds_as_a_list_does():
    def checker(mine, theirs):
        plain = list(theirs)
        assert (theirs.count("D"), "D" in theirs, "x" in theirs) == (plain.count("D"), "D" in plain, False)
        return "C"

    assert compare(GAME, {"row": checker, "column": "tit_for_tat"}, 1_200, noise=0.01) == {"both"}


def test_a_fault_keeps_its_exception_line_and_round():
    def late(mine, theirs):
        KEPT.append(None)
        return ["C"][len(KEPT) > 60]

    KEPT.clear()
    with pytest.raises(IndexError) as raised:
        arena.tournament(GAME, {"row": late, "column": "uniform"}, 100, 2, engine="compiled", workers=1)
    assert (raised.value.fault.line, raised.value.fault.round) == (late.__code__.co_firstlineno + 2, 60)


def test_no_reference_to_a_move_or_a_turn_is_lost_or_left():
    move = "".join(["D", ""])

    def references():
        arena.tournament(GAME, [lambda mine, theirs: move, Follower], 500, 4, noise=0.1, engine="compiled", workers=1)
        gc.collect()
        return sys.getrefcount(move), sum(isinstance(value, arena.Turn) for value in gc.get_objects())

    assert references() == pytest.approx(references(), abs=20)


@pytest.mark.slow
def test_ctrl_c_ends_an_endless_compiled_loop_that_meets_a_function(interrupted, tmp_path):
    script = """
        import arena
        class Stuck(arena.Strategy, compiled=True):
            def start(self, seat):
                self.count = 0.0
            def act(self):
                while self.count >= 1:
                    self.count += 1
                self.count += 1
                return 0
        def announce(mine, theirs):
            print(flush=True)
            return "C"
        arena.tournament("prisoners_dilemma", {"row": announce, "column": Stuck}, workers=1)
    """
    (tmp_path / "main.py").write_text(textwrap.dedent(script))
    assert "KeyboardInterrupt" in interrupted(tmp_path / "main.py")
