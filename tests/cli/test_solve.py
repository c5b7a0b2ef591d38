"""What `arena solve` says about a game and its equilibria."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from arena.cli import app

ENTRY = "matrix(row=[[-3, 1], [0, 0]], column=[[-3, 1], [0, 0]])"


def solve(*arguments):
    done = CliRunner().invoke(app, ["solve", *map(str, arguments)], catch_exceptions=False)
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("text", "kind", "row"),
    [
        (",L,R\nU,2,-1\nD,0,1", "a zero-sum game", "U 2, -2 -1, 1"),
        ("symmetric\n,C,D\nC,3,0\nD,5,1", "a symmetric game", "C 3, 3 0, 5"),
        (",L,R\n[red]U,(2, 1),(0, 0)\nD,(0, 0),(1, 3)", "a game of payoff pairs", "[red]U 2, 1 0, 0"),
    ],
)
def test_a_file_is_shown_as_it_was_read(tmp_path, text, kind, row):
    (tmp_path / "game.csv").write_text(text)
    said = solve(tmp_path / "game.csv")
    assert f"game.csv is read as {kind}, with 2x2 actions" in said
    assert row in said


def test_a_large_game_is_shown_by_its_size():
    said = solve("random_game(actions=[30, 20], zero_sum=True)")
    assert "with 30x20 actions" in said
    assert "Each cell" not in said


def test_the_entry_game_has_a_continuum_and_an_equilibrium_that_stands_alone():
    said = solve(ENTRY)
    assert "Equilibria 1 and 2 span a continuum" in said
    assert "Equilibrium 0 stands alone" in said
    assert "There is no other" not in said
    assert json.loads(solve(ENTRY, "--json"))["components"] == [[0], [1, 2]]


def test_chicken_has_three_equilibria_from_nashpy_and_no_continuum():
    said = solve("chicken")
    assert "3 equilibria, from nashpy, confirmed by exact enumeration. There is no other." in said
    assert "continuum" not in said
    assert json.loads(solve("chicken", "--json"))["sources"] == ["nashpy"] * 3


def test_solve_shows_fractions(arena):
    Path("game.csv").write_text(",L,R\nU,2,-1\nD,0,1\n")
    assert "U: 1/4, D: 3/4" in arena("solve game.csv")[1].replace("\xa0", " ")
    assert json.loads(arena("solve game.csv --json")[1])["values"] == [0.5, -0.5]
    assert json.loads(arena("solve hide_and_seek --json")[1])["equilibria"] == [[[0.4] * 5] * 2]
