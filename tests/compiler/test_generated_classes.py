"""Small classes, written at random, play in machine code exactly as in Python."""

import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import arena

CLASS = """
class Generated(arena.Strategy, compiled=True):
    def start(self, seat):
        self.a = {}
        self.b = {}
        self.table = np.array([1, -2, 3])

    def act(self):
        return int({} % 3 < 1)

    def observe(self, turn):
        self.a = {}
        if {}:
            self.b = {}
"""
NUMBERS = st.sampled_from(["0", "1", "2", "-3", "0.5", "True", "2**40"])
STATE = st.sampled_from(["self.a", "self.b", "self.table[1]", "self.rng.integers(5)"])
TURN = st.sampled_from(["turn.opponent_action", "turn.payoff", "turn.round"])


def expressions(leaves):
    def combine(parts):
        operators = st.sampled_from(["+", "-", "*", "//", "%", "/", "<", "==", "and", "or"])
        return st.one_of(
            st.builds("({} {} {})".format, parts, operators, parts),
            st.builds("{}({})".format, st.sampled_from(["abs", "int", "-", "not "]), parts).map("({})".format),
            st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), parts, parts),
        )

    return st.recursive(leaves, combine, max_leaves=4)


def outcome(cls, engine):
    """The frequencies and payoffs, or the error and its round; and the engine that gave them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            results = arena.tournament("prisoners_dilemma", {"row": cls, "column": "uniform"}, 70, 2, engine=engine)
    except (ArithmeticError, ValueError, TypeError) as error:
        return (type(error), error.fault.round), "python"
    return results.matches[["payoff", "cooperation"]].to_numpy().tolist(), results.engines().engine[0]


@pytest.mark.slow
def test_generated_classes_get_pythons_answer_or_pythons_error():
    engines = []
    in_observe = expressions(STATE | TURN | NUMBERS)

    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    @given(st.builds(CLASS.format, NUMBERS, NUMBERS, expressions(STATE), in_observe, in_observe, in_observe))
    def check(source):
        scope = {"arena": arena, "np": np, "__name__": "generated"}
        exec(source, scope)
        answer, engine = outcome(scope["Generated"], "compiled")
        engines.append(engine)
        assert answer == outcome(scope["Generated"], "python")[0], source

    check()
    assert engines.count("compiled") >= len(engines) / 3
