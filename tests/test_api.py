"""What a tournament promises, whoever plays."""

import random
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import arena
from arena.parallel import engine_choice

GAME, FIELD = "prisoners_dilemma", ["exp3", "gtft", "uniform"]


def play(players=FIELD, rounds=50, repetitions=20, game=GAME, **settings):
    return arena.tournament(game, players, rounds, repetitions, **settings).matches


def test_results_depend_on_neither_order_workers_nor_engine():
    expected = play(noise=0.05, workers=1, engine="python")
    compiled = arena.tournament(GAME, FIELD[::-1], 50, 20, noise=0.05, workers=2, engine="compiled")
    assert set(compiled.engines().engine) == {"compiled"}
    assert compiled.matches.equals(expected)
    assert not play(noise=0.05, seed=1).equals(expected)


def test_more_players_and_repetitions_leave_the_rest_unchanged():
    more = play([*FIELD, "defector"], repetitions=37)
    kept = more[(more.repetition < 20) & (more.player != "defector") & (more.opponent != "defector")]
    assert kept.reset_index(drop=True).equals(play())


def test_noise_replaces_the_stated_share_of_moves_before_they_are_scored():
    matches = play(["cooperator"], 200, 200, noise=0.1)
    assert abs(matches.cooperation.mean() - 0.9) < 4 * (0.09 / 80_000) ** 0.5
    assert abs(matches.payoff.mean() - (0.81 * 3 + 0.09 * 5 + 0.01)) < 4 * matches.payoff[::2].sem()


def test_a_geometric_length_has_the_stated_mean_and_is_hidden():
    class Told(arena.Strategy):
        def start(self, seat):
            self.knows = seat.rounds is not None

        def act(self):
            return int(self.knows)

    rounds = play(["uniform"], 20, 4000, length="geometric").rounds[::2]
    assert abs(rounds.mean() - 20) < 4 * rounds.sem()
    assert rounds.std() == pytest.approx(380**0.5, rel=0.1)
    assert [play([Told], 5, 1, length=length).cooperation[0] for length in ("fixed", "hidden", "geometric")] == [
        0,
        1,
        1,
    ]


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_reading_withheld_feedback_is_an_error(engine):
    class Peeks(arena.Strategy, compiled=True):
        def start(self, seat):
            self.seen = 0

        def act(self):
            return 0

        def observe(self, turn):
            self.seen += turn.opponent_action

    with pytest.raises(arena.IllegalMove, match="opponent_action"):
        play([Peeks], feedback="bandit", engine=engine)


def test_all_players_of_a_bandit_meet_the_same_problems():
    matches = play(["constant(0)", "constant(0, name='twin')"], game="testbed")
    one, twin = (matches[matches.player == label].regret.to_numpy() for label in ("constant(action=0)", "twin"))
    assert np.array_equal(one, twin)
    assert len(set(one)) > 10


def test_players_given_by_role_play_exactly_those_seats():
    matches = play({"row": ["defector", "uniform"], "column": ["uniform"]}, repetitions=1)
    assert matches[["role", "player"]].to_numpy().tolist() == [
        *(["row", "defector"], ["column", "uniform"]),
        *(["row", "uniform"], ["column", "uniform"]),
    ]


def test_only_the_pairs_along_edges_meet():
    matches = play(edges=[("uniform", "exp3"), ("gtft", "uniform")])
    assert set(zip(matches.player, matches.opponent, strict=True)) == {
        *(("exp3", "uniform"), ("uniform", "exp3"), ("gtft", "uniform"), ("uniform", "gtft"))
    }


def test_the_callers_random_state_is_left_as_it_was():
    random.seed(1)
    expected = random.random()
    random.seed(1)
    play([lambda mine, theirs: random.choice("CD")], 5, 2)
    assert random.random() == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"players": ["tit_for_tta"]}, "did you mean 'tit_for_tat'"),
        ({"players": ["exp3(gama=0.1)"]}, "did you mean 'gamma'"),
        ({"players": ["exp3(gamma=1.27)"]}, "gamma.*1.27"),
        ({"players": ["exp3", "exp3"]}, "Two entries"),
        ({"players": []}, "empty"),
        ({"players": ["__import__('os').getcwd()"]}, "Cannot read"),
        ({"players": {"rwo": ["exp3"]}}, "did you mean 'row'"),
        ({"players": ["tit_for_tat"], "game": "bernoulli_bandit"}, "tit_for_tat fits no seat"),
        ({"players": ["missing.py"]}, "missing.py"),
        ({"noise": 1.5}, "noise.*1.5"),
        ({"rounds": 0}, "rounds"),
        ({"rounds": 2.5}, "rounds"),
        ({"repetitions": 10**10}, "limit"),
        ({"rounds": 10**12}, "limit"),
        ({"engine": "fast"}, "engine"),
        ({"game": "prisoner_dilemma"}, "did you mean 'prisoners_dilemma'"),
        ({"game": "matrix(row=[[1, nan], [0, 1]])"}, "(?i)nan"),
        ({"game": "matrix(row=[[1, 2], [0]])"}, "row"),
        ({"game": "hide_and_seek(sites=3, flags=4)"}, "more flags"),
        ({"edges": [("exp3", "gtft")]}, "uniform"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(arena.InputError, match=cause):
        play(**arguments)


@pytest.mark.slow
def test_a_script_without_a_guard_plays_its_own_classes_on_all_cores(tmp_path):
    (tmp_path / "strategies.py").write_text("FIRST = 1\n")
    script = """
        import os, pathlib, time, arena, strategies
        class Slow(arena.Strategy):
            def begin(self):
                pathlib.Path(f"seen{os.getpid()}").touch()
                time.sleep(0.02)
            def act(self):
                return strategies.FIRST
        print(arena.tournament("prisoners_dilemma", [Slow, "cooperator"], 5, 64, workers=2).leaderboard().score[0])
    """
    (tmp_path / "main.py").write_text(textwrap.dedent(script))
    assert subprocess.check_output([sys.executable, "main.py"], cwd=tmp_path, text=True) == "5.0\n"
    assert len(list(tmp_path.glob("seen*"))) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_ctrl_c_ends_a_run_that_would_take_days(engine, interrupted):
    call = f"arena.tournament('prisoners_dilemma', ['uniform'], {{}}, 4, engine={engine!r})"
    script = f"import arena; {call.format(5)}; print(flush=True); {call.format(10**12)}"
    assert "KeyboardInterrupt" in interrupted("-c", script)


def test_edges_may_ask_for_self_play_alone():
    results = arena.tournament(GAME, ["cooperator", "defector"], 5, 2, edges=[("cooperator",) * 2, ("defector",) * 2])
    assert results.leaderboard().score.tolist() == results.leaderboard("worst_case").score.tolist() == [3, 1]
    assert results.findings()


def test_a_list_in_the_body_of_a_class_is_fresh_in_each_repetition():
    class Forgetful(arena.Strategy):
        seen = []  # noqa: RUF012

        def act(self):
            self.seen.append(1)
            return int(len(self.seen) > 2)

    assert set(play([Forgetful], 4, 3).cooperation) == {0.5}


def test_a_misspelt_method_is_refused():
    class Deaf(arena.Strategy):
        def act(self):
            return 0

        def obsevre(self, turn):
            pass

    with pytest.raises(arena.InputError, match=r"obsevre.*observe"):
        play([Deaf])


def test_jobs_too_small_to_compile_for_add_up_until_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path))
    assert [engine_choice._has_waited(2, cost=5) for _ in range(4)] == [False, False, True, False]
