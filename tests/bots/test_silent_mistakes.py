"""A mistake that would play on in silence is a fault, and whoever does not play is named."""

import pytest

import arena

GAME = "prisoners_dilemma"
NICE = 'def play(mine, theirs):\n    return theirs[-1] if theirs else "C"\n'
GRIM = """import arena
class Grim(arena.Strategy, compiled={}):
    def start(self, seat): self.angry = False
    def act(self): return int(self.angry)
    def observe(self, turn):
        self.angry = self.angry or turn.opponent_action == "D"
"""
# The source, then the line and a part of the message.
MISTAKES = {
    "number": ("def play(mine, theirs):\n    return 1 if theirs and theirs[-1] == 1 else 0", 2, "hold names"),
    "counts": ("def play(mine, theirs):\n    n = theirs.count(1)\n    return int(n > 2)", 2, "hold names"),
    "late": ("def play(m, t):\n    if len(t) > 15 and t[-2:] != [0, 0]:\n        return 1\n    return 0", 2, "names"),
    "spelling": ("def play(mine, theirs):\n    return 'D' if 'defect' in theirs else 'C'", 2, "the moves are"),
    "truth": ("def play(mine, theirs): return not theirs or theirs[-1] == 'C'", 1, "played True"),
    "name": (GRIM.format(False), 6, "hold numbers"),
    "compiled": (GRIM.format(True), 6, "hold numbers"),
}
SOUND = {
    "either": "def play(mine, theirs):\n    return 'D' if theirs and theirs[-1] in (1, 'd', 'D') else 'C'",
    "identity": "D = 'D'\ndef play(mine, theirs):\n    return 'D' if theirs and theirs[-1] is D else 'C'",
    "sentinel": "def play(m, t):\n    last = t[-1] if t else -1\n    return 'C' if last == -1 else last",
}


def folder(path, sources):
    path.mkdir(exist_ok=True)
    for name, source in sources.items():
        (path / f"{name}.py").write_text(source)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_comparing_names_with_numbers_is_a_fault_that_names_the_line(tmp_path, engine):
    sources = {name: source for name, (source, *_) in MISTAKES.items()} | SOUND
    results = arena.tournament(GAME, [folder(tmp_path, sources), "defector"], 20, 2, engine=engine)
    faults = results.faults.set_index("player")
    assert faults.line.to_dict() == {name: line for name, (_, line, _) in MISTAKES.items()}
    for name, (*_, words) in MISTAKES.items():
        assert words in faults.message[name]
    assert results.head_to_head().defector.drop("defector").tolist() == [19 / 20] * len(SOUND)


QUANTITIES = arena.MatrixGame([[4, 3, 2], [6, 4, 2], [6, 3, 0]], actions=["1", "2", "3"])


@pytest.mark.parametrize("player", ["constant(2)", "cycle([1, 2])", lambda mine, theirs: 2])
def test_a_number_that_is_one_actions_name_and_anothers_number_is_refused(player):
    with pytest.raises(arena.InputError, match=r'could be the action named.*in quotes, as "[12]"'):
        arena.tournament(QUANTITIES, [player], 2, 1)


@pytest.mark.parametrize(
    ("player", "action"),
    [('constant("2")', "2"), ("constant(3)", "3"), ("constant(0)", "1"), (lambda mine, theirs: 3.0, "3")],
)
def test_a_number_that_fits_in_one_way_is_read_in_that_way(player, action, moves):
    assert moves(QUANTITIES, [player], rounds=1) == [action]


@pytest.mark.slow
def test_in_a_folder_each_file_is_one_entry_and_all_else_is_named(tmp_path):
    source = """import arena
class Base(arena.Strategy):
    def act(self): return 0
class Feeder(arena.Strategy):
    def act(self): return 0
class Main(Base):
    def act(self): return 1
"""
    path = folder(tmp_path / "submissions (1)", {"team": source, "nice": NICE})
    (path / "essay.pdf").touch()
    results = arena.tournament(GAME, [str(path)], 10, 1, out=tmp_path / "run")
    assert results.leaderboard().set_index("player").score.to_dict() == {"team": 1.4, "nice": 0.9}
    assert arena.load(tmp_path / "run").left_out.name.tolist() == [str(path / "essay.pdf"), "team:Feeder"]
    assert "essay.pdf" in " ".join(results.findings())
    assert arena.experiment(tmp_path / "run" / "experiment.toml").matches.equals(results.matches)


def test_members_of_a_group_that_do_not_fit_are_named_with_the_reason():
    results = arena.tournament("bernoulli_bandit", ["learners"], 5, 1)
    assert "what every action would have earned" in results.left_out.set_index("name").reason["ewf"]
    assert not set(results.left_out.name) & set(results.leaderboard().player)
    assert any("ewf" in text and "sits out" in text for text in results.findings())
