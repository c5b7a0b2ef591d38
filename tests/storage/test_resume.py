"""After any edit, a stored run gives what a fresh run gives."""

import importlib
import shutil
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena.storage import recheck

GAME = "prisoners_dilemma"
CLASS = "class bot(arena.Strategy):\n def start(self, seat): self.move = {}\n def act(self): return self.move\n"
FUNCTION = "def bot(mine, theirs): return {}\n"

# Each is the program, and then an edit after which its bot defects.
EDITS = {
    "global": ("X = {'a': 0}\n" + FUNCTION.format("X['a']"), "X['a'] = 1"),
    "cached helper": ("@cache\ndef h(): return 0\n" + FUNCTION.format("h()"), "@cache\ndef h(): return 1"),
    "callable object": (
        "class B:\n def __call__(self, m, t): return 0\nbot = B()",
        "B.__call__ = lambda self, m, t: 1",
    ),
    "bound method": ("class B:\n def bot(self, m, t): return self.x\nb = B()\nb.x = 0\nbot = b.bot", "b.x = 1"),
    "retrained model": (
        "class M:\n def predict(self): return self.x\nm = M()\nm.x = 0\npredict = m.predict\n"
        + CLASS.format("predict()"),
        "m.x = 1",
    ),
    "method of a dict": ("T = {0: 0}\nget = T.get\n" + FUNCTION.format("get(0)"), "T[0] = 1"),
    "constructor": (
        "class M:\n def __init__(self): self.x = 0\n" + CLASS.format("M().x"),
        "class M:\n def __init__(self): self.x = 1",
    ),
    "getattr": (CLASS.format("getattr(self, '_' + 'x')") + " _x = 0", "bot._x = 1"),
    "DataFrame": ("D = pd.DataFrame({'a': [0]})\n" + FUNCTION.format("int(D.a[0])"), "D.loc[0, 'a'] = 1"),
    "import in a function": (
        "write('helper_a.py', 'X = 0')\ndef bot(m, t):\n import helper_a\n return helper_a.X",
        "write('helper_a.py', 'X = 1 ')\ndel sys.modules['helper_a']",
    ),
    "data file": ("write('w.txt', '0')\n" + CLASS.format("int(Path('w.txt').read_text())"), "write('w.txt', '1')"),
    "data file behind a cache": (
        "write('w.txt', '0')\n@cache\ndef h(): return int(Path('w.txt').read_text())\nh()\n" + FUNCTION.format("h()"),
        "write('w.txt', '1')",
    ),
    "new data file": (
        "def bot(m, t):\n try: return len(Path('w.txt').read_text())\n except OSError: return 0",
        "write('w.txt', '1')",
    ),
    "a file's data": (
        "write('w.txt', '0')\nbot = write('bot.py', 'def play(m, t): return int(open(\"w.txt\").read())')",
        "write('w.txt', '1')",
    ),
    "a file's helper": (
        "write('helper_b.py', 'X = 0')\nbot = write('bot.py', 'from helper_b import X\\ndef play(m, t): return X')",
        "write('helper_b.py', 'X = 1 ')",
    ),
}


@pytest.fixture(autouse=True)
def _in_a_folder_without_reports(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("arena.report.page.page", lambda results: "")  # its figures take seconds


def write(name, text):
    Path(name).write_text(text)
    importlib.invalidate_caches()
    return Path(name)


def notebook():
    names = {"arena": arena, "np": np, "pd": pd, "sys": sys, "Path": Path, "cache": cache, "write": write}
    return names | {"__name__": "__main__"}


def payoff(bot, out="run"):
    players = {"row": bot, "column": "cooperator"}
    return arena.tournament(GAME, players, 5, 2, workers=1, engine="python", out=out).matches.payoff[0]


@pytest.mark.slow
@pytest.mark.parametrize(("program", "edit"), EDITS.values(), ids=EDITS)
def test_an_edit_is_seen_even_where_the_repetitions_that_are_checked_do_not_show_it(program, edit, monkeypatch, capsys):
    monkeypatch.setattr(recheck, "find_changed", lambda *arguments: np.zeros(0, int))
    exec(program, scope := notebook())
    assert payoff(scope["bot"]) == payoff(scope["bot"]) == 3
    assert "2 of 2 repetitions" in capsys.readouterr().err
    exec(edit, scope)
    assert payoff(scope["bot"]) == 5
    assert arena.load("run").matches.payoff[0] == 5


@pytest.mark.parametrize("form", ["object", "file"])
def test_an_input_that_no_code_or_file_shows_is_seen_in_play(form, monkeypatch):
    source = "import os\ndef play(mine, theirs): return os.getenv('move'.upper())"
    exec(source, scope := notebook())
    bot = write("bot.py", source) if form == "file" else scope["play"]
    for move, expected in (("C", 3), ("D", 5), ("C", 3)):
        monkeypatch.setenv("MOVE", move)
        assert payoff(bot) == arena.load("run").matches.payoff[0] == expected


@pytest.mark.parametrize(
    ("payment", "first", "second"),
    [
        ("self.given(1)", "lambda x: x", "lambda x: 2 * x"),
        ("self.given[1000]", "np.ones(2000)", "1 + np.eye(2000)[1000]"),
        ("self.given.a[50]", "pd.DataFrame({'a': np.ones(100)})", "pd.DataFrame({'a': 1 + np.eye(100)[50]})"),
    ],
)
def test_an_edited_game_is_played_anew(payment, first, second):
    source = f"""class Mine(arena.Game):
    given: object
    def describe(self): return [arena.Seat("a", ["x"], 0, 2, feedback="bandit")]
    def play(self, ledgers): ledgers[0].pay(float({payment}))"""
    exec(source, scope := notebook())
    games = [eval(f"Mine({given}, name='mine')", scope) for given in (first, second)]
    assert [arena.tournament(game, "uniform", 5, 2, out="run").matches.payoff[0] for game in games] == [1, 2]


def test_a_built_in_whose_code_has_changed_is_played_anew(monkeypatch):
    assert payoff("tit_for_tat") == 3
    monkeypatch.setattr(arena.strategies.TitForTat, "act", lambda self: 1)
    assert payoff("tit_for_tat") == 5


def test_a_run_of_format_1_replays_and_goes_on():
    shutil.copytree(Path(__file__).parent / "stored" / "format1", "run")
    old = arena.load("run")
    old.run.experiment.players.pop(0)  # a folder of bots, which is not kept with it
    assert set(old.engines().engine) == {"unknown"}
    match = old.matches.query("game == @old.games[0] and player == opponent == 'exp3'").iloc[0]
    moves = old.replay("exp3", game=old.games[0])
    assert moves.payoff[moves.role == match.role].mean() == pytest.approx(match.payoff)
    new = arena.tournament(old.games, ["exp3"], **old.run.experiment.settings, out="run")
    assert arena.load("run").matches.equals(new.matches)
    assert new.matches.payoff[0] == match.payoff
