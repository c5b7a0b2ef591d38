"""Each command, through the program's own entry point."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from arena.cli import main


@pytest.fixture
def arena(capsys, monkeypatch, tmp_path):
    """Runs a command line, and gives its exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["arena", *shlex.split(line)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


def test_help_and_import_load_no_heavy_library():
    script = "import sys, arena.cli\ntry: arena.cli.main()\nexcept SystemExit: print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True).split()
    assert "verify" in loaded
    assert not {"pandas", "numba", "scipy", "seaborn"} & set(loaded)


def test_the_demonstration_needs_no_arguments(arena):
    status, out, _ = arena("run --repetitions 2")
    assert status == 0
    assert "tit_for_tat" in out


def test_run_shows_true_and_believed_payoffs_beside_the_value(arena):
    line = (
        "run hide_and_seek 'hider=lying_hider(budget={0, 10})' 'seeker=exp3m(gamma=0.25)' --rounds 50 --repetitions 3"
    )
    assert {"believed", "value", "0.800"} <= set(arena(line)[1].split())
    seekers = [row for row in json.loads(arena(line + " --json")[1])["summary"] if row["role"] == "seeker"]
    assert [row["believed_payoff"] > row["payoff"] for row in seekers] == [False, True]


def test_a_stored_run_serves_the_other_commands(arena):
    assert (
        arena("run prisoners_dilemma tit_for_tat defector --rounds 10 --repetitions 2 --out run --export top.tex")[0]
        == 0
    )
    assert {"leaderboard.csv", "matches.csv", "report.html", "experiment.toml"} <= {
        path.name for path in Path("run").iterdir()
    }
    assert "1 & defector & 1.400" in Path("top.tex").read_text()
    assert json.loads(arena("run run --by wins --json")[1])["leaderboard"][0]["score"] == 1
    moves = json.loads(arena("replay run tit_for_tat defector --until 2 --json")[1])["moves"]
    assert [move["action"] for move in moves] == ["D", "C", "D", "D"]
    assert json.loads(arena("evolve run --json --plot shares.png")[1])["outcome"][0]["player"] == "tit_for_tat"
    assert Path("shares.png").read_bytes().startswith(b"\x89PNG")
    assert "wrong yardstick" in arena("verify run")[1]
    arena("report run --to again.html")
    assert Path("again.html").read_text() == Path("run/report.html").read_text()


def test_run_shows_a_leaderboard_for_each_group_that_never_met_the_rest(arena):
    Path("groups.toml").write_text(
        'games = ["prisoners_dilemma"]\n'
        'players = ["cooperator", "defector", "grudger", "tit_for_tat"]\n'
        'edges = [["cooperator", "defector"], ["grudger", "tit_for_tat"]]\n'
    )
    first, second = arena("run groups.toml --repetitions 2")[1].split("group 2, by payoff")
    assert ("defector" in first, "grudger" in first, "grudger" in second) == (True, False, True)


def test_verify_exits_with_0_only_for_nash(arena):
    assert arena("verify prisoners_dilemma defector --rounds 50 --repetitions 2")[0] == 0
    assert arena("verify prisoners_dilemma defector cooperator --rounds 50 --repetitions 2")[0] == 1


def test_verify_judges_play_in_the_game_as_noise_makes_it(arena):
    status, out, _ = arena("verify prisoners_dilemma defector --noise 0.1 --repetitions 3")
    assert status == 0
    assert "Nash equilibrium of the one-shot game with noise 0.1" in out
    assert "C: 0.1, D: 0.9" in out
    assert "reacts" not in out


def test_verify_does_not_promise_tit_for_tat_a_gain_from_defecting(arena):
    status, out, _ = arena("verify prisoners_dilemma tit_for_tat --rounds 100 --repetitions 2")
    verdict, policy_regret = [line for line in out.splitlines() if line.startswith("•")]
    assert (status, "would have" in out) == (1, False)
    assert "no equilibrium of the one-shot game" in verdict
    assert "it earned 3, and the best constant action, C, earns 3" in policy_regret


def test_verify_says_who_found_the_nearest_equilibrium(arena):
    assert "nashpy" in arena("verify matching_pennies uniform --rounds 50 --repetitions 2")[1]


def test_verify_shows_no_equilibrium_where_there_are_contexts(arena):
    status, out, _ = arena("verify 'contextual_bandit([[0.9, 0.1], [0.1, 0.9]])' 'constant(0)' --repetitions 2")
    assert status == 1
    assert "distance" not in out


def test_solve_shows_fractions(arena):
    Path("game.csv").write_text(",L,R\nU,2,-1\nD,0,1\n")
    assert "U: 1/4, D: 3/4" in arena("solve game.csv")[1].replace("\xa0", " ")
    assert json.loads(arena("solve game.csv --json")[1])["values"] == [0.5, -0.5]
    assert json.loads(arena("solve hide_and_seek --json")[1])["equilibria"] == [[[0.4] * 5] * 2]


def test_rate_ranks_a_table_from_elsewhere(arena):
    Path("table.csv").write_text(";a;b;c\na;;1;1\nb;0;;1\nc;0;0;\n")
    assert [row["player"] for row in json.loads(arena("rate table.csv --by elo --json")[1])["leaderboard"]] == list(
        "abc"
    )


def test_replay_shows_lies(arena):
    assert arena("replay hide_and_seek 'lying_hider(budget=3)' exp3m --rounds 40")[1].count("(a lie)") == 3


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("return random.choice('CD')", []),
        ("return theirs[0] if len(mine) < 150 else 'c'", ["legal"]),
        ("return os.urandom(1)[0] % 2", ["repeatable"]),
        ("time.sleep(0.03); return 0", ["fast enough"]),
    ],
)
def test_check_tells_what_is_wrong_with_a_bot(arena, body, failed):
    Path("bot.py").write_text(
        f"import os, random, time\ndef play(mine, theirs):\n    if not mine: return 0\n    {body}\n"
    )
    status, out, _ = arena("check bot.py --game prisoners_dilemma --json")
    assert [check["check"] for check in json.loads(out)["checks"] if check["passed"] is False] == failed
    assert status == len(failed)


