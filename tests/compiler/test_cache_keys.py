import subprocess
import sys

import pytest

import arena
from arena.compiler.classes import class_fingerprint

DIGESTS = """
import arena
from arena.compiler.classes import class_fingerprint
from arena.specs import registry

makers = [found.make for kind in ("game", "strategy") for found in registry.registered(kind).values()]
for cls in [arena.MatrixGame, *(make for make in makers if isinstance(make, type) and make.compiled)]:
    print(cls.__name__, class_fingerprint(cls).digest)
"""


def test_a_built_in_has_the_same_fingerprint_in_every_process():
    first, second = (subprocess.check_output([sys.executable, "-c", DIGESTS], text=True) for _ in range(2))
    assert "MatrixGame" in first and first.splitlines() == second.splitlines()


BOT = """import arena
PATIENCE = 3
class Bot(arena.Strategy, compiled=True):
    def start(self, seat): self.crossed = 0
    def act(self): return int(self.crossed >= PATIENCE)
    def observe(self, turn): self.crossed += {step} * turn.opponent_action
"""


def module(source):
    scope = {"__name__": "notebook"}
    exec(source, scope)
    return scope


def cooperation(bot):
    results = arena.tournament("prisoners_dilemma", {"row": bot, "column": "defector"}, 200, 1)
    assert results.engines().engine.tolist() == ["compiled"]
    return results.matches.cooperation[0]


@pytest.mark.slow
def test_a_class_never_gets_the_machine_code_of_an_equal_method_with_other_globals(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path))
    first, second = module(BOT.format(step=1)), module(BOT.format(step=2))
    assert cooperation(first["Bot"]) == 3 / 200
    first["PATIENCE"] = 100
    assert cooperation(first["Bot"]) == 100 / 200
    assert cooperation(second["Bot"]) == 2 / 200


def test_reordering_the_fields_of_a_named_tuple_gives_new_machine_code():
    source = """import arena, collections
MOVES = collections.namedtuple("Moves", "{}")(0, 1)
class Bot(arena.Strategy, compiled=True):
    def act(self): return MOVES.first
"""
    assert [cooperation(module(source.format(fields))["Bot"]) for fields in ("first last", "last first")] == [1, 0]


def test_a_global_with_the_name_of_an_attribute_is_not_part_of_a_class():
    scope = module(BOT.format(step=1))
    before = class_fingerprint(scope["Bot"]).digest
    scope["crossed"] = 7
    assert class_fingerprint(scope["Bot"]).digest == before


def test_a_fingerprint_covers_the_arenas_functions_that_a_class_calls(monkeypatch):
    source = "import arena\nclass Bot(arena.Strategy):\n    def act(self): return arena.below(2, self.rng)"
    before = class_fingerprint(module(source)["Bot"]).digest
    monkeypatch.setattr(arena, "below", arena.argmax)
    assert class_fingerprint(module(source)["Bot"]).digest != before
