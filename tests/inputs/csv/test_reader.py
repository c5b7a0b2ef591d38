"""Tables as people save them give the numbers of a clean one, or a message that names the cell."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena

NUMBERS = [[1.5, -2], [0, 3.25]]
PAIRS = [[[4, 4], [0, 3]], [[3, 0], [2, 2]]]
UD, LR = ("U", "D"), ("L", "R")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


@pytest.fixture(scope="module")
def read(path):
    def read(text, encoding="utf-8", **options):
        path.write_bytes(text.encode(encoding))
        return arena.read_table(path, **options)

    return read


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1.5,-2\n0,3.25", None, None),
        ("1.5, -2\r0, 3.25\r", None, None),
        ("1.5\t-2\t\n0\t3.25\t\n", None, None),
        ("1,5;-2\n0;3,25\n", None, None),
        ("Kicks, in 2020\n1,5;-2\n0;3,25\n", None, None),
        ("A long title\n1.5, -2\n0, 3.25\n", None, None),
        ("Kicks\n1.5,-2\n0,3.25\n", None, None),
        ('"1,5",-2\n0,"3,25"\n', None, None),
        ("3/2,−2\n+0,13/4\n", None, None),
        ("$1.50,($2.00)\n$0.00,325%\n", None, None),
        ("  1.5   -2\n  0    3.25\n", None, None),
        ("# saved on Monday\n1.5e0 -2.0e0\n0.0 3.25\n# the end\n", None, None),
        ("# L,R\n1.5,-2\n0,3.25\n", None, LR),
        ("L,R\n1.5,-2\n0,3.25\n", None, LR),
        ("```csv\n１．５,-2\n0,3.25\n```\n", None, None),
        (",L,R\n\x1b[32mU\x1b[0m,1.5,-2\nDe\u0301,0,3.25\n", ("U", "Dé"), LR),
        ("U,1.5,-2\nD,0,3.25\n", UD, None),
        (",L,R\nU,1.5,-2\nD,0,3.25\n", UD, LR),
        ("Kicker,L,R\nU,1.5,-2\nD,0,3.25\n", UD, LR),
        ("sep=;\r\n;L;R\r\nU;1,5;-2\r\nD;0;3,25\r\n", UD, LR),
        ('"","L","R"\n"U",1.5,-2\n"D",0,3.25\n', UD, LR),
        ('"L" "R"\n"U" 1.5 -2\n"D" 0 3.25\n', UD, LR),
        ('"V1"\t"V2"\n"1"\t1.5\t-2\n"2"\t0\t3.25\n', ("1", "2"), ("V1", "V2")),
        (",0,1\n0,1.5,-2\n1,0,3.25\n", ("0", "1"), ("0", "1")),
        ("     0     1\n0  1.5 -2.00\n1  0.0  3.25\n", ("0", "1"), ("0", "1")),
        (",Unnamed: 0,L,R\n0,U,1.5,-2\n1,D,0,3.25\n", UD, LR),
        ("Price,5,9\n5,1.5,-2\n9,0,3.25\n", ("5", "9"), ("5", "9")),
        ("Prices,,\n,5,9\n1,1.5,-2\n2,0,3.25\n", ("1", "2"), ("5", "9")),
        ("Us \\ Them,5,9\nU,1.5,-2\nD,0,3.25\n", UD, ("5", "9")),
        (",x,y\nx,1.5,-2\ny,0,3.25\n", ("x", "y"), ("x", "y")),
        (",,,\n,,L,R\n,U,1.5,-2\n\n,D,0,3.25\n,,,\n", UD, LR),
        (",,Keeper,\n,,L,R\nKicker,U,1.5,-2\n,D,0,3.25\n", UD, LR),
        ("Kicks\nYear,2020\n\n,L,R\nU,1.5,-2\nD,0,3.25\n\nFrom my notes\n", UD, LR),
        (",L,R\nU,1.5,-2\nD,0,3.25\nSource: my notes\n", UD, LR),
        ("|   | L | R |\n|---|--:|--:|\n| U | 1.5 | -2 |\n| D | 0 | 3.25 |\n", UD, LR),
    ],
)
def test_every_form_of_a_table_gives_its_numbers_and_labels(read, text, rows, columns):
    table = read(text)
    assert (table.cells.tolist(), table.rows, table.columns) == (NUMBERS, rows, columns)


@pytest.mark.parametrize(
    "cell",
    ['"{},{}"', '"{}, {}"', "({}, {})", "({},{})", "[{} {}]", "({}; {})", "{}|{}", '"c({}, {})"', "{};{}", "{} {}"],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_every_form_of_a_pair_is_read_or_called_ambiguous(read, cell, delimiter):
    lines = [["", *LR]] + [[label, *(cell.format(*pair) for pair in row)] for label, row in zip(UD, PAIRS, strict=True)]
    text = "\n".join(map(delimiter.join, lines))
    if (cell, delimiter) in [('"{},{}"', ";"), ('"{},{}"', "\t"), ("{};{}", ";")]:
        with pytest.raises(arena.InputError, match=r"pair \(4, 4\) or the number 4\.4|line 2 has 5"):
            read(text)
    else:
        assert read(text).cells.tolist() == PAIRS


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('"1,250.5",2\n"3,000",4', [[1250.5, 2], [3000, 4]]),
        ("1.250,5;2\n3.000;4", [[1250.5, 2], [3000, 4]]),
        ("1\u202f250,5;2\n3\xa0000;4", [[1250.5, 2], [3000, 4]]),
        ("1.250,2\n3.000,4", [[1.25, 2], [3, 4]]),
        ('"1,50","2,00"\n"3,25","4,10"', [[1.5, 2], [3.25, 4.1]]),
        ("(1,5; 2);(3; 4,5)", [[[1.5, 2], [3, 4.5]]]),
        ('"(np.int64(1), np.float64(2.5))","(3, 4)"', [[[1, 2.5], [3, 4]]]),
        ("0,1\n1,0", [[0, 1], [1, 0]]),
        ("-0,5;1,5\n2,5;3,5", [[-0.5, 1.5], [2.5, 3.5]]),
        ("0,333333333333;1,5", [[0.333333333333, 1.5]]),
        ("7", [[7]]),
        ("7\n8", [[7], [8]]),
        (",L\nU,7\nD,8", [[7], [8]]),
        ("L,M,R\n1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_the_other_cells_settle_what_one_leaves_open(read, text, cells):
    assert read(text).cells.tolist() == cells


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_labels_and_title_survive_any_encoding(read, encoding):
    table = read("Élfmeter\r\n\tGauche\tDroite\r\nCôté\t1.5\t-2\r\nMüde\t0\t3.25\r\n", encoding)
    assert (table.title, table.rows, table.cells.tolist()) == ("Élfmeter", ("Côté", "Müde"), NUMBERS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no payoffs"),
        ("a,b\nc,d", "no payoffs"),
        (",L,R\nU,,2\nD,3,4", r"row U, column L \(line 2\) is empty"),
        (",L,R\nU,1,2\nD,3,", r"row D, column R \(line 3\) is empty"),
        (",L,R\nU,1,2\nD,,", "row D, column L .* is empty"),
        (",L,R\nU,,\nD,1,2", "row U, column L .* is empty"),
        (",L,R\nU,a,b\nD,1,2", "row U, column L .*'a'"),
        ("1,2\n3,inf", "row 2, column 2 .*'inf', is no payoff"),
        ("1,2\n3,1e999", "row 2, column 2"),
        ("1,2\n3,1/0", "row 2, column 2"),
        ("1,#DIV/0!\n3,4", "row 1, column 2"),
        ("nan,2\n3,4", "row 1, column 1"),
        ("nan,nan\n3,4\n5,6", "'nan'"),
        ("1,2\nnan,nan", "row 2, column 1"),
        (",2,1\n3,4,5\n0,7,8", "row 1, column 1 .* is empty"),
        ("1,2,3\n\n4,5", "line 3 has 2 of 3 cells"),
        ("1,2\n3,4,5\n6,7,8", "line 1 has 2 of 3 cells"),
        (",L,R\nU,1,5,2\nD,3,4", "line 2 has 4"),
        ('"4,4","0,3"\n"3,0",2', "row 2, column 2 .* not written like"),
        ("1,5;2.5\n3;4", "same decimal mark"),
        ('"1,250",2\n3,4', "the number 1250 or the number 1.25"),
        ("1.250;2\n3;4", "the number 1.25 or the number 1250"),
        ("4/4,1/3\n3/1,2/2", "pair or a fraction"),
        ("0,1\n1.5,-2\n0,3.25", "first line counts 0, 1"),
        ("0,1.5,-2\n1,0,3.25", "first column counts 0, 1"),
        (",L,L\nU,1,2\nD,3,4", "'L' names 2 columns"),
        (",L,R\nU,1,2\n,3,4", "row 2 has no label"),
        (",L,R\nU,1,2\nD,3,4\nTotal,4,6", "looks like a sum"),
        (",L,R\nU,1,2\nD,3,4\n\n,L,R\nU,5,6\nD,7,8", "line 5 .* second table"),
        ("1,2\n3,4\n\n5,6\n7,8", "line 4 .* second table"),
        ('1,"2\n3,4\n5,6', "line 1"),
        ("1,2,,5,6\n3,4,,7,8", "row 1, column 3 .* is empty"),
        ("Kicker,L,R\nU,,\nD,1,2", "row U, column L"),
        ("PK\x03\x04\x00\x00\x08\x00\x00", "not a text file"),
        pytest.param("1," * 6000, "limit", id="wide"),
        pytest.param("1,2\n" * 6000, "limit", id="long"),
        pytest.param("\n" * 3_000_000, "limit", id="blank"),
    ],
)
def test_a_broken_or_ambiguous_table_is_refused_with_its_place(read, text, message):
    with pytest.raises(arena.InputError, match=message):
        read(text)


def test_ascending_numbers_around_an_empty_corner_are_labels(read):
    table = read(pd.DataFrame([[4, 5], [7, 8]], index=[3, 6], columns=[1, 2]).to_csv())
    assert (table.cells.tolist(), table.rows, table.columns) == ([[4, 5], [7, 8]], ("3", "6"), ("1", "2"))


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("labels", [[1, 2], [20, 10], [0.5, 1.5, 2.5], [-1, 0, 1], [5, 1, 3]])
def test_numbers_that_may_be_labels_under_a_corner_word_are_refused_until_the_corner_is_empty(read, labels, transposed):
    frame = pd.DataFrame(np.arange(2 * len(labels)).reshape(-1, 2) + 4, index=labels, columns=["Low", "High"])
    frame = frame.T if transposed else frame
    with pytest.raises(arena.InputError, match=r"corner 'Price'.*leave the corner empty"):
        read(frame.to_csv(index_label="Price"))
    assert read(frame.to_csv()).cells.tolist() == frame.to_numpy().tolist()


def test_single_numbers_beside_pairs_are_labels(read):
    table = read('Price,L,R\n1,"4, 4","0, 3"\n2,"3, 0","2, 2"')
    assert (table.cells.tolist(), table.rows) == (PAIRS, ("1", "2"))


@pytest.mark.parametrize("shape", [(2, 3), (3, 2), (2, 5), (5, 2), (4, 3), (1, 4)])
def test_what_pandas_saves_with_its_own_labels_is_the_table_or_is_refused(read, shape):
    frame = pd.DataFrame(np.random.default_rng(0).integers(-9, 9, shape))
    assert read(frame.to_csv()).cells.tolist() == frame.to_numpy().tolist()
    with pytest.raises(arena.InputError, match="first line counts 0, 1"):
        read(frame.to_csv(index=False))
    with pytest.raises(arena.InputError, match="first column counts 0, 1"):
        read(frame.T.to_csv(header=False))


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", ("Współpraca", "Zdrada")),
        ("cp1250", ("Mlčet", "Přiznat")),
        ("cp1251", ("Молчать", "Сознаться")),
        ("cp1252", ("Città", "Mare")),
        ("cp1253", ("Κορώνα", "Γράμματα")),
        ("gbk", ("石头", "剪刀")),
        ("cp932", ("協力", "裏切り")),
        ("cp949", ("협력", "배신")),
    ],
)
def test_labels_in_a_code_page_are_read_as_written(read, encoding, labels):
    text = pd.DataFrame(NUMBERS, labels, labels).to_csv()
    assert read(text, encoding).rows == labels


@pytest.mark.parametrize("text", ["£1.5,-2\n0,3.25", "£1.50,-£2.00\n£0.00,£3.25", "1,5 €;-2 €\n0 €;3,25 €"])
def test_amounts_of_money_in_windows_1252_are_payoffs(read, text):
    assert read(text, "cp1252").cells.tolist() == NUMBERS


def test_the_delimiter_is_found_in_the_longest_lines(path):
    np.savetxt(path, np.ones((3, 5000)))
    assert arena.read_table(path).cells.shape == (3, 5000)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(arena.InputError, match="Cannot read"):
        arena.read_table(tmp_path / "huge.csv")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**8)
    with pytest.raises(arena.InputError, match="limit of 64 MB"):
        arena.read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,,1,2\nb,3,,4\nc,5,6,",
        "\ta\tb\tc\na\t-\t1\t2\nb\t3\t-\t4\nc\t5\t6",
        ",0,1,2\n0,,1,2\n1,3,,4\n2,5,6,",
        ",1,2\n3,,4\n5,6,",
        "NA,1,2\n3,NA,4\n5,6,NA",
        "a,b,c\n,1,2\n3,,4\n5,6,",
    ],
)
def test_a_table_of_ratings_may_have_an_empty_diagonal(read, text):
    np.testing.assert_array_equal(
        read(text, empty_diagonal=True).cells, [[np.nan, 1, 2], [3, np.nan, 4], [5, 6, np.nan]]
    )
    with pytest.raises(arena.InputError):
        read(text)


def test_off_the_diagonal_a_blank_needs_its_mirror_image(read):
    assert np.isnan(read(",c,b,a\na,,1,\nb,3,,4\nc,,6,", empty_diagonal=True).cells).sum() == 5
    with pytest.raises(arena.InputError, match="row a, column b"):
        read(",a,b\na,,\nb,3,", empty_diagonal=True)


@given(
    st.integers(0, 10**6), st.integers(2, 4), st.integers(2, 4), st.sampled_from([",.", ";,", ";.", "\t.", "\t,", " ."])
)
def test_what_pandas_and_numpy_save_comes_back_exactly(path, seed, rows, columns, marks):
    numbers = np.random.default_rng(seed).normal(size=(rows, columns))
    pd.DataFrame(numbers).add_prefix("c").to_csv(path, sep=marks[0], decimal=marks[1])
    np.testing.assert_array_equal(arena.read_table(path).cells, numbers)
    np.savetxt(path, numbers, delimiter=marks[0])
    np.testing.assert_array_equal(arena.read_table(path).cells, numbers)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*',,,;\t \n\n\n"()01/-a#|', "2.5", "nan", "# ", "\\"]), max_size=25), st.booleans())
def test_any_text_is_a_table_or_an_input_error(read, pieces, empty_diagonal):
    with contextlib.suppress(arena.InputError):
        cells = read("".join(pieces), empty_diagonal=empty_diagonal).cells
        assert cells.size and (empty_diagonal or np.isfinite(cells).all())
