import io

import pytest

import arena


@pytest.fixture
def types(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def test_a_move_is_a_name_its_start_or_a_number_and_anything_else_is_asked_again(types, moves, capsys):
    types("Hare", "st", "", "fox", "2", "-1", " 1 ")
    assert moves("stag_hunt", {"row": "human", "column": "constant"}, rounds=3) == ["Hare", "Stag", "Hare"]
    said = capsys.readouterr()
    assert said.out == ""
    assert said.err.count("Unknown move") == 4
    assert "You played Stag, the other Stag. Payoff 4, in all 7." in said.err


def test_a_person_meets_each_opponent_but_not_themselves(types):
    types(*"DDDD")
    matches = arena.tournament("prisoners_dilemma", ["human", "cooperator", "grudger"], 2, 1).matches
    assert matches[matches.player == "human"].set_index("opponent").payoff.to_dict() == {"cooperator": 5, "grudger": 3}


def test_a_seeker_names_different_sites_and_is_not_shown_the_flags(types, moves, capsys):
    types("1", "2 2", "0 1 2", "4, 1")
    assert moves("hide_and_seek", {"seeker": "human", "hider": "constant"}, "seeker", rounds=1) == ["1+4"]
    said = capsys.readouterr().err
    assert said.count("Name 2 different sites") == 3
    assert "You played 1+4, you scored at 1. Payoff 1" in said


def test_a_person_is_told_when_noise_changed_their_move(types, moves, capsys):
    types("C")
    assert moves("prisoners_dilemma", {"row": "human", "column": "constant"}, rounds=1, noise=1) == ["D"]
    assert "You played D (noise changed your move)" in capsys.readouterr().err


def test_a_person_can_play_a_bot_from_a_file(types, tmp_path):
    (bot := tmp_path / "mirror.py").write_text("def play(mine, theirs): return theirs[-1] if theirs else 'C'")
    types(*"DC")
    matches = arena.tournament("prisoners_dilemma", {"row": "human", "column": bot}, 2, 1, workers=1).matches
    assert matches.payoff.tolist() == [2.5, 2.5]


def test_input_that_ends_early_is_an_input_error(types):
    types("C")
    with pytest.raises(arena.InputError, match=r"^The input ended before human had played the whole match\.$"):
        arena.tournament("prisoners_dilemma", ["human", "grudger"], 2, 1)


@pytest.mark.slow
def test_a_person_is_not_asked_again_by_a_stored_run_or_an_analysis(types, tmp_path):
    types(*"CD")
    first, again = (arena.tournament("prisoners_dilemma", ["human", "grudger"], 2, 1, out=tmp_path) for _ in range(2))
    assert again.matches.equals(first.matches)
    for analysis in (first.policy_regret, lambda: arena.load(tmp_path).replay("human", "grudger")):
        with pytest.raises(arena.InputError, match="human is a person"):
            analysis()
