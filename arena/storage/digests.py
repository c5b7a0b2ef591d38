"""Digests that change whenever a player or a game would play differently."""

import hashlib

from arena.bots.sources import PlayerSource, digest_code
from arena.bots.user_code import arena_digest
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.specs.registry import is_built_in

Subject = Game | PlayerSource


def is_users(subject: Subject) -> bool:
    """Whether a player or a game runs any code that is not built in."""
    return not (is_built_in(type(subject)) if isinstance(subject, Game) else subject.is_built_in)


def content_digest(subject: Subject) -> str:
    """Covers the label, the parameters, the code and all that the code reads, and the arena's own code."""
    if isinstance(subject, PlayerSource):
        return _digest(subject.label, subject.digest(), arena_digest())
    if isinstance(subject, MatrixGame) and not is_users(subject):
        return _digest(rules_digest(subject), [seat.cooperation for seat in subject.seats], arena_digest())
    return _digest(subject.label, digest_code(subject, [subject]), arena_digest())


def rules_digest(game: Game) -> str:
    """Covers a game's label, and its parameters or payoffs."""
    names = (game.roles, game.actions) if isinstance(game, MatrixGame) else None
    return _digest(game.label, game._rules_key(), names)


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(list(facts)).encode()).hexdigest()[:32]
