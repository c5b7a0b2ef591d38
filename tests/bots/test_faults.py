"""Entries from files: a fault is its own player's, and nothing leaks."""

import pytest

import arena

GAME = "prisoners_dilemma"
NICE = 'def play(mine, theirs):\n    return theirs[-1] if theirs else "C"\n'
MEAN = 'def play(mine, theirs):\n    return "D"\n'
LATE = "def play(mine, theirs):\n    if len(mine) == 3:\n        {}\n    return 'C'\n"

# The source, then the line, the round and a word of the message.
FAULTY = {
    "raises": (LATE.format("1 / 0"), 3, 3, "ZeroDivisionError"),
    "illegal": (LATE.format("return 'X'"), 3, 3, "'X'"),
    "forgets": (LATE.format("return"), 3, 3, "None"),
    "asks": (LATE.format("input()"), 3, 3, "input()"),
    "exits": (LATE.format("import sys; sys.exit(0)"), 3, 3, "SystemExit"),
    "crashes": (LATE.format("import os; os.abort()"), 3, 3, "crashed"),
    "hangs": (LATE.format("while True: pass"), 3, 3, "endless loop"),
    "edits": (LATE.format("theirs.append('D')"), 3, 3, "read-only"),
    "recurses": ("def play(mine, theirs): return play(mine, theirs)", 1, 0, "RecursionError"),
    "misspelt": ("def play(mine, theirs)\n    return 'C'\n", 1, None, "SyntaxError"),
    "imports": ("import no_such_module\n", 1, None, "no_such_module"),
    "empty": ("", None, None, "play(mine, theirs)"),
}


def folder(path, **sources):
    for name, source in sources.items():
        (path / f"{name}.py").write_text(source)
    return path


@pytest.fixture(scope="module", params=["python", "compiled"])
def classroom(tmp_path_factory, request):
    sources = {name: source for name, (source, *_) in FAULTY.items()}
    path = folder(tmp_path_factory.mktemp("class"), nice=NICE, mean=MEAN, **sources)
    return arena.tournament(GAME, [path], 10, 2, time_limit=1.5, engine=request.param)


@pytest.mark.slow
def test_each_fault_names_its_player_file_line_and_round(classroom):
    faults = {fault.player: fault for fault in classroom.run.faults}
    assert faults.keys() == FAULTY.keys()
    for name, (_, line, number, word) in FAULTY.items():
        assert (name, faults[name].line, faults[name].round) == (name, line, number)
        assert faults[name].file.endswith(f"{name}.py")
        assert word in faults[name].message
    # Tit-for-tat loses the first of ten rounds to a defector; no other match counts.
    assert classroom.leaderboard().set_index("player").score.to_dict() == {"mean": 1.4, "nice": 0.9}
    assert set(classroom.matches.opponent) == {"mean", "nice"}


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_runaway_memory_is_the_fault_of_the_bot_that_holds_it(tmp_path, engine):
    hog = "kept = []\ndef play(mine, theirs):\n    kept.append(b'x' * 10**7)\n    return 'C'\n"
    results = arena.tournament(
        GAME, [folder(tmp_path, a_nice=NICE, hog=hog, mean=MEAN)], 150, 1, memory_limit=0.3, engine=engine
    )
    assert results.faults.player.tolist() == ["hog"]
    assert "memory" in results.faults.message[0]


@pytest.mark.slow
def test_an_endless_compiled_loop_is_a_fault(tmp_path):
    source = """import arena
class Stuck(arena.Strategy, compiled=True):
    def start(self, seat):
        self.count = 1
    def act(self):
        while self.count > 0:
            self.count = self.count % 7 + 1
        return 0
"""
    results = arena.tournament(GAME, [folder(tmp_path, stuck=source), "tit_for_tat"], 5, 1, time_limit=1)
    assert results.faults.player.tolist() == ["stuck"]


def test_on_fault_raise_stops_with_the_bots_own_error(tmp_path):
    with pytest.raises(ZeroDivisionError) as caught:
        arena.tournament(GAME, [folder(tmp_path, bad=FAULTY["raises"][0]), "uniform"], 10, 1, on_fault="raise")
    assert "bad.py" in "".join(caught.value.__notes__)


def test_objects_raise_by_default_and_are_disqualified_on_request():
    def broken(mine, theirs):
        return [][0]

    with pytest.raises(IndexError):
        arena.tournament(GAME, [broken, "uniform"], 5, 1)
    assert arena.tournament(GAME, [broken, "uniform"], 5, 1, on_fault="disqualify").faults.player.tolist() == ["broken"]


