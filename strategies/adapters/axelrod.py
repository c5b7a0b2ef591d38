"""The strategies of the Axelrod library as opponents: `axelrod:NAME`, `axelrod:first` and `axelrod:all`."""

import functools
import math
import multiprocessing
from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

import arena

from ..dilemma.base import DilemmaStrategy, payoff_tables
from .base import LibraryPlayer, import_library, match_name

if TYPE_CHECKING:
    from axelrod import Player

STANDARD = [3, 0, 5, 1]  # R, S, T, P


@functools.cache
def _library() -> ModuleType:
    method = multiprocessing.get_start_method(allow_none=True)
    try:
        return import_library("axelrod", extra="axelrod")
    finally:
        multiprocessing.set_start_method(method, force=True)  # the import forces "spawn" on the whole program


@functools.cache
def _classes() -> dict[str, type["Player"]]:
    return {cls.__name__: cls for cls in _library().all_strategies}


def _make_player(member: str, payoffs: Sequence[float], length: float, noise: float) -> "Player":
    player = _classes()[member]()
    player.set_match_attributes(length=length, game=_library().Game(*payoffs), noise=noise)
    return player


@functools.cache
def _accepts(member: str, *payoffs: float) -> bool:
    """Zero-determinant strategies, and the teams that hold one, exist only at some payoffs."""
    try:
        with np.errstate(all="ignore"):
            _make_player(member, payoffs, math.inf, 0)
    except ValueError:
        return False
    return True


@arena.register_library("axelrod")
def axelrod(name: str) -> list["AxelrodPlayer"]:
    """A strategy of the Axelrod library, by the name of its class: `axelrod:Prober`.

    `axelrod:first` enters the field of Axelrod's first tournament, and `axelrod:all` every strategy that plays fair.
    """
    library = _library()
    collections = {"all": library.strategies, "first": library.axelrod_first_strategies}
    name = match_name(name, [*collections, *_classes()], "Axelrod strategy")
    if name not in collections and _classes()[name] not in library.strategies:
        raise arena.InputError(f"axelrod:{name} cannot enter: it inspects or changes its opponent, and so is not fair.")
    members = [cls.__name__ for cls in collections[name]] if name in collections else [name]
    return [AxelrodPlayer(member=member, version=library.__version__, name=f"axelrod:{member}") for member in members]


class AxelrodPlayer(LibraryPlayer, DilemmaStrategy):
    """Plays as in the library's own matches, but against a stand-in that holds only the opponent's history."""

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        _library()  # on arriving in a worker, since the import takes longer than a player is allowed for starting

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := super().fits(seat):
            return reason
        own, other = payoff_tables(seat)
        if other != [own[0], own[2], own[1], own[3]]:
            return "it needs the same payoffs for both players"
        return None if own == STANDARD or _accepts(self.member, *own) else "the library rejects these payoffs for it"

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        library = _library()
        self.moves = library.Action.C, library.Action.D
        self.player = _make_player(self.member, payoff_tables(seat)[0], seat.rounds or math.inf, seat.noise)
        self.opponent = library.Player()

    def begin(self) -> None:
        is_random = self.player.classifier.get("stochastic", True)
        self.player.set_seed(int(self.rng.integers(2**32)) if is_random else 0)

    def choose(self) -> int:
        return self.moves.index(self.player.strategy(self.opponent))

    def learn(self, own: int, other: int) -> None:
        self.player.update_history(self.moves[own], self.moves[other])
        self.opponent.update_history(self.moves[other], self.moves[own])
