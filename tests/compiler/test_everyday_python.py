"""Classes that use Python's everyday containers and idioms compile, and play as they do in the interpreter."""

import enum
import gc
import tracemalloc
from collections import defaultdict, deque

import numpy as np
import pytest

import arena


def play(strategy, engine="auto"):
    players = {"row": strategy, "column": "uniform"}
    return arena.tournament("prisoners_dilemma", players, 40, 3, noise=0.1, engine=engine, workers=1)


class KeepsHistories(arena.Strategy, compiled=True):
    def start(self, seat):
        self.moves = []
        self.same = self.moves
        self.payoffs = [0]

    def act(self):
        if self.same[-2:] == [(0, 1), (0, 1)] or (self.moves and self.moves[-1][0] == 1):
            return (self.payoffs.count(1) + [0, 1].count(0.5)) % 2
        return int(np.mean(self.payoffs[-4:]) < 2.5)

    def observe(self, turn):
        self.moves.append((turn.action, turn.opponent_action))
        self.payoffs += [turn.payoff]
        if len(self.payoffs) > 6:
            del self.payoffs[0]


class FollowsAPlan(arena.Strategy, compiled=True):
    def start(self, seat):
        self.plan = [0, 0, 1]

    def act(self):
        return self.plan.pop(0) if self.plan else 0

    def observe(self, turn):
        old = self.plan
        if turn.payoff == 0:
            self.plan = [1, 1, 0]
            self.plan.extend(old)
        elif turn.payoff == 5:
            self.plan = []


class KeepsAWindow(arena.Strategy, compiled=True):
    def start(self, seat):
        self.rewards = deque(maxlen=4)
        self.queue = deque([1, 0])

    def act(self):
        if not self.rewards or 1.0 in self.rewards:
            return self.queue.popleft()
        return int(sum(reward > 0.3 for reward in self.rewards) > self.queue[-1] + np.mean(self.rewards))

    def observe(self, turn):
        self.rewards.appendleft(turn.reward)
        self.queue.append(turn.opponent_action)


class LearnsATable(arena.Strategy, compiled=True):
    def start(self, seat):
        self.values = {}
        self.visits = defaultdict(int)
        self.state = (0, 0)

    def act(self):
        if self.state not in self.values:
            self.values[self.state] = np.ones(2)
        return (np.argmax(self.values[self.state]) + max(self.visits.values()) * len(self.visits)) % 2

    def begin(self):
        self.visits[0.5] += 1

    def observe(self, turn):
        self.values[self.state][turn.action] += turn.reward - 0.5
        self.visits[turn.payoff] += 1
        self.state = (turn.action, turn.opponent_action)


class CountsByName(arena.Strategy, compiled=True):
    def start(self, seat):
        self.seen = {"kind": 0, "mean": 0}
        self.recent = ""

    def act(self):
        weighted = 0
        for name, count in self.seen.items():
            weighted += count * (name == "mean")
        return int(max(self.seen, key=self.seen.get) == "mean" or self.recent == "DD") ^ (weighted % 2)

    def observe(self, turn):
        self.seen["mean" if turn.opponent_action else "kind"] += 1
        self.recent = (self.recent + "CD"[turn.opponent_action])[-2:]


class StartsWithNone(arena.Strategy, compiled=True):
    def start(self, seat):
        self.last = None
        self.before = None
        self.mean = None
        self.totals = None
        self.due = 3

    def act(self):
        before = self.before
        if self.last == 1 and before != self.last:
            return 1
        if before is None or not self.due:
            return int(self.totals is None)
        return int(self.mean > 2 + before and self.totals[0] > 3)

    def observe(self, turn):
        self.before = self.last
        self.last = turn.opponent_action
        self.mean = turn.payoff if self.mean is None else (self.mean + turn.payoff) / 2
        if self.totals is None:
            self.totals = np.zeros(2)
        self.totals += turn.rewards
        if turn.payoff == 0:
            self.due = None
        elif turn.payoff == 3:
            self.due = turn.round % 3


class Phase(enum.Enum):
    PROBE = enum.auto()
    EXPLOIT = enum.auto()


class Move(enum.IntEnum):
    COOPERATE = 0
    DEFECT = 1


class HasPhases(arena.Strategy, compiled=True):
    def start(self, seat):
        self.phase = Phase.PROBE

    def act(self):
        return Move.DEFECT if self.phase is Phase.EXPLOIT else Move.COOPERATE

    def observe(self, turn):
        self.phase = Phase.EXPLOIT if turn.opponent_action == Move.COOPERATE else Phase.PROBE


