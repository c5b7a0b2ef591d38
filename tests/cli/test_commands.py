"""What all commands share, through the program's own entry point."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_help_and_import_load_no_heavy_library():
    script = "import sys, arena.cli\ntry: arena.cli.main()\nexcept SystemExit: print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True).split()
    assert "verify" in loaded
    assert not {"pandas", "numba", "scipy", "seaborn"} & set(loaded)


@pytest.mark.slow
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