def test_every_listed_name_can_be_explained(arena):
    listed = json.loads(arena("list --json")[1])
    for entry in listed["games"] + listed["strategies"] + listed["libraries"]:
        status, out, _ = arena(f"explain {entry['name']}")
        assert status == 0
        assert entry["summary"]
        assert entry["summary"] in out


def test_the_reference_page_is_up_to_date():
    script = "import sys; from arena.cli import main; main()"  # in a process where no test has registered anything
    written = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script, "list", "--markdown"], encoding="utf-8"
    )
    assert written == (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")


def test_names_are_no_markup_and_cannot_steer_the_terminal(arena):
    out = arena(r"""run chicken "uniform(name='[bold]:smile:[/x]')" "constant(0, name='a\x1b[2Jb')" --rounds 2""")[1]
    assert "[bold]:smile:[/x]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run prisoners_dilema", "did you mean 'prisoners_dilemma'"),
        ("run chicken exp3 --noise 1.5", "noise"),
        ("run chicken exp3 --rounds many", "rounds"),
        ("run chicken exp3 --by best", "rating method"),
        ("run chicken exp3 --export top.doc", ".md"),
        ("run game.csv exp3 --export ./game.csv", "overwrite"),
        ("run chicken exp3 --out run --export run/matches.csv", "overwrite"),
        ("run missing.toml", "missing.toml"),
        ("verify", "Name a game"),
        ("solve missing.csv", "missing.csv"),
        ("rate missing.csv", "missing.csv"),
        ("evolve chicken --start exp3", "PLAYER=SHARE"),
        ("report nowhere", "no stored run"),
        ("replay chicken exp3 ewf fpl", "2 seats"),
        ("check missing.py", "missing.py"),
        ("explain exp4", "did you mean"),
        ("list gmaes", "did you mean 'games'"),
    ],
)
def test_bad_input_gets_one_message_and_the_status_2(arena, line, cause):
    status, out, err = arena(line)
    assert (status, out) == (2, "")
    assert cause in err