class StopsDrawingEarly(arena.Strategy, compiled=True):
    chances = (0.2, 0.5, 0.7)

    def act(self):
        if any(self.rng.random() < chance for chance in self.chances if chance < 0.6):
            return int(all(self.rng.random() < 0.8 for _ in range(3)))
        return min(range(4), key=lambda option: (self.rng.integers(2), -option)) % 2


class DrawsFromSequences(arena.Strategy, compiled=True):
    def start(self, seat):
        self.means = np.array([0.0, 0.3])

    def act(self):
        if self.rng.choice((3, 4, 5), p=[0.2, 0.3, 0.5]) == 5:
            return self.rng.choice(np.flatnonzero(self.means >= 0))
        return np.argmax(self.rng.normal(self.means, 0.5) + self.rng.gamma([1.0, 2.0], self.means + 1))


class StoresBytes(arena.Strategy, compiled=True):
    def start(self, seat):
        self.seen = np.zeros(4, np.int8)
        self.flags = np.zeros(2, bool)

    def act(self):
        return int(self.seen[0] == 100 or np.sum(self.seen) > 150 + int(self.seen[1]) + (self.flags[0] + self.flags[1]))

    def observe(self, turn):
        self.seen[turn.round % 4] = 100 * turn.opponent_action
        self.flags[turn.action] = turn.payoff > 2


class MeetsNaN(arena.Strategy, compiled=True):
    def act(self):
        values = [1.0, 2.0, 0.5]
        values[self.rng.integers(3)] = np.nan
        return int(max(values) > 0.7) ^ int(min(values) < 0.7)


class ForgetsArrays(arena.Strategy, compiled=True):
    def start(self, seat):
        self.window = deque(maxlen=3)
        self.kept = []

    def act(self):
        return int(sum(row[0] for row in self.window) + sum(row[-1] for row in self.kept)) % 2

    def observe(self, turn):
        self.window.append(np.full(20, turn.payoff + turn.round))
        self.kept.append(np.full(20, turn.payoff))
        if turn.round % 20 == 19:
            self.kept.clear()
        elif turn.round % 7 == 6:
            del self.kept[:-2]
        elif len(self.kept) > 4:
            del self.kept[1]


class ForgetsTexts(arena.Strategy, compiled=True):
    def start(self, seat):
        self.words = []

    def act(self):
        return self.words.count("01") % 2

    def observe(self, turn):
        self.words.append(str(turn.action) + str(turn.opponent_action))
        if len(self.words) > 4:
            self.words.remove(self.words[1])


@pytest.mark.parametrize(
    "strategy",
    [
        KeepsHistories,
        FollowsAPlan,
        KeepsAWindow,
        LearnsATable,
        CountsByName,
        StartsWithNone,
        HasPhases,
        StopsDrawingEarly,
        DrawsFromSequences,
        StoresBytes,
        MeetsNaN,
        ForgetsArrays,
        ForgetsTexts,
    ],
)
def test_these_compile_and_play_as_in_python(strategy, in_both_engines):
    in_both_engines("prisoners_dilemma", {"row": strategy, "column": "uniform"}, 60, 3, noise=0.1)


class Errs(arena.Strategy, compiled=True):
    how: int

    def start(self, seat):
        self.history = []
        self.window = deque([0, 1])
        self.table = {0: 1}
        self.last = None
        self.bytes = np.zeros(1, np.int8)

    def act(self):  # noqa: C901
        match self.how:
            case 0:
                return self.history[-1]
            case 1:
                del self.history[3]
            case 2:
                self.history[2] = 0
            case 3:
                return self.table[1]
            case 4:
                return self.last + 0
            case 5:
                for move in self.window:
                    self.window[0] = self.window.pop() + move
            case 6:
                for key in self.table:
                    self.table[1 - key] = 0
            case 7:
                self.bytes[0] = 200
        return 0

    def observe(self, turn):
        self.history.append(turn.action)
        self.last = turn.action


ERRORS = [IndexError, IndexError, IndexError, KeyError, TypeError, RuntimeError, RuntimeError, OverflowError]


def test_the_class_that_errs_compiles():
    assert play(Errs(len(ERRORS))).notes == []


@pytest.mark.parametrize(("how", "error"), list(enumerate(ERRORS)))
def test_a_misused_container_gives_pythons_error(how, error):
    with pytest.raises(error) as caught:
        play(Errs(how))
    assert caught.value.fault.round == 0


class Remembers(arena.Strategy):
    def start(self, seat):
        self.history = [0]
        self.kept = []
        self.bytes = np.full(2, 100, np.int8)
        self.others = {1, 2}

    def observe(self, turn):
        self.history.append(turn.opponent_action)


