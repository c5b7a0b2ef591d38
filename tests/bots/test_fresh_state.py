"""No repetition leaves anything to the next, however a player is written, and its own seeds follow the run's."""

import pytest

import arena
from arena.bots.reach import Reach
from arena.bots.sources import PlayerSource

GAME = "prisoners_dilemma"
GRUDGERS = {
    "global": """
angry = False
def bot(mine, theirs):
    global angry
    angry = angry or theirs[-1:] == ["D"]
    return "D" if angry else "C"
""",
    "container behind another function": """
memory = {"moves": []}
def remember(moves):
    memory["moves"] += moves
def bot(mine, theirs):
    remember(theirs[-1:])
    return "D" if "D" in memory["moves"] else "C"
""",
    "closure": """
def make():
    angry = False
    def bot(mine, theirs):
        nonlocal angry
        angry = angry or "D" in theirs
        return "D" if angry else "C"
    return bot
bot = make()
""",
    "default argument": """
def bot(mine, theirs, seen=set()):
    seen.update(theirs[-1:])
    return "D" if "D" in seen else "C"
""",
    "attribute of the function": """
def bot(mine, theirs):
    bot.angry = bot.angry or "D" in theirs
    return "D" if bot.angry else "C"
bot.angry = False
""",
    "large table, beside a lock": """
import threading
lock, table = threading.Lock(), dict.fromkeys(range(5000), "C")
def bot(mine, theirs):
    with lock:
        if "D" in theirs:
            table[0] = "D"
    return table[0]
""",
    "bound method": """
class Memory:
    angry = False
    def bot(self, mine, theirs):
        self.angry = self.angry or "D" in theirs
        return "D" if self.angry else "C"
bot = Memory().bot
""",
    "class with a global": """
angry = False
class bot(arena.Strategy):
    def act(self):
        return int(angry)
    def observe(self, turn):
        global angry
        angry = angry or turn.opponent_action == 1
""",
    "attribute of the class": """
class bot(arena.Strategy):
    angry = False
    def act(self):
        return int(bot.angry)
    def observe(self, turn):
        bot.angry = bot.angry or turn.opponent_action == 1
""",
    "two names for one list": """
seen = []
class Memory:
    moves = seen
def bot(mine, theirs):
    seen.extend(theirs[-1:])
    return "D" if "D" in Memory.moves and "D" in seen else "C"
""",
}


def define(source):
    scope = {"arena": arena, "__name__": "notebook"}
    exec(source, scope)
    return scope


@pytest.mark.parametrize("source", GRUDGERS.values(), ids=GRUDGERS)
def test_a_grudge_ends_with_its_repetition(source):
    bot = define(source)["bot"]
    for _ in range(2):
        table = arena.tournament(GAME, [bot, "defector", "tit_for_tat"], 10, 3).head_to_head()
        assert table.loc["bot"].to_dict() == {"bot": 3, "defector": 0.9, "tit_for_tat": 3}


def test_the_two_seats_of_a_function_share_no_globals():
    scope = define("calls = 0\ndef bot(mine, theirs):\n    global calls\n    calls += 1\n    return int(calls > 4)")
    assert set(arena.tournament(GAME, [scope["bot"]], 10, 3).matches.cooperation) == {0.4}


def test_a_new_kind_of_player_starts_afresh_too():
    cls = define(GRUDGERS["class with a global"])["bot"]

    class Source(PlayerSource):
        label = "bot"

        def instantiate(self, private):
            return cls()

        def digest(self):
            return ""

    table = arena.tournament(GAME, [Source(), "defector", "tit_for_tat"], 10, 3).head_to_head()
    assert table.loc["bot"].to_dict() == {"bot": 3, "defector": 0.9, "tit_for_tat": 3}


def test_a_global_of_a_game_starts_afresh():
    source = """
rounds = 0
class Counting(arena.Game):
    def describe(self):
        return [arena.Seat("player", ["wait"], 0, 3)]
    def play(self, ledgers):
        global rounds
        rounds += 1
        ledgers[0].pay(rounds)
"""
    assert arena.tournament(define(source)["Counting"](), "uniform", 3, 4).matches.payoff.tolist() == [2] * 4


def test_a_global_generator_is_refused_with_its_name():
    scope = define("moves = (move for move in 'CD' * 99)\ndef bot(mine, theirs):\n    return next(moves)")
    with pytest.raises(arena.InputError, match="generator moves"):
        arena.tournament(GAME, [scope["bot"]], 10, 3)


