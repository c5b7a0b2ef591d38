"""The notation for games and players."""

import math

import numpy as np
import pytest

from arena import InputError
from arena.specs.parser import Spec, format_value, parse


def test_a_spec_has_a_name_and_arguments_that_may_be_specs():
    expected = Spec("liar", (3,), (("hider", Spec("exp3", (), (("gamma", 0.1),))), ("other", Spec("uniform"))))
    assert parse(" liar(3, hider=exp3(gamma=0.1), other=uniform) ") == [expected]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2", -2),
        ("+2.5", 2.5),
        ("-1/4", -0.25),
        ("1e3", 1000.0),
        ("'C, D'", "C, D"),
        ("true", True),
        ("False", False),
        ("none", None),
        ("-inf", -math.inf),
        ("[1, (2, 3)]", [1, [2, 3]]),
    ],
)
def test_a_value_is_read_with_its_type(text, value):
    (spec,) = parse(f"bot({text})")
    assert spec.positional == (value,)
    assert type(spec.positional[0]) is type(value)


@pytest.mark.parametrize(
    ("text", "specs"),
    [
        ("bot({2, 1}, b={3, 4})", ["bot(2, b=3)", "bot(2, b=4)", "bot(1, b=3)", "bot(1, b=4)"]),
        ("outer(inner(a={1, 2}))", ["outer(inner(a=1))", "outer(inner(a=2))"]),
        ("bot([0, 1/{2, 4}])", ["bot([0, 0.5])", "bot([0, 0.25])"]),
        ("{one, other}", ["one", "other"]),
    ],
)
def test_sets_sweep_every_combination_in_the_order_written(text, specs):
    assert [repr(spec) for spec in parse(text)] == specs


def test_a_spec_is_written_as_it_is_read():
    text = 'bot(1, [2.5, "é \\"x\\""], inner=other(flag=True, limit=None))'
    assert repr(parse(text)[0]) == text


@pytest.mark.parametrize(("value", "text"), [(np.eye(2, dtype=int), "[[1, 0], [0, 1]]"), (len, "len")])
def test_arrays_are_written_as_lists_and_functions_by_name(value, text):
    assert format_value(value) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bot(a=1", "never closed"),
        ("bot(a=1, a=2)", "a is given twice"),
        ("bot(1/0)", "division by zero"),
        ("bot(-other)", "other is not a number"),
        ("bot(2**8)", "is not a number, a quoted text"),
        ("math.sqrt(4)", "is not a number, a quoted text"),
        ("bot(**options)", "is not a number, a quoted text"),
        ("[1, 2]", "must begin with a name"),
        ("bot(" + "{1, 2}, " * 14 + ")", "more than 10,000 combinations"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
