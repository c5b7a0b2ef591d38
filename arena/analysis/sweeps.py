"""Finds the sweeps among games and players: those whose specs differ in one number only."""

import collections
import contextlib
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from arena.errors import InputError
from arena.specs.parser import Spec, parse

NO_AMOUNTS = ("action", "actions", "seed", "equilibrium")
SWEPT = ("game", "player", "opponent")
GAP = Spec("…")  # stands in a family for the number that is swept
MAX_NUMBERS = 64  # in a list, beyond which it is not looked into


class Setting(NamedTuple):
    """One number in a spec. `rest` is the spec with a gap in its place."""

    rest: object
    parameter: str
    value: float


class _Row(NamedTuple):
    label: str
    family: str
    parameter: str
    setting: float


def find_sweeps(labels: Iterable[str], specs: Mapping[str, str], parameter: str | None = None) -> pd.DataFrame:
    """By label: its `family`, `parameter` and `setting`. Of several parameters, the one with most settings is taken.

    `specs` holds the spec behind each label that had to be cut short.
    """
    rows = [
        _Row(label, str(setting.rest), setting.parameter, setting.value)
        for label in dict.fromkeys(labels)
        for setting in _settings_of(specs.get(label, label))
        if _is_wanted(setting.parameter, parameter)
    ]
    sizes = collections.Counter(row.family for row in rows)
    rows = [row for row in rows if sizes[row.family] > 1]
    rows.sort(key=lambda row: -sizes[row.family])
    table = pd.DataFrame(rows, columns=list(_Row._fields))
    return table.drop_duplicates("label").set_index("label")


def _is_wanted(name: str, parameter: str | None) -> bool:
    whole = name.partition("[")[0]
    if parameter is None:
        return whole not in NO_AMOUNTS or name == "actions"
    return parameter in (name, whole)


def _settings_of(text: str) -> list[Setting]:
    with contextlib.suppress(InputError):  # a name of the user's own need not be a spec
        spec = parse(text)[0]
        return list(_settings(spec, spec.name))
    return []


def _settings(value: object, name: str) -> Iterator[Setting]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        yield Setting(GAP, name, float(value))
    elif isinstance(value, list) and len(value) <= MAX_NUMBERS:
        for place, item in enumerate(value):
            for inner in _settings(item, f"{name}[{place}]"):
                yield inner._replace(rest=[*value[:place], inner.rest, *value[place + 1 :]])
    elif isinstance(value, Spec):
        for key, item in value.keywords:
            for inner in _settings(item, key):
                keywords = tuple((dict(value.keywords) | {key: inner.rest}).items())
                yield inner._replace(rest=dataclasses.replace(value, keywords=keywords))


def along(summary: pd.DataFrame, specs: Mapping[str, str], over: str, parameter: str | None) -> pd.DataFrame:
    """The rows whose game, player or opponent is part of a sweep, with their places in it."""
    table = summary.join(find_sweeps(summary[over].unique(), specs, parameter), on=over, how="inner")
    return table.sort_values(["family", "setting"], kind="stable", ignore_index=True)
