"""How a table becomes a game: zero-sum, symmetric, or refused where it could be either."""

import numpy as np
import pandas as pd
import pytest

import arena
from arena.games import matrix, table

SYMMETRIC = {
    "prisoner's dilemma": [[3, 0], [5, 1]],
    "years in prison": [[-8, 0], [-10, -1]],
    "donation": [[2, -1], [3, 0]],
    "chicken": [[0, -1], [1, -10]],
    "hawk-dove": [[-1, 2], [0, 1]],
    "stag hunt": [[4, 0], [3, 3]],
    "public good": [[0, 2, 4], [-1, 1, 3], [-2, 0, 2]],
}
ALSO_SYMMETRIC = {
    "coordination": [[2, 0], [0, 1]],
    "assurance": [[5, 0], [2, 3]],
    "congestion": [[1, 3], [2, 1]],
    "Cournot": [[4, 3, 2], [6, 4, 2], [6, 3, 0]],
    "Shapley": [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
    "rock-paper-scissors with a prize": [[0, -1, 2], [2, 0, -1], [-1, 2, 0]],
}
ZERO_SUM = {
    "matching pennies": [[1, -1], [-1, 1]],
    "biased pennies": [[-3, 1], [2, -1]],
    "rock-paper-scissors": [[0, -1, 2], [1, 0, -1], [-2, 1, 0]],
    "Morra": [[2, -3, 4], [-3, 4, -5], [4, -5, 6]],
    "penalty kicks": [[0.58, 0.95], [0.93, 0.7]],
}
DILEMMA = ",C,D\nC,3,0\nD,5,1\n"


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "game.csv").write_text(text, "utf-8")
        return tmp_path / "game.csv"

    return save


def labelled(row, corner=""):
    names = ["One", "Two", "Three"][: len(row)]
    return pd.DataFrame(row, names, names).to_csv(index_label=corner)


@pytest.mark.parametrize("corner", ["", "Player 1 \\ Player 2", "Ann \\ Me"])
@pytest.mark.parametrize("name", SYMMETRIC | ALSO_SYMMETRIC)
def test_one_number_in_each_cell_of_a_symmetric_game_is_refused_until_the_reading_is_chosen(save, name, corner):
    row = np.array((SYMMETRIC | ALSO_SYMMETRIC)[name])
    path = save(labelled(row, corner))
    with pytest.raises(arena.InputError, match=r"symmetric=True.*zero_sum=True"):
        arena.game(path)
    assert np.array_equal(table(path, symmetric=True).payoffs, [row, row.T])
    assert np.array_equal(arena.game(f'table("{path.as_posix()}", zero_sum=True)').payoffs, [row, -row])


@pytest.mark.parametrize("name", SYMMETRIC)
def test_a_dilemma_without_labels_is_refused_too(save, name):
    with pytest.raises(arena.InputError, match="could be a symmetric game"):
        arena.game(save(pd.DataFrame(SYMMETRIC[name], dtype=float).to_csv(header=False, index=False)))


@pytest.mark.parametrize(
    "text", [",D,C\nC,0,3\nD,1,5", ",c,d\nC,3,0\nD,5,1", "C,D\n3,0\n5,1", ",B hides,B tells\nA hides,3,0\nA tells,5,1"]
)
def test_a_dilemma_is_known_however_its_labels_are_written(save, text):
    with pytest.raises(arena.InputError, match="could be a symmetric game"):
        arena.game(save(text))
    assert table(save(text), symmetric=True).payoffs.tolist() == [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]


@pytest.mark.parametrize("name", ZERO_SUM)
def test_the_usual_zero_sum_games_need_no_word_and_can_be_made_symmetric(save, name):
    row = np.array(ZERO_SUM[name])
    path = save(labelled(row))
    assert np.array_equal(arena.game(path).payoffs, [row, -row])
    assert np.array_equal(table(path, symmetric=True).payoffs, [row, row.T])


def test_penalty_kicks_in_percent_are_zero_sum_where_the_corner_names_the_roles(save):
    assert arena.game(save(labelled([[58, 95], [93, 70]], "Kicker \\ Keeper"))).constant_sum


@pytest.mark.parametrize(
    ("title", "column"),
    [
        ("symmetric", [[3, 5], [0, 1]]),
        ("Prisoner's dilemma (symmetric),,", [[3, 5], [0, 1]]),
        ("Week 3\n# A symmetric game", [[3, 5], [0, 1]]),
        ("Zero-sum", [[-3, 0], [-5, -1]]),
    ],
)
def test_a_line_above_the_table_chooses_the_reading(save, title, column):
    assert arena.game(save(f"{title}\n{DILEMMA}")).payoffs[1].tolist() == column


@pytest.mark.parametrize("title", ["Asymmetric", "Not zero-sum", "A non-zero-sum game", "Is it symmetric?"])
def test_a_title_that_only_mentions_a_reading_chooses_none(save, title):
    with pytest.raises(arena.InputError, match="could be a symmetric game"):
        arena.game(save(f"{title}\n{DILEMMA}"))


@pytest.mark.parametrize(
    ("text", "reading", "message"),
    [
        ("1,2,3\n4,5,6", {"symmetric": True}, "is 2x3"),
        (",B,C\nA,1,2\nB,3,4", {"symmetric": True}, "share the action 'B'"),
        ("(3, 2),(0, 0)\n(0, 0),(2, 1)", {"symmetric": True}, "not symmetric"),
        ("(3, 3),(0, 5)\n(5, 0),(1, 1)", {"zero_sum": True}, "not zero-sum"),
        (DILEMMA, {"symmetric": True, "zero_sum": True}, "not both"),
    ],
)
def test_a_reading_that_contradicts_the_table_is_refused(save, text, reading, message):
    with pytest.raises(arena.InputError, match=message):
        table(save(text), **reading)


def test_columns_in_another_order_are_put_in_the_rows_order_where_that_makes_the_game_symmetric(save):
    dilemma = arena.game(save(",D,C\nC,(0, 5),(3, 3)\nD,(1, 1),(5, 0)"))
    assert dilemma.actions == (("C", "D"), ("C", "D"))
    assert dilemma.payoffs.tolist() == [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]
    assert arena.game(save(",S,R,P\nR,1,0,-1\nP,-1,1,0\nS,0,-1,1")).symmetric
    assert arena.game(save(",T,H\nH,-1,1\nT,1,-1")).actions == (("H", "T"), ("T", "H"))


def test_the_columns_names_serve_both_players_of_a_symmetric_game(save):
    assert arena.game(save("symmetric\nC,D\n3,0\n5,1")).actions == (("C", "D"), ("C", "D"))


def test_a_matrix_is_symmetric_when_asked():
    assert arena.game("matrix(row=[[3, 0], [5, 1]], symmetric=True)").payoffs[1].tolist() == [[3, 5], [0, 1]]
    with pytest.raises(arena.InputError, match="give only that one"):
        matrix([[1]], [[2]], symmetric=True)
