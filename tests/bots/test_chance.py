"""A repetition is reused only where chance has surely played no part."""

import pytest

import arena

GAME = "prisoners_dilemma"
CLASS = "import arena\nclass play(arena.Strategy):\n {}\n def act(self): return {}"
COINS = {
    "secrets": "import secrets\ndef play(m, t): return secrets.randbelow(2)",
    "imported function": "from secrets import randbelow\ndef play(m, t): return randbelow(2)",
    "import in play": "def play(m, t):\n import os\n return os.urandom(1)[0] % 2",
    "__import__": "def play(m, t): return __import__('os').urandom(1)[0] % 2",
    "SystemRandom": "import random\nown = random.SystemRandom()\ndef play(m, t): return own.randrange(2)",
    "alias": "from random import SystemRandom as S\ndef play(m, t): return S().randrange(2)",
    "own Random": "import random\ndef play(m, t): return random.Random().randrange(2)",
    "default_rng": "import numpy as np\ndef play(m, t): return np.random.default_rng().integers(2)",
    "clock": "from time import perf_counter_ns as now\ndef play(m, t): return str(now()).count('1') % 2",
    "C library": "import ctypes\nrand = ctypes.CDLL(None).rand\ndef play(m, t): return rand() % 2",
    "default argument": "import secrets\ndef play(m, t, f=secrets.randbelow): return f(2)",
    "behind a table": "import secrets\nT = {'f': [secrets.randbelow]}\ndef play(m, t): return T['f'][0](2)",
    "factory of a table": "import collections, secrets\nT = collections.defaultdict(secrets.token_bytes)\n"
    "def play(m, t): return T[0][0] % 2",
    "key of a table": "import secrets\nT = {secrets.randbelow: 2}\ndef play(m, t): return [f(T[f]) for f in T][0]",
    "method of a table": "import secrets\nclass T(dict):\n def __missing__(s, k): return secrets.randbelow(2)\n"
    "table = T()\ndef play(m, t): return table[0]",
    "iterator": "import secrets\nmoves = map(secrets.randbelow, [2] * 9)\ndef play(m, t): return next(moves)",
    "statistics": "import statistics\ndef play(m, t): return int(statistics.NormalDist().samples(1)[0] > 0)",
    "class attribute": "import secrets\n" + CLASS.format("own = secrets.SystemRandom()", "self.own.randrange(2)"),
    "class in start": CLASS.format(
        "def start(self, seat):\n  import secrets\n  self.x = secrets.randbelow(2)", "self.x"
    ),
    "class's stream": CLASS.format("pass", "int(self.rng.integers(2))"),
    "copied stream": "import copy\n" + CLASS.format("pass", "int(copy.deepcopy(self.rng).integers(2))"),
    "spawned stream": CLASS.format("pass", "int(self.rng.spawn(1)[0].integers(2))"),
}


def define(source):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope


def cooperation(bot, engine):
    matches = arena.tournament(GAME, {"row": bot, "column": "grudger"}, 1, 48, engine=engine, workers=1).matches
    return matches.cooperation[matches.role == "row"].to_numpy()


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("source", COINS.values(), ids=COINS)
def test_a_coin_is_tossed_in_every_repetition(source, engine):
    blocks = cooperation(define(source)["play"], engine).reshape(3, 16)
    assert (blocks.std(axis=1) > 0).any()


@pytest.mark.slow
def test_the_coins_of_files_are_too(tmp_path):
    for number, source in enumerate(COINS.values()):
        (tmp_path / f"bot{number}.py").write_text(source)
    results = arena.tournament(GAME, {"row": tmp_path, "column": "grudger"}, 1, 48, engine="compiled")
    blocks = results.matches.query("role == 'row'").cooperation.to_numpy().reshape(len(COINS), 3, 16)
    assert (blocks.std(axis=2) > 0).any(axis=1).all()


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_bot_that_could_draw_is_played_once_against_those_that_never_make_it(engine):
    source = (
        "import random\nlog = []\ndef play(m, t):\n log.append(0)\n return random.choice('CD') if 'D' in t else 'C'"
    )
    scope = define(source)
    for opponent, calls in (("grudger", 5), ("defector", 5 * 16)):
        scope["log"].clear()
        results = arena.tournament(GAME, {"row": scope["play"], "column": opponent}, 5, 16, engine=engine, workers=1)
        assert len(scope["log"]) == calls
        assert len(results.matches) == 32 and set(results.curves().repetitions) == {16}


def test_a_users_game_that_draws_from_elsewhere_is_played_in_every_repetition():
    source = """
import arena, secrets
class Lottery(arena.Game):
    def describe(self): return [arena.Seat("player", ["wait"], 0, 1)]
    def play(self, ledgers): ledgers[0].pay(secrets.randbelow(10**6) / 10**6)
"""
    assert arena.tournament(define(source)["Lottery"](), "constant", 1, 16).matches.payoff.nunique() > 8
