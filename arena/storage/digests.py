"""Digests that change whenever a player or a game would play differently."""

import functools
import hashlib
from pathlib import Path

from arena.bots.file import BotFile
from arena.bots.function import FunctionBot
from arena.bots.user_code import own_folders
from arena.compiler.fingerprint import Fingerprint
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.strategy import Strategy, walk
from arena.scheduling.schedule import rules_of
from arena.specs.registry import is_built_in


def is_users(subject: Strategy | Game) -> bool:
    """Whether a player or a game runs any code that is not built in."""
    members = walk(subject) if isinstance(subject, Strategy) else [subject]
    return any(isinstance(member, BotFile | FunctionBot) or not is_built_in(type(member)) for member in members)


def content_digest(subject: Strategy | Game) -> str:
    """Covers the label, the parameters, the code and all that the code reads, and the arena's own code."""
    if isinstance(subject, BotFile):
        return _digest(subject.label, subject.source, subject.entry, arena_digest())
    if isinstance(subject, MatrixGame) and not is_users(subject):
        return _digest(rules_digest(subject), [seat.cooperation for seat in subject.seats], arena_digest())
    members = walk(subject) if isinstance(subject, Strategy) else [subject]
    built_in = sorted({_built_in_digest(type(member)) for member in members if is_built_in(type(member))})
    state = {
        name: value
        for name, value in vars(subject).items()
        if name not in ("_fixed_seats", "_spec", "_bound", "_is_snapshot", "_tables")
    }
    contents = Fingerprint(type(subject), users_code=True, state=state).digest
    return _digest(subject.label, contents, built_in, arena_digest())


def rules_digest(game: Game) -> str:
    """Covers a game's label, and its parameters or payoffs."""
    names = (game.roles, game.actions) if isinstance(game, MatrixGame) else None
    return _digest(game.label, rules_of(game), names)


@functools.cache
def arena_digest() -> str:
    """Covers the source of the arena, of its games and of its strategies."""
    files = {file for folder in own_folders() for file in Path(folder).rglob("*.py")}
    return _digest(*sorted(hashlib.sha256(file.read_text("utf-8").encode()).hexdigest() for file in files))


def _built_in_digest(cls: type) -> str:
    """Covers a built-in class as it is now, in case that a program has patched it."""
    return _class_digest(cls, tuple(id(value) for base in cls.__mro__ for value in vars(base).values()))


@functools.cache
def _class_digest(cls: type[Strategy | Game], attributes: tuple[int, ...]) -> str:
    return Fingerprint(cls, ["start", *cls._entry_points]).digest


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(list(facts)).encode()).hexdigest()[:32]
