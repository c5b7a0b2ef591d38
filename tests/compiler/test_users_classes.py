"""A user's compiled class gets Python's answer or Python's error, or is interpreted with a note."""

import random
import subprocess
import sys
import textwrap
from typing import Any

import numpy as np
import pytest

import arena
from arena.compiler import cache

THRESHOLD = 3


def play(strategy, engine="auto", rounds=20):
    return arena.tournament("prisoners_dilemma", {"row": strategy, "column": "gtft"}, rounds, 3, engine=engine)


class Patient(arena.Strategy, compiled=True):
    patience: int = 1

    def start(self, seat):
        self.crossed = 0

    def act(self):
        return int(self.crossed >= self.patience or self.rng.random() < 0.2)

    def observe(self, turn):
        self.crossed += turn.opponent_action


class GrowsFractions(arena.Strategy, compiled=True):
    def start(self, seat):
        self.total = 0

    def act(self):
        self.total += 0.5
        return int(self.total > 4)


class CountsInArrays(arena.Strategy, compiled=True):
    def start(self, seat):
        self.counts, self.values = np.zeros(seat.n_actions), np.zeros(seat.n_actions)

    def act(self):
        return self.rng.integers(2) if self.rng.random() < 0.3 else np.argmax(self.values / (self.counts + 1))

    def observe(self, turn):
        self.counts[turn.action] += 1
        self.values[turn.action] += turn.reward


class ReadsGlobal(arena.Strategy, compiled=True):
    def start(self, seat):
        self.round = 0

    def act(self):
        self.round += 1
        return int(self.round > THRESHOLD)


class SlidesAWindow(arena.Strategy, compiled=True):
    sums = np.ones(4)

    def act(self):
        self.sums[1:] += self.sums[:-1]
        return int(self.sums[3] % 3 > 0) * self.rng.choice(2, p=[0.1, 0.9])


class Wraps(arena.Strategy, compiled=True):
    inner: arena.Strategy

    def act(self):
        return 1 - self.inner.act()

    def observe(self, turn):
        self.inner.observe(turn)


class HasOptions(arena.Strategy, compiled=True):
    rate: float | None = None
    mood: str = "calm"

    def act(self):
        rate = 0.3 if self.rate is None else self.rate / 2
        if self.mood in ("cross", "angry") or (self.rate is not None and self.rate > 1):
            return 1
        return int(self.rng.random() < rate + (self.rate or 0.1))


class Inherits(Patient, compiled=True):
    def act(self):
        return 1 - super().act()

    def observe(self, turn):
        super().observe(turn)
        super().observe(turn)


class InheritsTwice(Inherits, compiled=True):
    def act(self):
        return super().act() * int(self.crossed < 5)


class UpdatesInPlace(arena.Strategy, compiled=True):
    def start(self, seat):
        self.scores = np.ones(2)
        self.same = self.scores

    def act(self):
        return arena.draw(self.same, self.rng)

    def observe(self, turn):
        self.scores += turn.rewards
        self.scores *= 3
        self.scores -= 0.5
        self.scores /= arena.total(self.scores)


@pytest.mark.parametrize(
    "strategy",
    [
        HasOptions(),
        HasOptions(0.2),
        HasOptions(mood="cross"),
        Inherits(3),
        InheritsTwice(2),
        UpdatesInPlace,
        Patient(2),
        GrowsFractions,
        CountsInArrays,
        ReadsGlobal,
        SlidesAWindow,
        Wraps(Patient()),
    ],
    ids=str,
)
def test_these_compile_and_play_as_in_python(strategy):
    compiled = play(strategy)
    assert compiled.engines().engine.tolist() == ["compiled"]
    assert compiled.matches.equals(play(strategy, "python").matches)


class UsesRandom(arena.Strategy, compiled=True):
    def act(self):
        return int(random.random() < 0.5)


class UsesNumpyRandom(arena.Strategy, compiled=True):
    def act(self):
        return int(np.random.rand() < 0.5)


class StartsPast64Bits(arena.Strategy, compiled=True):
    def start(self, seat):
        self.power = 2**63

    def act(self):
        self.power *= 1000
        return int(self.power % 7 < 3)


class Differs(arena.Strategy):
    """Each subclass does what Numba alone would answer differently."""

    def start(self, seat):
        self.round = 0

    def observe(self, turn):
        self.round += 1


