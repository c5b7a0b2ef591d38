"""Labels, as told from payoffs."""

import pytest

import arena


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1,2 / 3,4", None, None),
        (",L,R / U,1,2 / D,3,4", ("U", "D"), ("L", "R")),
        ("L,R / U,1,2 / D,3,4", ("U", "D"), ("L", "R")),
        ("L,R / 1,2 / 3,4", None, ("L", "R")),
        ("U,1,2 / D,3,4", ("U", "D"), None),
        (",1,2 / 1,5,6 / 2,7,8", ("1", "2"), ("1", "2")),
    ],
)
def test_the_corner_and_what_borders_it_tell_the_labels(tmp_path, text, rows, columns):
    path = tmp_path / "game.csv"
    path.write_text(text.replace(" / ", "\n"))
    table = arena.read_table(path)
    assert (table.rows, table.columns) == (rows, columns)


def test_unordered_numbers_around_an_empty_corner_are_refused(tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(",9,2\n4,5,6\n1,7,8")
    with pytest.raises(arena.InputError, match="row 1, column 1"):
        arena.read_table(path)
