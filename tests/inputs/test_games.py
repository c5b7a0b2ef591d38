"""A game may be given as a file, a `nashpy.Game`, arrays or DataFrames, wherever one is needed."""

import nashpy
import numpy as np
import pandas as pd
import pytest

import arena

ROW, COLUMN = np.array([[3, 0, 1], [1, 2, 0]]), np.array([[0, 2, -1], [3, 1, -1]])
LABELS = {"index": ["U", "D"], "columns": ["L", "M", "R"]}
ROW_FRAME, COLUMN_FRAME = pd.DataFrame(ROW, **LABELS), pd.DataFrame(COLUMN, **LABELS)
PAIRS = [list(zip(*lines, strict=True)) for lines in zip(ROW.tolist(), COLUMN.tolist(), strict=True)]

BIMATRIX = {
    "nashpy": nashpy.Game(ROW, COLUMN),
    "two arrays": (ROW, COLUMN),
    "stacked": np.stack([ROW, COLUMN]),
    "lists": [ROW.tolist(), COLUMN.tolist()],
    "two frames": (ROW_FRAME, COLUMN_FRAME),
    "frames in another order": [ROW_FRAME, COLUMN_FRAME.iloc[::-1, ::-1]],
    "a frame and an array": (ROW_FRAME, COLUMN),
    "an array and a frame": (ROW, COLUMN_FRAME),
    "lists of pairs": PAIRS,
    "a frame of pairs": pd.DataFrame(PAIRS, **LABELS),
}
ZERO_SUM = {
    "nashpy": nashpy.Game(ROW),
    "unsigned nashpy": nashpy.Game(ROW.astype(np.uint8)),
    "array": ROW,
    "unsigned array": ROW.astype(np.uint8),
    "frame": ROW_FRAME,
    "nullable frame": ROW_FRAME.astype("Int64"),
}


@pytest.mark.parametrize("given", BIMATRIX.values(), ids=BIMATRIX)
def test_every_form_of_a_bimatrix_is_read_solved_and_played(given):
    np.testing.assert_array_equal(arena.game(given).payoffs, [ROW, COLUMN])
    ((row, column),) = arena.solve(given).equilibria
    assert [*row, *column] == pytest.approx([0.5, 0.5, 0.5, 0.5, 0])
    matches = arena.tournament(given, {"row": ["constant(1)"], "column": ["constant(0)"]}, 3, 1, workers=1).matches
    assert matches.payoff.tolist() == [1, 3]


@pytest.mark.parametrize("given", ZERO_SUM.values(), ids=ZERO_SUM)
def test_one_table_is_a_zero_sum_game(given):
    for game in arena.game(given), arena.MatrixGame(given):
        np.testing.assert_array_equal(game.payoffs, [ROW, -ROW])
    assert arena.solve(given).values == pytest.approx((2 / 3, -2 / 3))
    matches = arena.tournament(given, {"row": ["constant(1)"], "column": ["constant(0)"]}, 3, 1, workers=1).matches
    assert matches.payoff.tolist() == [1, -1]


def test_two_by_two_pairs_are_told_from_two_tables():
    row, column = np.array([[3, 0], [5, 1]]), np.array([[2, 6], [0, 1]])
    for given in [[(3, 2), (0, 6)], [(5, 0), (1, 1)]], (row, column), nashpy.Game(row, column):
        for game in arena.game(given), arena.MatrixGame(given):
            np.testing.assert_array_equal(game.payoffs, [row, column])


@pytest.mark.parametrize("given", [ROW_FRAME, (ROW_FRAME, COLUMN), (ROW, COLUMN_FRAME), BIMATRIX["a frame of pairs"]])
def test_a_frames_labels_name_the_actions(given):
    assert arena.game(given).actions == (("U", "D"), ("L", "M", "R"))


def test_an_array_with_a_table_for_each_of_three_players_is_their_game():
    payoffs = np.arange(24).reshape(3, 2, 2, 2)
    np.testing.assert_array_equal(arena.game(payoffs).payoffs, payoffs)


def test_a_game_does_not_follow_later_changes_to_its_array():
    row = ROW.astype(float)
    game = arena.game(row)
    row[0, 0] = 9
    assert game.payoffs[0, 0, 0] == 3


def test_a_file_is_read_by_its_suffix_and_named_after_itself(tmp_path):
    path = tmp_path / "My game (2).CSV"
    pd.DataFrame(PAIRS, **LABELS).to_csv(path)
    for given in path, str(path):
        game = arena.game(given)
        assert (game.label, game.actions[0]) == ("My game (2).CSV", ("U", "D"))
        np.testing.assert_array_equal(game.payoffs, [ROW, COLUMN])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (ROW_FRAME.reset_index(), "index_col=0"),
        (ROW_FRAME.where(ROW > 0), r"\[0\]\[1\] is nan"),
        ((ROW_FRAME, COLUMN_FRAME.T), "different actions"),
        ((ROW_FRAME, COLUMN.T), "must agree"),
        ((ROW, COLUMN.T), "must agree"),
        ([[1, 2], [3]], "ragged"),
        (np.arange(3), "rows and columns"),
        (np.array(3), "no table"),
        (ROW * 1j, "finite number"),
        ("absent.csv", "Cannot read"),
        ("game.xlsx", r"\.csv"),
    ],
)
def test_what_is_no_game_is_refused(given, message):
    with pytest.raises(arena.InputError, match=message):
        arena.game(given)
