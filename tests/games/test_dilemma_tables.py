"""A dilemma with one number in each cell is not taken for a zero-sum game, whatever its actions are called."""

import pytest

import arena

TABLE = ",Quiet,Talk\nSilent,3,0\nConfess,5,1\n"


def test_it_is_refused_until_a_title_says_what_it_is(tmp_path):
    file = tmp_path / "game.csv"
    file.write_text(TABLE)
    with pytest.raises(arena.InputError, match="zero-sum"):
        arena.game(file)
    file.write_text(f"zero-sum\n{TABLE}")
    assert arena.game(file).payoffs[1].tolist() == [[-3, 0], [-5, -1]]
