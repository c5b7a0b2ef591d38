"""Stands between the loop and a strategy whose code may do anything."""

import contextlib
import operator

import numpy as np

from arena.bots.comparisons import ComparisonWatch, list_actions
from arena.bots.outside_state import SeatVersions
from arena.core.composition import defines
from arena.core.numerics import Floats, Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.errors import IllegalMove


def as_action(move: object, seat: Seat) -> int:
    """The number of a move that was given by name or by number."""
    if isinstance(move, str) and move in seat.actions:
        return seat.actions.index(move)
    if isinstance(move, int | np.integer | np.bool_) and 0 <= move < seat.n_actions:
        return int(move)
    raise IllegalMove(
        f"it played {move!r:.60}, but the moves are {list_actions(seat.actions)}, or 0 to {seat.n_actions - 1}"
    )


class CheckedPlayer(Strategy):
    """A strategy whose moves may have any type, and which may keep the turns that it is given.

    Unless the run `needs_policy`, probabilities that fail count as unknown: the name may mean something else to it.
    """

    def __init__(self, player: Strategy, seat: Seat, watch: ComparisonWatch | None, needs_policy: bool) -> None:
        self.player = player
        self._seat = seat
        self.watch = watch
        self._needs_policy = needs_policy
        self._n_actions = seat.n_actions
        self._observes = defines(player, "observe")
        self._picks = defines(player, "pick")

    def act(self) -> int:
        move = self.player.act()
        if type(move) is int and 0 <= move < self._n_actions:
            return move
        return as_action(move, self._seat)

    def pick(self) -> Ints:
        if not self._picks:
            return self.player._subsets.unrank(self.act())
        picks = self.player.pick()
        with contextlib.suppress(TypeError, OverflowError):
            if len(picks) == self._seat.n_picks:
                return np.array([operator.index(site) for site in picks], np.int64)
        raise IllegalMove(f"it picked {picks!r:.60}, but must give the numbers of {self._seat.n_picks} sites")

    def report(self, picks: Ints, hits: Ints) -> None:
        self.player.report(picks, hits)

    def probabilities(self) -> Floats:
        with contextlib.nullcontext() if self._needs_policy else contextlib.suppress(Exception):
            return np.asarray(self.player.probabilities(), float).ravel()
        return np.zeros(0)

    def has_converged(self) -> bool:
        return bool(self.player.has_converged())

    def observe(self, turn: Turn) -> None:
        if not self._observes:
            return
        kept = turn.__copy__()
        if self.watch is None:
            self.player.observe(kept)
            return
        kept.convert_moves(self.watch.number)
        self.player.observe(kept)
        if not self.watch.goes_on():
            self.watch = None


class SwitchingPlayer(Strategy):
    """A player that shares globals with another seat, and so is given its own version of them before each call."""

    def __init__(self, player: Strategy, seat: int, versions: SeatVersions) -> None:
        self.player = player
        self._seat = seat
        self._versions = versions

    def act(self) -> int:
        self._versions.switch_to(self._seat)
        return self.player.act()

    def pick(self) -> Ints:
        self._versions.switch_to(self._seat)
        return self.player.pick()

    def report(self, picks: Ints, hits: Ints) -> None:
        self._versions.switch_to(self._seat)
        self.player.report(picks, hits)

    def observe(self, turn: Turn) -> None:
        self._versions.switch_to(self._seat)
        self.player.observe(turn)

    def probabilities(self) -> Floats:
        self._versions.switch_to(self._seat)
        return self.player.probabilities()

    def has_converged(self) -> bool:
        self._versions.switch_to(self._seat)
        return self.player.has_converged()


def unwrap(player: Strategy) -> Strategy:
    """The strategy as its author wrote it."""
    while isinstance(player, CheckedPlayer | SwitchingPlayer):
        player = player.player
    return player