class ShiftsFar(Differs, compiled=True):
    def act(self):
        return (0b1011 >> 8 * self.round) & 1


class RoundsHalves(Differs, compiled=True):
    def act(self):
        return int(round(0.45, 1) > 0.4)


class SortsTies(Differs, compiled=True):
    def act(self):
        return np.argsort(np.zeros(40))[self.round] % 2


class InvertsTruth(Differs, compiled=True):
    def act(self):
        return int(~(self.round > 3) < 0)


class ForgetsACase(Differs, compiled=True):
    def act(self):
        if self.round == 0:
            move = 1
        return move


class PassesSixtyFourBits(Differs, compiled=True):
    def act(self):
        history = 1
        for _ in range(4 * self.round):
            history = 2 * history + 1
        return int(history > 0)


class RaisesToAHighPower(Differs, compiled=True):
    def act(self):
        return int(3 ** (3 * self.round) > 0)


class ComparesAHugeNumberWithAFloat(Differs, compiled=True):
    def act(self):
        return int(2**53 + 1 + self.round * 0 > 2.0**53)


class MergesAHugeNumberWithAFloat(Differs, compiled=True):
    def act(self):
        return int((2**53 + 1 + self.round * 0 if self.round >= 0 else 0.5) % 2)


class ListsAHugeNumberWithAFloat(Differs, compiled=True):
    def act(self):
        numbers = [2**53 + 1 + self.round * 0, 0.5]
        return int(numbers[0] % 2)


class TakesTheGreaterOfAHugeNumberAndAFloat(Differs, compiled=True):
    def act(self):
        return int(max(2**53 + 1 + self.round * 0, 0.5) % 2)


class AddsNumpyTruths(Differs, compiled=True):
    def act(self):
        zeros = np.zeros(2)
        return int((zeros[0] == 0) + (zeros[1] == 0) >= 2)


class AsksIsTrue(Differs, compiled=True):
    def act(self):
        return int(self.round is True)

    def observe(self, turn):
        self.round = turn.round > 3


class IndexesByATruthValue(Differs, compiled=True):
    def observe(self, turn):
        self.round = turn.round > 3

    def act(self):
        counts = np.zeros(2)
        counts[self.round] = 1
        return int(counts[0])


class WrapsAByte(Differs, compiled=True):
    def act(self):
        return int(np.uint8(self.round) * np.uint8(1) - np.uint8(0) > 5)


class KeepsTheTurnsPicks(arena.Strategy, compiled=True):
    def start(self, seat):
        self.last = np.zeros(1, int)
        self.changed = 0

    def act(self):
        return int(self.changed % 2 == 0 and self.rng.random() < 0.5)

    def observe(self, turn):
        picks = turn.picks
        self.changed += int(picks[0] != self.last[0])
        self.last = picks


class NamesItsMove(arena.Strategy, compiled=True):
    def act(self):
        return "D"


@pytest.mark.parametrize(
    "strategy",
    [
        UsesRandom,
        UsesNumpyRandom,
        StartsPast64Bits,
        NamesItsMove,
        ShiftsFar,
        RoundsHalves,
        SortsTies,
        InvertsTruth,
        PassesSixtyFourBits,
        RaisesToAHighPower,
        ComparesAHugeNumberWithAFloat,
        AddsNumpyTruths,
        AsksIsTrue,
        IndexesByATruthValue,
        WrapsAByte,
        KeepsTheTurnsPicks,
    ],
)
def test_these_are_interpreted_with_a_note_and_play_as_in_python(strategy):
    results = play(strategy)
    assert results.engines().engine.item() in ("python", "both")
    assert len(results.notes) == 1
    assert "is interpreted" in results.notes[0]
    assert results.matches.equals(play(strategy, "python").matches)


class Fails(arena.Strategy, compiled=True):
    how: int

    def start(self, seat):
        self.round, self.table = 0, np.zeros(5, int)

    def act(self):
        self.round += 1
        if self.how == 0 and self.round == 5:
            raise ValueError("five")
        if self.how == 1:
            return self.table[self.round]
        if self.how == 2:
            return int(1 / (5 - self.round) > 0)
        return 2 if self.round == 5 else 0


