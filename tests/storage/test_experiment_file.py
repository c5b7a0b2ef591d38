"""Experiment files."""

import pytest

import arena

FILE = """# Größe 👩
games = ["prisoners_dilemma", "stag_hunt(hare={1, 3})"]
players = ["exp3(gamma={0.1, 0.5})", "bots"]
rounds = 1e1
repetitions = 2
"""


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_plays_what_the_same_call_does_with_paths_from_its_own_folder(tmp_path, encoding, newline):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "bot.py").write_text("def play(mine, theirs): return 0")
    (tmp_path / "study.toml").write_text(FILE, encoding, newline=newline)
    games, players = ["prisoners_dilemma", "stag_hunt(hare={1, 3})"], ["exp3(gamma={0.1, 0.5})", tmp_path / "bots"]
    assert arena.experiment(tmp_path / "study.toml", seed=3).matches.equals(
        arena.tournament(games, players, 10, 2, seed=3).matches
    )


@pytest.mark.parametrize("table", ["roles", "players"])
def test_players_can_be_given_by_role(tmp_path, table):
    (path := tmp_path / "study.toml").write_text(
        f'game = "hide_and_seek"\nrounds = 2\n[{table}]\nhider = "uniform"\nseeker = ["exp3m"]'
    )
    assert arena.experiment(path).leaderboard().player.tolist() == ["uniform", "exp3m"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('game = "chicken"\nrepetition = 3', "Unknown key 'repetition'; did you mean 'repetitions'"),
        ('game = "chicken"\nnoise = 1.5', "noise"),
        ('game = "chicken"\nplayers = [1]', "players must be a spec"),
        ('game = "chicken"\n[roles]\nrow = "uniform"\nrounds = 5', "rounds stands below"),
        ("game = chicken", "line 1"),
        ("rounds = 5", "names no game"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(arena.InputError, match=rf"study\.toml.*{cause}"):
        arena.experiment(tmp_path / "study.toml")


def test_a_path_in_a_spec_is_relative_to_the_experiment(tmp_path):
    (tmp_path / "game.csv").write_text(",C,D\nC,3,0\nD,5,1\n")
    (file := tmp_path / "study.toml").write_text(
        """game = 'table("game.csv", symmetric=True)'\nplayers = 'cooperator'"""
    )
    assert arena.experiment(file, repetitions=1).matches.payoff.tolist() == [3, 3]
