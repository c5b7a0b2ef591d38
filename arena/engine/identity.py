"""Digests that change whenever a player or a game would play differently."""

import hashlib
from typing import Any

from arena.compiler.fingerprint import Fingerprint
from arena.engine.files import FilePlayer
from arena.engine.schedule import rules_of
from arena.interfaces.catalogue import is_built_in
from arena.interfaces.game import Game
from arena.interfaces.matrix import MatrixGame
from arena.interfaces.strategy import Strategy, family
from arena.version import VERSION


def identity(subject: Strategy | Game) -> str:
    """Covers the label, the parameters and, for what is not built in, the code."""
    facts: list[Any] = [subject.label]
    if isinstance(subject, FilePlayer):
        facts += [subject.source, subject.entry, VERSION]
    elif isinstance(subject, Strategy):
        facts.append(_digest(subject, [type(member) for member in family(subject)]))
    else:
        facts += [rules_of(subject), (subject.roles, subject.actions) if isinstance(subject, MatrixGame) else None]
        if not is_built_in(type(subject)):
            facts.append(_digest(type(subject), [type(subject)]))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def _digest(subject: Any, classes: list[type]) -> str:
    names = {name for cls in classes for name in dir(cls) if not name.startswith("_") or name == "__init__"}
    return Fingerprint(subject, names, users_code=True).digest