@pytest.mark.parametrize(
    ("how", "error"), list(enumerate([ValueError, IndexError, ZeroDivisionError, arena.IllegalMove]))
)
def test_an_error_in_machine_code_is_pythons_error_in_its_round(how, error):
    with pytest.raises(error) as caught:
        play(Fails(how))
    assert caught.value.fault.round == 4


def drawing(call):
    scope = {"arena": arena}
    source = f"""class Draws(arena.Strategy, compiled=True):
    value: float
    def act(self):
        return int(1000 * abs(self.rng.{call})) % 2"""
    exec(source, scope)
    return scope["Draws"]


@pytest.mark.parametrize(
    "call",
    [
        "beta(1.5, self.value)",
        "normal(0.0, scale=self.value)",
        "gamma(self.value)",
        "exponential(self.value)",
        "uniform(0.0, self.value)",
        "geometric(self.value)",
        "poisson(self.value)",
        "binomial(9, self.value)",
    ],
)
def test_a_draw_is_numpys_own_or_numpys_error(call, in_both_engines):
    in_both_engines("prisoners_dilemma", {"row": drawing(call)(0.4), "column": "gtft"}, 50, 2)
    with pytest.raises(ValueError, match=r"<|>"):
        play(drawing(call)(-0.4))


class Steps(arena.Strategy, compiled=True):
    step: Any

    def start(self, seat):
        self.state = 2**60

    def act(self):
        self.state += self.step
        return int(self.state % 2)


def test_what_one_instance_needs_does_not_change_how_another_plays():
    cooperation = [play(Steps(step)).matches.cooperation[0] for step in (1, 0.5, 1)]
    assert cooperation == [0.5, 1, 0.5]  # 2**60 + 0.5 rounds to 2**60


def test_an_unexpected_error_in_the_compiler_is_raised(monkeypatch):
    def broken(layout):
        raise RuntimeError("broken")

    monkeypatch.setattr(cache, "entry_points", broken)
    with pytest.raises(RuntimeError, match="broken"):
        play("tit_for_tat", "compiled")


def test_a_local_without_a_value_is_pythons_error():
    with pytest.raises(UnboundLocalError):
        play(ForgetsACase)


def test_a_global_that_changes_between_runs_is_seen(monkeypatch):
    assert play(ReadsGlobal).matches.cooperation[0] == 3 / 20
    monkeypatch.setitem(globals(), "THRESHOLD", 7)
    assert play(ReadsGlobal).matches.cooperation[0] == 7 / 20


SCRIPT = """
    import sys, arena, rule
    class Mine(arena.Strategy, compiled=True):
        def act(self):
            return rule.move()
    results = arena.tournament("prisoners_dilemma", [Mine], 5, 1)
    print(results.matches.payoff[0], len(results.notes), "numba" in sys.modules)
"""


@pytest.mark.slow
def test_the_cache_serves_a_class_of_main_until_a_function_in_another_file_changes(tmp_path):
    def run(move):
        (tmp_path / "rule.py").write_text(f"def move():\n    return {move}  # {tmp_path}\n")
        return subprocess.check_output([sys.executable, "-B", "main.py"], cwd=tmp_path, text=True).split()

    (tmp_path / "main.py").write_text(textwrap.dedent(SCRIPT))
    assert run(0)[:2] == ["3.0", "0"]
    assert run(0) == ["3.0", "0", "False"]
    assert run(1)[:2] == ["1.0", "0"]


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch):
    class Fresh(arena.Strategy, compiled=True):
        def act(self):
            return 1

    (tmp_path / "file").touch()
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "file" / "cache"))
    results = play(Fresh)
    assert (results.matches.cooperation[0], results.notes) == (0, [])


@pytest.mark.slow
def test_ctrl_c_ends_an_endless_compiled_loop(tmp_path, interrupted):
    script = """
        import arena
        class Stuck(arena.Strategy, compiled=True):
            count: int
            def act(self):
                while self.count > 0:
                    self.count = self.count % 7 + 1
                return 0
        arena.tournament("prisoners_dilemma", [Stuck(0)], 5, 1)
        print(flush=True)
        arena.tournament("prisoners_dilemma", [Stuck(1)], 5, 1)
    """
    (tmp_path / "main.py").write_text(textwrap.dedent(script))
    assert "KeyboardInterrupt" in interrupted(tmp_path / "main.py")