class LooksForAFraction(Remembers, compiled=True):
    def act(self):
        return int(0.5 in self.history)


class KeepsTheTurnsArrays(Remembers, compiled=True):
    def act(self):
        return self.kept[0][0] if self.kept else 0

    def observe(self, turn):
        self.kept.append(turn.opponent_picks)


class DoublesAByte(Remembers, compiled=True):
    def act(self):
        return int(np.abs(self.bytes[0]) * 2 > 0)


class SpellsAFloat(Remembers, compiled=True):
    def act(self):
        return int(f"{self.rng.random()}" == f"{self.rng.random()}")


class UsesASet(Remembers, compiled=True):
    def act(self):
        return int(len(self.history) in self.others)


class CallsTheUnknown(Remembers, compiled=True):
    def act(self):
        return self.decide()

    def decide(self):
        return int(np.einsum("i->", np.ones(2)) > 1)


class ChangesAType(Remembers, compiled=True):
    def act(self):
        move = "none"
        if len(self.history) > 3:
            move = 1
        return int(move == 1)


class LoopsOverASet(Remembers, compiled=True):
    def act(self):
        return max(set(self.history), key=self.history.count)


class Tries(Remembers, compiled=True):
    def act(self):
        try:
            return self.history[-2]
        except IndexError:
            return 0


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("strategy", "quoted", "advice"),
    [
        (LooksForAFraction, "0.5 in self.history", "convert the item"),
        (KeepsTheTurnsArrays, "self.kept.append", "keep a .copy()"),
        (DoublesAByte, "np.abs", "dtype=int"),
        (SpellsAFloat, "self.rng.random()", "use a tuple"),
        (UsesASet, "self.others", "which is a set"),
        (CallsTheUnknown, "np.einsum", "calls einsum"),
        (ChangesAType, "move", "gives move values of different types"),
        (LoopsOverASet, "set(self.history)", "use sorted()"),
        (Tries, "self.history[-2]", "with if instead"),
    ],
)
def test_a_note_quotes_the_line_and_says_what_to_write(strategy, quoted, advice):
    results = play(strategy)
    [note] = map(str, results.notes)
    assert "is interpreted: line " in note
    assert quoted in note
    assert advice in note
    assert not any(word in note.lower() for word in ("numba", "int64", "unicode"))
    assert results.matches.equals(play(strategy, "python").matches)


class KeepsAHugeNumberAmongFloats(arena.Strategy, compiled=True):
    def start(self, seat):
        self.values = [0.5]

    def act(self):
        self.values.append(2**60 + 1)
        return int(self.values[-1] % 2)


def test_a_whole_number_is_not_rounded_to_fit_a_list_of_floats():
    assert play(KeepsAHugeNumberAmongFloats).matches.equals(play(KeepsAHugeNumberAmongFloats, "python").matches)


SEEN = {0: 0}


class SharesATable(arena.Strategy, compiled=True):
    def start(self, seat):
        self.seen = SEEN

    def act(self):
        self.seen[0] += 1
        return 0


def test_a_global_dictionary_is_changed_only_by_the_interpreter():
    assert "is interpreted" in play(SharesATable).notes[0]


class CountsWithoutEnd(arena.Strategy, compiled=True):
    def act(self):
        for tries in range(10**15):
            if self.rng.random() < 0.5:
                return tries % 2
        return 0


def test_a_range_too_long_for_ctrl_c_to_wait_for_is_left_to_the_interpreter():
    results = play(CountsWithoutEnd)
    assert "is interpreted" in results.notes[0]
    assert results.matches.equals(play(CountsWithoutEnd, "python").matches)


class ReversesInPlace(arena.Strategy, compiled=True):
    def start(self, seat):
        self.moves = [0, 1]

    def act(self):
        return self.moves[len(self.moves) // 3]

    def observe(self, turn):
        self.moves.append(turn.opponent_action)
        self.moves[::-1] = self.moves


def test_a_list_can_be_assigned_to_a_slice_of_itself():
    assert play(ReversesInPlace).matches.equals(play(ReversesInPlace, "python").matches)


class HoardsArrays(arena.Strategy, compiled=True):
    def start(self, seat):
        self.kept = []

    def act(self):
        self.kept.append(np.zeros(10_000))
        return 0


def test_what_the_last_repetition_kept_is_freed():
    assert play(HoardsArrays).notes == []
    tracemalloc.start()
    try:
        play(HoardsArrays)
        gc.collect()
        still_held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert still_held < 1_000_000