def test_a_bot_that_breaks_its_process_does_not_get_the_next_one_blamed(tmp_path):
    vandal = "import statistics\ndef play(mine, theirs):\n    statistics.mode = None\n    return 'C'\n"
    victim = "import statistics\ndef play(mine, theirs):\n    return statistics.mode([1])\n"
    folder(tmp_path, a_vandal=vandal, b_other=NICE, victim=victim)
    edges = [("a_vandal", "b_other"), ("b_other", "victim")]
    assert arena.tournament(GAME, [tmp_path], 5, 1, edges=edges, workers=1).faults.empty


def test_global_random_draws_repeat_with_the_seed_and_differ_between_repetitions(tmp_path):
    folder(
        tmp_path,
        random="import random\ndef play(mine, theirs):\n    return random.choice('CD')\n",
        numpy="import numpy as np\ndef play(mine, theirs):\n    return np.random.randint(2)\n",
    )
    one, two = (
        arena.tournament(GAME, [tmp_path, "exp3"], 50, 20, noise=0.1, workers=workers, engine=engine).matches
        for workers, engine in ((1, "python"), (2, "compiled"))
    )
    assert one.equals(two)
    assert (one.groupby(["player", "opponent", "role"]).cooperation.nunique() > 2).all()


def test_globals_do_not_leak_between_seats_or_repetitions_and_prints_stay_out(tmp_path, capfd):
    source = "seen = []\ndef play(mine, theirs):\n    print('noise', seen.append(1))\n    return int(len(seen) > 4)\n"
    matches = arena.tournament(GAME, [folder(tmp_path, counter=source)], 10, 3).matches
    assert set(matches.cooperation) == {0.4}
    assert "noise" not in capfd.readouterr().out


def test_files_of_one_name_and_classes_of_one_file_are_told_apart(tmp_path):
    classes = "import arena\n" + "".join(
        f"class {name}(arena.Strategy):\n    def act(self): return 0\n" for name in "AB"
    )
    for student in ("ann", "bob"):
        (tmp_path / student).mkdir()
        folder(tmp_path / student, bot=NICE)
    folder(tmp_path, pair=classes, uniform=MEAN)
    results = arena.tournament(GAME, [*sorted(tmp_path.rglob("*.py")), "uniform"], 3, 1)
    assert set(results.leaderboard().player) == {"ann/bot", "bob/bot", "pair:A", "pair:B", "uniform", "uniform.py"}


def test_a_history_reads_like_a_list_of_names():
    seen = []

    def play(mine, theirs):
        seen.append((theirs[-2:], len(mine), theirs.count("D"), "D" in theirs, list(reversed(mine)), theirs == ["D"]))
        return "C"

    arena.replay(GAME, [play, "defector"], rounds=2)
    assert seen == [([], 0, 0, False, [], False), (["D"], 1, 1, True, ["C"], True)]


def test_what_a_bot_seeds_or_sets_does_not_reach_its_opponent(tmp_path):
    numpy = "import numpy as np, random, warnings\n"
    folder(
        tmp_path,
        a_strict=numpy
        + "np.seterr(all='raise'); warnings.simplefilter('error')\ndef play(m, t): np.random.seed(0); return 0",
        coin=numpy + "def play(m, t): np.mean([]); return np.random.randint(2)",
    )
    results = arena.tournament(GAME, [tmp_path], 100, 10)
    assert results.faults.empty
    assert results.head_to_head("cooperation").loc["coin", "a_strict"] == pytest.approx(0.5, abs=0.07)


def test_generators_without_a_seed_follow_the_runs(tmp_path):
    source = """import random
from numpy.random import default_rng
random.seed()
one, other = default_rng(), random.Random()
def play(mine, theirs):
    return int(one.random() + other.random() + random.random() < 1.5)
"""
    (tmp_path / "bot.py").write_text(source, "utf-16")
    first, second = (arena.tournament(GAME, [tmp_path], 30, 4).matches for _ in range(2))
    assert first.equals(second)
    assert first.payoff.nunique() > 3


def test_a_replay_that_differs_from_what_was_played_is_refused(tmp_path):
    results = arena.tournament(
        GAME, [folder(tmp_path, bot="import os\ndef play(m, t): return os.urandom(1)[0] % 2")], 5000, 1
    )
    with pytest.raises(arena.InputError, match="went otherwise"):
        results.replay(until=3)


def test_when_no_match_is_left_the_faults_are_the_message(tmp_path):
    with pytest.raises(arena.InputError, match=r"(?s)No match is left.*ZeroDivisionError"):
        arena.tournament(GAME, {"row": folder(tmp_path, bad=FAULTY["raises"][0]), "column": "uniform"}, 5, 1)


def test_a_player_whose_only_opponent_is_dropped_leaves_the_leaderboard(tmp_path):
    players = [folder(tmp_path, bad=FAULTY["raises"][0]), "alternator", "cooperator", "defector"]
    results = arena.tournament(GAME, players, 5, 1, edges=[("alternator", "bad"), ("cooperator", "defector")])
    assert results.leaderboard().set_index("player").score.to_dict() == {"defector": 5, "cooperator": 0}
