"""A list with a row for each outcome is the game that it lists, and a log of matches is no game."""

import itertools

import numpy as np
import pandas as pd
import pytest

import arena

DILEMMA = [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]
ROWS = "C,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1\n"
NUMBERED = ROWS.replace("C", "10").replace("D", "20")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "game.csv").write_text(text, "utf-8")
        return arena.game(tmp_path / "game.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "a,b,c,d\n" + ROWS,
        "player,opponent,payoff,opponent payoff\n" + ROWS,
        "Prices, in 2020\n\np1,p2,profit1,profit2\n" + NUMBERED + "\nSource: my notes\n",
        "Preis A,Preis B,Gewinn A,Gewinn B\n" + NUMBERED,
        "Ann,Bo,Ann,Bo\n" + NUMBERED,
        "# q1,q2,u1,u2\n" + NUMBERED,
        "row,column,u_row,u_column\n" + NUMBERED.replace("20,20", "20.0,20.0"),
        "Ann;Bo;Ann gets;Bo gets\n" + ROWS.replace(",", ";").replace("3", "3,0"),
        "s1 s2 u1 u2\n" + ROWS.replace(",", " "),
        "Ann,Bo,Bo's payoff,Ann's payoff\nC,C,3,3\nC,D,5,0\nD,C,0,5\nD,D,1,1",
        "price1,profit1,price2,profit2\n1,3,1,3\n1,0,2,5\n2,5,1,0\n2,1,2,1",
        "profit1,profit2,price1,price2\n3,3,1,1\n0,5,1,2\n5,0,2,1\n1,1,2,2",
        'Ann,Bo,payoffs\nC,C,"(3, 3)"\nC,D,"(0, 5)"\nD,C,"(5, 0)"\nD,D,"(1, 1)"',
        "symmetric\nmine,theirs,payoff\nC,C,3\nC,D,0\nD,C,5\nD,D,1",
        "a,b,c,d\nC,D,0,5\nD,D,1,1\nD,C,5,0\nC,C,3,3",
    ],
)
def test_every_form_of_the_list_gives_the_prisoners_dilemma(read, text):
    game = read(text)
    assert game.payoffs.tolist() == DILEMMA
    assert game.symmetric


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize(
    "actions",
    [
        [["1", "2"], ["5", "10", "15"]],
        [["5", "10"], ["Accept", "Reject"]],
        [["In", "Out"], ["0", "1"]],
        [["0", "1"], ["0", "1"], ["0", "1"]],
        [["a", "b"], ["x", "y", "z"], ["1", "2"], ["Go on", "Stop"]],
    ],
)
def test_rows_in_any_order_give_each_outcome_its_payoffs(read, actions, index):
    rng = np.random.default_rng(0)
    seats = range(len(actions))
    paid = {outcome: rng.integers(-9, 9, len(seats)).tolist() for outcome in itertools.product(*actions)}
    header = [f"{word}{seat + 1}" for word in ("action", "payoff") for seat in seats]
    frame = pd.DataFrame([[*outcome, *payoffs] for outcome, payoffs in paid.items()], columns=header)
    game = read(frame.sample(frac=1, random_state=1).to_csv(index=index))
    assert game.payoffs[0].size == len(paid)
    for outcome, payoffs in paid.items():
        cell = tuple(names.index(action) for names, action in zip(game.actions, outcome, strict=True))
        assert [table[cell] for table in game.payoffs] == payoffs


def test_a_list_may_have_more_rows_than_a_player_has_actions(read):
    rows = [f"{a},{b},{c},{a - b},{b - c},{c - a}" for a, b, c in itertools.product(range(18), repeat=3)]
    game = read("\n".join(["q1,q2,q3,u1,u2,u3", *reversed(rows)]))
    assert game.payoffs[:, 17, 2, 10].tolist() == [15, -8, -7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS.replace("D,C,5,0\n", ""), r"outcome \(D, C\) is missing"),
        ("p1,p2,profit1,profit2\n" + NUMBERED.replace("20,20,1,1\n", ""), r"outcome \(20, 20\) is missing"),
        ("p1,p2,g1,g2\n" + NUMBERED + "10,20,0,5", r"line 6 repeats the outcome \(10, 20\) of line 3"),
        ("a,b,c,d\n" + ROWS.replace("0,5", "0,"), r"column d \(line 3\) is empty"),
        ("a,b,c,d\n" + ROWS.replace("0,5", "0,five"), "'five', is no payoff"),
        ("a,b,c,d\n" + ROWS.replace("C,D", ",D"), "line 3 has no action in column a"),
        (NUMBERED, "could be one player's actions, or a list of outcomes"),
        ("a,b,c,d\n" + NUMBERED, "could be one player's actions, or a list of outcomes"),
        ("x,y,f,g\n" + NUMBERED.replace("20,20,1,1\n", ""), "could be one player's actions, or a list of outcomes"),
        ("me,you,years1,years2\n" + ROWS, "'years1' seems to hold costs"),
        ("p1,p2,profit1,profit2,total\n" + NUMBERED.replace("\n", ",9\n"), "do not tell actions from payoffs"),
        ("mine,theirs,payoff\nC,C,3\nC,D,0\nD,C,5\nD,D,1", "could be a symmetric game"),
    ],
)
def test_a_broken_or_ambiguous_list_is_refused_with_the_cause(read, text, message):
    with pytest.raises(arena.InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "player,opponent,score\nash,oak,1\nash,elm,1\noak,elm,0.5",
        "player,opponent,score\nash,ash,0\nash,oak,1\noak,ash,-1\noak,oak,0",
        "Home,Away,Games,Home win rate\n0,1,40,55.0\n0,2,30,60.0\n1,0,40,45.0",
        "ash,oak,2,1\noak,elm,0,0\nelm,ash,1,3",
        "date,white,black,result\n2020-01-01,ash,oak,1\n2020-01-02,oak,elm,0",
        "Spieler,Gegner,Punkte\n1,2,1\n2,3,0\n1,3,0.5\n4,1,1",
        "winner,loser\nash,oak\noak,elm",
        "player1,player2,winner\nash,oak,ash\noak,elm,elm",
        "a,b,result\n1,2,1\n2,3,0\n3,1,0.5",
        "a,b,score\n1,2,1\n2,3,0\n3,1,0.5",
        "p1,p2,score1,score2\n1,2,1,0\n2,1,0,3\n1,2,2,2",
        "0,1,0.5\n0,2,0.7\n1,0,0.4\n1,2,0.1\n2,0,0.3\n2,1,0.9",
        ",player,opponent,score\n0,7,8,1\n1,8,9,0\n2,9,7,1",
    ],
)
def test_a_log_of_matches_is_sent_to_arena_rate(read, text):
    with pytest.raises(arena.InputError, match="arena rate"):
        read(text)


@pytest.mark.parametrize("corner", ["", "Team", "Payoff"])
def test_a_grid_with_the_actions_home_and_away_is_no_log(read, corner):
    assert read(f"{corner},Home,Away\nAttack,1,2\nDefend,3,0").payoffs[0].tolist() == [[1, 2], [3, 0]]
