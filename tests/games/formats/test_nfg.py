import contextlib
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import arena
from arena.games import write_nfg

START = 'NFG 1 R "A \\"small\\" game" { "Ann" "Bo" }\n'
COUNTS, LABELS = "{ 2 3 }\n", '{ { "U" "D" } { "L" "M" "R" } }\n"A comment\nof two lines, with } in it"\n'
FLAT = "1 -1 1/2 2e1 0 0 1 -1 .25 +3. 0 0\n"
OUTCOMES = '{ { "" 1, -1 } { "b" 1/2 2e1 } { "" .25,+3. } }\n1 2 0 1 3 0\n'
PAYOFFS = [[[1, 0, 0.25], [0.5, 1, 0]], [[-1, 0, 3], [20, -1, 0]]]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("nfg") / "game.nfg"


@pytest.fixture(scope="module")
def read(path):
    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return arena.game(path)

    return read


@pytest.mark.parametrize("body", [FLAT, OUTCOMES])
@pytest.mark.parametrize("header", [COUNTS, LABELS])
def test_either_header_goes_with_either_body(read, header, body):
    game = read(START + header + body)
    assert (game.payoffs.tolist(), game.roles, game.label) == (PAYOFFS, ("Ann", "Bo"), "game.nfg")
    assert game.actions[1] == (("L", "M", "R") if header is LABELS else ("1", "2", "3"))


def test_the_first_players_action_changes_fastest(read):
    game = read('NFG 1 D "" { "" "" "" } { 2 3 2 } ' + " ".join(map(str, range(36))))
    for (seat, first, second, third), payoff in np.ndenumerate(game.payoffs):
        assert payoff == seat + 3 * (first + 2 * (second + 3 * third))


def test_empty_and_repeated_names_are_numbered(read):
    game = read('NFG 1 R "" { "P" "P" } { { "" "b" } { "a" "a" "c" } }' + FLAT)
    assert (game.roles, game.actions) == (("P #1", "P #2"), (("1", "b"), ("a #1", "a #2", "c #3")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_the_same(read, encoding):
    game = read((START + LABELS + FLAT).replace("\n", "\r\n").replace("Bo", "Zoë"), encoding)
    assert (game.payoffs.tolist(), game.roles) == (PAYOFFS, ("Ann", "Zoë"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1 has the end of the file; expected NFG"),
        ('EFG 2 R "A tree"', "'EFG'; expected NFG"),
        ('NFG 1 R "open', "never closed"),
        ('NFG 1 R "" { } { }', "0 players"),
        (START + "{ 2 }" + FLAT, "2 players, and actions for 1"),
        (START + "{ 2 0 }", "line 2 has '0'"),
        (START + '{ { "a" } { } }', "no action"),
        (START + COUNTS + "1 2 3\n", "line 3 has the end of the file; expected a payoff"),
        (START + COUNTS + FLAT + "7", "line 4 has '7'; expected the end of the file after 6 profiles"),
        *(
            (START + COUNTS + FLAT.replace("1/2", bad), "line 3")
            for bad in ["1/0", "nan", "1e999999999", "1_0", "1/2/3"]
        ),
        (START + COUNTS + FLAT.replace("1/2", "1e200"), "finite number"),
        (START + COUNTS + OUTCOMES.replace("3 0", "4 0"), "'4'; expected each profile's outcome, from 0 to 3"),
        (START + COUNTS + OUTCOMES.replace("2e1", "2 1"), "outcome's 2 payoffs"),
        (START + "{ 99999999999999999999999 2 }", "from 1 to 5,000"),
        (START + "{ 5000 5000 }", "too large"),
        ('NFG 1 R "" {' + ' ""' * 21, "at most 20 players"),
        pytest.param(START + "{" * 10**5, "line 2", id="nested"),
        pytest.param(START + COUNTS + "9" * 10**6 + "x", "line 3", id="digits"),
        pytest.param("NFG 1 R " + '"\\' * 10**5, "never closed", id="escapes"),
    ],
)
def test_anything_else_is_refused_with_its_line(read, text, message):
    with pytest.raises(arena.InputError, match=message):
        read(text)


PIECES = st.sampled_from([*'{}"\\ ,/-.e0\n²٣', "", "7", "99999", "1e400", "{ }", '""']) | st.text(max_size=3)


@settings(max_examples=200)
@given(st.sampled_from([COUNTS + FLAT, LABELS + OUTCOMES]), st.data())
def test_a_damaged_file_is_a_game_or_an_input_error(read, rest, data):
    text = START + rest
    for _ in range(data.draw(st.integers(1, 3))):
        cut = len(text) - data.draw(st.integers(0, len(text)))
        text = text[:cut] + data.draw(PIECES) + text[cut + data.draw(st.integers(0, 4)) :]
    with contextlib.suppress(arena.InputError):
        assert np.isfinite(read(text).payoffs).all()


@given(st.binary(max_size=60))
def test_random_bytes_are_an_input_error(path, data):
    path.write_bytes(data)
    with pytest.raises(arena.InputError):
        arena.game(path)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=4), st.data())
def test_a_written_game_reads_back_bit_for_bit(path, shape, data):
    def names(count):
        return data.draw(st.lists(st.text('a é"\\{,\n', min_size=1), min_size=count, max_size=count, unique=True))

    payoffs = data.draw(arrays.arrays(float, (len(shape), *shape), elements=st.floats(-1e100, 1e100)))
    game = arena.MatrixGame.of(payoffs, actions=list(map(names, shape)), roles=names(len(shape)))
    write_nfg(game, path)
    again = arena.game(path)
    assert (again.payoffs.tobytes(), again.actions, again.roles) == (game.payoffs.tobytes(), game.actions, game.roles)


def test_every_written_label_is_one_that_gambit_accepts_and_they_stay_distinct(path):
    # Gambit's IsValidLabel: printable ASCII, with single spaces between words. A backslash may swallow the quote.
    names = ("a b", "a  b", " a b", "a b ", "a\tb", "a b\\", "é", "<U+00E9>", "合作", " ")
    write_nfg(arena.MatrixGame.of([range(10)], actions=[names], roles=["I  \\"], name="Game\\"), path)
    title, role, *labels, _comment = path.read_text("ascii").split('"')[1::2]
    assert len(set(labels)) == len(names)
    for label in (title, role, *labels):
        assert re.fullmatch(r"[!-~]+( [!-~]+)*", label)
        assert "\\" not in label
    assert arena.game(path).actions == (names,)


def test_the_prisoners_dilemma_is_written_in_gambits_order(path):
    write_nfg("prisoners_dilemma", path)
    assert path.read_text().splitlines() == [
        'NFG 1 R "prisoners_dilemma" { "row" "column" }',
        '{ { "C" "D" } { "C" "D" } }',
        '""',
        *["3 3", "5 0", "0 5", "1 1"],
    ]


def test_writing_needs_a_table_and_a_folder(path):
    with pytest.raises(arena.InputError, match="no table of payoffs"):
        write_nfg("bernoulli_bandit", path)
    with pytest.raises(arena.InputError, match="Cannot write"):
        write_nfg("chicken", path.parent / "absent" / "game.nfg")