def test_a_list_that_is_only_appended_to_is_a_log_and_is_kept():
    scope = define("log = []\ndef bot(mine, theirs):\n    log.append(len(mine))\n    return 'C'")
    arena.tournament(GAME, {"row": scope["bot"], "column": "uniform"}, 2, 2, workers=1)
    assert scope["log"] == [0, 1, 0, 1]


COINS = {
    "module": "import random\nrandom.seed(42)\ndef play(m, t): return random.choice('CD')",
    "in play": "from random import choice, seed\ndef play(m, t):\n    m or seed(42)\n    return choice('CD')",
    "own generator": "import random\nown = random.Random(42)\ndef play(m, t): return own.choice('CD')",
    "numpy": "import numpy as np\ndef play(m, t):\n    m or np.random.seed(0)\n    return np.random.randint(2)",
    "default_rng": "import numpy as np\nown = np.random.default_rng(7)\ndef play(m, t): return own.integers(2)",
    "bit generator": "from numpy.random import *\nown = Generator(PCG64(7))\ndef play(m, t): return own.integers(2)",
    "class": """import arena, random
class play(arena.Strategy):
    def start(self, seat): random.seed(1)
    def act(self): return random.randrange(2)""",
    "class with a generator": """import arena, numpy as np
class play(arena.Strategy):
    def start(self, seat): self.own = np.random.RandomState(1)
    def act(self): return self.own.randint(2)""",
}


@pytest.mark.slow
@pytest.mark.parametrize("form", ["object", "file"])
@pytest.mark.parametrize("source", COINS.values(), ids=COINS)
def test_a_bots_own_seed_is_mixed_with_the_repetitions(source, form, tmp_path, agrees):
    (tmp_path / "bot.py").write_text(source)
    players = {"row": tmp_path / "bot.py" if form == "file" else define(source)["play"], "column": "cooperator"}
    first, second = (arena.tournament(GAME, players, 20, 30, workers=1).matches for _ in range(2))
    assert first.equals(second)
    shares = first.cooperation[first.role == "row"]
    assert shares.std() == pytest.approx((0.25 / 20) ** 0.5, rel=0.4)
    agrees(shares, 0.5)


@pytest.mark.parametrize("form", ["object", "file"])
@pytest.mark.parametrize(
    ("source", "is_random"),
    [
        ("import random\ndef play(m, t): return 'C'", False),
        ("import random\ndef play(m, t): return 'D' if random.random() < 1e-9 else 'C'", True),
        ("import numpy as np\ndef play(m, t): return 'D' if np.random.rand() < 1e-9 else 'C'", True),
        ("import arena, random\nclass play(arena.Strategy):\n def act(s): return int(random.random() < 1e-9)", True),
    ],
)
def test_an_interval_has_a_width_just_where_the_bot_drew(source, is_random, form, tmp_path):
    (tmp_path / "bot.py").write_text(source)
    players = {"row": tmp_path / "bot.py" if form == "file" else define(source)["play"], "column": "grudger"}
    row = arena.tournament(GAME, players, 20, 10, workers=1).leaderboard().iloc[0]
    assert (row.score, row.low < row.high) == (3, is_random)


CHANGES_TABLE = [
    "TABLE[0][0] += 1",
    "row = TABLE[0]; row[0] += 1",
    "TABLE[0].insert(0, TABLE[0][0] + 1)",
    "TABLE[:1][0][0] += 1",
    "max(TABLE)[0] += 1",
    "bump(TABLE)",
]


@pytest.mark.parametrize("change", CHANGES_TABLE)
def test_a_table_is_kept_apart_by_seat_however_it_is_changed(change):
    scope = {"__name__": "__main__"}
    source = f"""
TABLE = [[0]]
def bump(table):
    table[0][0] += 1
def bot(mine, theirs):
    {change}
    return "C" if TABLE[0][0] == len(mine) + 1 else "D"
"""
    exec(source, scope)
    assert arena.tournament(GAME, [scope["bot"]], 5, 2).matches.payoff.tolist() == [3] * 4


def test_tables_that_are_only_looked_into_need_no_keeping_apart():
    replies = {"C": ["C", "D"], "D": ["D", "D"]}
    openings = ["C"]

    def bot(mine, theirs):
        return replies[theirs[-1]][0] if "C" in openings and len(theirs) >= len(openings) else openings[0]

    assert Reach([bot]).read_only == {id(table) for table in (replies, *replies.values(), openings)}
