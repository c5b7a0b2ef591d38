"""Stored runs resume, grow and open again, and never mix."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import arena

GAME = "prisoners_dilemma"
LOGGING = """import pathlib, random
def play(mine, theirs):
    if not mine:
        with pathlib.Path({log!r}).open("a") as log:
            log.write("{name} ")
    return random.choice("CD")
"""


@pytest.fixture(autouse=True)
def _without_reports(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arena.report.page.page", lambda results: "")  # its figures take seconds


def assert_same(one, other):
    for table in (lambda r: r.matches, arena.Results.curves, arena.Results.frequencies, arena.Results.convergence):
        pd.testing.assert_frame_equal(table(one), table(other), check_exact=True)


def seats_taken(tmp_path, bots, repetitions):
    """How often each bot sat down, and the results."""
    (log := tmp_path / "log").write_text("")
    for name, edition in bots.items():
        Path(f"{name}.py").write_text(LOGGING.format(log=str(log), name=name) + f"# {edition}\n")
    results = arena.tournament(GAME, [f"{name}.py" for name in bots], 5, repetitions, out="run")
    return {name: log.read_text().split().count(name) for name in bots}, results


def test_only_what_is_new_or_edited_is_played_beside_a_check_of_each_stored_match(tmp_path):
    assert seats_taken(tmp_path, {"a": 1, "b": 1}, 30)[0] == {"a": 90, "b": 90}
    assert seats_taken(tmp_path, {"a": 1, "b": 1}, 30)[0] == {"a": 9, "b": 9}
    assert seats_taken(tmp_path, {"a": 1, "b": 1}, 50)[0] == {"a": 15 + 60, "b": 15 + 60}
    assert seats_taken(tmp_path, {"a": 1, "b": 1, "c": 1}, 50)[0] == {"a": 15 + 50, "b": 15 + 50, "c": 200}
    taken, results = seats_taken(tmp_path, {"a": 2, "b": 1, "c": 1}, 50)
    assert taken == {"a": 200, "b": 15 + 50, "c": 15 + 50}
    assert_same(results, arena.tournament(GAME, ["a.py", "b.py", "c.py"], 5, 50))


@pytest.mark.slow
def test_a_run_opens_without_its_bots_and_replays_only_with_them_unchanged(tmp_path):
    _, results = seats_taken(tmp_path, {"a": 1, "b": 1}, 3)
    moves = arena.load("run").replay("b", "a", repetition=2)
    assert moves.equals(results.replay("a", "b", repetition=2))
    played = results.matches.query("player == 'a' and opponent == 'b' and repetition == 2")
    assert moves[moves.player == "a"].payoff.mean() == played.payoff.item()
    Path("a.py").write_text("def play(mine, theirs): return 'D'\n")
    with pytest.raises(arena.InputError, match="a has changed"):
        arena.load("run").replay("a", "b")
    for name in "ab":
        Path(f"{name}.py").unlink()
    assert_same(arena.load("run"), results)


@pytest.mark.parametrize("game", ["hide_and_seek(values=[1, 2, 3, 4])", "bernoulli_bandit", "testbed", "public_goods"])
def test_every_kind_of_game_opens_as_it_was(game):
    results = arena.tournament(game, ["exp3", "uniform"], 20, 3, out="run")
    assert_same(arena.load("run"), results)
    assert arena.load("run").policy_regret().equals(results.policy_regret())


def test_the_stored_experiment_repeats_the_run_from_any_folder(tmp_path, monkeypatch):
    Path("bots").mkdir()
    Path("bots/a.py").write_text("import random\ndef play(mine, theirs): return random.choice('CD')\n")
    results = arena.tournament(GAME, {"row": "bots", "column": "exp3(gamma={0.1, 0.2})"}, 9, 2, noise=0.1, out="a/b")
    monkeypatch.chdir("a")
    assert_same(arena.experiment("b/experiment.toml"), results)


@pytest.mark.parametrize("change", [{"seed": 1}, {"rounds": 6}, {"noise": 0.1}, {"game": "chicken"}])
def test_a_different_experiment_is_refused_and_destroys_nothing(change):
    arguments = {"game": GAME, "players": ["uniform"], "rounds": 5, "repetitions": 2, "out": "run"}
    results = arena.tournament(**arguments)
    with pytest.raises(arena.InputError, match="different experiment"):
        arena.tournament(**arguments | change)
    assert_same(arena.load("run"), results)


def test_unrelated_files_are_never_overwritten():
    Path("leaderboard.csv").write_text("mine")
    with pytest.raises(arena.InputError, match=r"leaderboard\.csv exists"):
        arena.tournament(GAME, ["uniform"], 5, 2, out=".")
    assert Path("leaderboard.csv").read_text() == "mine"


def test_two_runs_on_one_folder_take_turns():
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: arena.tournament(GAME, ["exp3", "uniform"], 200, 20, out="run"), range(2)))
    assert_same(*runs)
    assert_same(arena.load("run"), runs[0])


def pieces():
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect("file:run/arena.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM pieces").fetchone()[0]
    return 0


LONG = f"import arena; arena.tournament({GAME!r}, ['exp3', 'gtft'], 500, 400, engine='python', workers=1, out='run')"


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_results_of_an_unbroken_one():
    with subprocess.Popen([sys.executable, "-c", LONG]) as process:
        while pieces() < 3 and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    with pytest.raises(arena.InputError, match="not finished"):
        arena.load("run")
    assert_same(*(arena.tournament(GAME, ["exp3", "gtft"], 500, 400, out=out) for out in ("run", None)))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_run_that_fills_the_disk_says_so_and_resumes():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); "
    assert (
        "free some space" in subprocess.run([sys.executable, "-c", limit + LONG], capture_output=True, text=True).stderr
    )
    assert pieces() > 0
    assert_same(*(arena.tournament(GAME, ["exp3", "gtft"], 500, 400, out=out) for out in ("run", None)))


def test_a_damaged_or_newer_store_is_refused_with_the_reason():
    arena.tournament(GAME, ["uniform"], 5, 2, out="run")
    with contextlib.closing(sqlite3.connect("run/arena.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(arena.InputError, match="newer arena"):
        arena.load("run")
    Path("run/arena.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(arena.InputError, match="damaged"):
        arena.load("run")


@pytest.mark.parametrize("stored", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name)
def test_runs_of_every_released_format_open_whole(stored):
    results = arena.load(shutil.copytree(stored, "run"))
    for name, table in (
        ("matches", results.matches),
        ("leaderboard", results.leaderboard()),
        ("faults", results.faults),
    ):
        saved = pd.read_csv(stored / f"{name}.csv")
        columns = [
            column for column in saved if column not in ("low", "high", "best_rank", "worst_rank", "chance_first")
        ]
        pd.testing.assert_frame_equal(table[columns].replace("", None), saved[columns], check_dtype=False)
    assert len(results.convergence()) * 2 == len(results.summary())
    assert results.curves().groupby(["game", "role", "player", "opponent"]).payoff.last().mean() == pytest.approx(
        results.matches.payoff.mean()
    )


def test_a_stored_run_keeps_its_recorded_values_and_its_moves():
    stored = Path(__file__).parent / "stored" / "format3"
    results = arena.load(shutil.copytree(stored, "run"))
    saved = pd.read_csv(stored / "recorded.csv").drop(columns="name")
    pd.testing.assert_frame_equal(results.recorded("policy"), saved, check_dtype=False)
    moves = results.replay("exp3", "tit_for_tat", game="prisoners_dilemma")
    assert moves.action[3::2].tolist() == moves.action[:-2:2].tolist()


def test_the_limits_are_stored_and_an_authors_comments_in_the_experiment_stay():
    Path("bots").mkdir()
    Path("bots/a.py").write_text("def play(mine, theirs): return 0")
    arena.tournament(GAME, "bots", 5, 2, time_limit=20, out="run")
    (file := Path("run/experiment.toml")).write_text(text := "# mine\n" + file.read_text())
    assert arena.experiment(file, out="run").run.options.time_limit == arena.load("run").run.options.time_limit == 20
    assert file.read_text() == text


def test_a_read_only_store_is_named_as_such(monkeypatch):
    arena.tournament(GAME, ["uniform"], 5, 2, out="run")
    connect = sqlite3.connect  # permissions do not bind an administrator
    monkeypatch.setattr(sqlite3, "connect", lambda file, **_: connect(f"file:{file}?mode=ro", uri=True))
    assert len(arena.load("run").matches) == 4
    with pytest.raises(arena.InputError, match="read-only") as caught:
        arena.tournament(GAME, ["uniform"], 5, 3, out="run")
    assert "delete" not in str(caught.value)
