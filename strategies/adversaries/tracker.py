"""An adversary that runs its own copy of its opponent, and so knows the opponent's chances but not its draws."""

import copy
import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

import arena

from .sight import Sight, own_view

Table = Sequence[Sequence[float]]


class Mirror:
    """A started copy of a strategy in a seat of a matrix game, which is shown the rounds as that seat sees them."""

    def __init__(self, player: arena.Strategy, seat: arena.Seat, asks_for_chances: bool) -> None:
        self.player = player
        self.asks_for_chances = asks_for_chances
        self.payoffs = np.array(own_view(seat, seat.index), order="C")
        arena.read_only(self.payoffs)
        self.ledger = arena.Ledger(seat, 1)
        self.ledger.reveal(arena.scaled(self.payoffs.T))
        self.chances = np.zeros(seat.n_actions)
        self.played = 0

    def foresee(self) -> bool:
        """Ask the copy for its `chances`. Returns whether it gave them."""
        if not self.asks_for_chances:
            return False
        given = self.player.probabilities()
        if len(given) != len(self.chances):
            return False
        for action in range(len(given)):
            self.chances[action] = given[action]
        return True

    def move(self) -> int:
        """Let the copy move. `chances` are then those that it gave, or else all on that move."""
        is_known = self.foresee()
        move = self.ask()
        if not is_known:
            self.chances[:] = 0.0
            self.chances[move] = 1.0
        return move

    def show(self, action: int, other: int) -> None:
        """Tell the copy that it has played `action` against `other`."""
        turn = self.ledger.turn
        turn.round = self.played
        turn.action = action
        turn.payoff = self.payoffs[action, other]
        self.ledger.show(other, other)
        self.tell(turn)
        self.played += 1

    def ask(self) -> int:
        move = self.player.act()
        if not 0 <= move < len(self.chances):
            raise arena.IllegalMove("its copy of the victim played an action that the game does not have")
        return move

    def tell(self, turn: arena.Turn) -> None:
        self.player.observe(turn)


class InterpretedMirror(Mirror):
    """For a strategy in Python, which may play the name of an action, and may keep its turns."""

    def __init__(self, player: arena.Strategy, seat: arena.Seat, asks_for_chances: bool) -> None:
        super().__init__(player, seat, asks_for_chances)
        self.names = seat.actions

    def ask(self) -> int:
        move: int | str = self.player.act()
        return self.names.index(move) if isinstance(move, str) else int(move)

    def tell(self, turn: arena.Turn) -> None:
        self.player.observe(copy.copy(turn))


class Phases:
    """A table of weights for each phase of the match, and the rounds in which the phases but the last end."""

    def __init__(self, tables: arena.Floats, ends: arena.Ints) -> None:
        self.tables = tables
        self.ends = ends

    def reply(self, played: int, chances: arena.Floats) -> int:
        """The action whose row of the present table weighs most, against those chances."""
        phase = 0
        for place in range(len(self.ends)):
            phase += int(self.ends[place] <= played)
        best = 0
        most = -math.inf
        for action in range(self.tables.shape[1]):
            weight = 0.0
            for other in range(len(chances)):
                weight += self.tables[phase, action, other] * chances[other]
            if weight > most:
                best = action
                most = weight
        return best


class Tracker(arena.Strategy, compiled=True):
    """See `tracker`. The victim is behind a function, since a parameter that is a strategy gets the holder's seat."""

    get_victim: Callable[[], arena.Strategy]
    tables: Sequence[Table] | None
    ends: Sequence[int]
    sees: Literal["full", "bandit"]
    uses: Literal["chances", "moves"]

    def victim_seat(self, seat: arena.Seat) -> arena.Seat:
        other: arena.Seat = seat.game.seats[1 - seat.index]
        return dataclasses.replace(other, feedback=self.sees, rounds=seat.rounds, noise=seat.noise)

    def fits(self, seat: arena.Seat) -> str | None:
        if not Sight(seat).is_matrix or seat.game is None:
            return "it needs a matrix game for two"
        for table in self.tables or ():
            if [len(row) for row in table] != [seat.n_opponent_actions] * seat.n_actions:
                return f"each of its tables needs {seat.n_actions} rows of {seat.n_opponent_actions} numbers"
        victim = self.get_victim()
        if reason := arena.why_unfit(victim, self.victim_seat(seat)):
            return f"{victim.label} cannot be its opponent: {reason}"
        return None

    def start(self, seat: arena.Seat) -> None:
        other = self.victim_seat(seat)
        mirror = Mirror if self.compiled else InterpretedMirror
        self.mirror = mirror(self.hold(self.get_victim(), other), other, self.uses == "chances")
        self.sight = Sight(seat)
        tables = np.array(self.tables or [self.sight.payoffs.tolist()], float)
        self.phases = Phases(tables, np.array(self.ends, np.int64))
        self.chances = np.zeros(seat.n_actions)

    def act(self) -> int:
        self.mirror.move()
        return self.phases.reply(self.mirror.played, self.mirror.chances)

    def probabilities(self) -> arena.Floats:
        if not self.mirror.foresee():
            return self.chances[:0]
        self.chances[:] = 0.0
        self.chances[self.phases.reply(self.mirror.played, self.mirror.chances)] = 1.0
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.mirror.show(self.sight.signal(turn), turn.action)


class InterpretedTracker(Tracker):
    """The tracker of a victim that is not compiled."""


def _identity(victim: arena.Strategy) -> arena.Strategy:
    return victim


@arena.register(examples=["tracker(victim=ewf)"])
def tracker(
    victim: arena.Strategy,
    tables: Sequence[Table] | None = None,
    ends: Sequence[arena.Count] = (),
    sees: Literal["full", "bandit"] = "full",
    uses: Literal["chances", "moves"] = "chances",
    interpreted: bool = False,
) -> Tracker:
    """Runs its own copy of `victim` in the other seat, and replies to the chances that the copy gives its moves.

    It plays the action b with the highest `sum(table[b][a]·chance[a])`. There is one of the `tables` for each phase
    of the match, and `ends` holds the rounds after which the phases but the last end. By default the one table holds
    its own payoffs, so that it plays a best reply in every round. The copy `sees` full or bandit feedback. Where the
    copy gives no probabilities, or with `uses="moves"`, the move that it draws for itself stands for them. Set
    `interpreted` for a victim that asks to be compiled, but cannot be.
    """
    if len(ends) != len(tables or [None]) - 1:
        raise arena.InputError("tracker needs one table more than it has ends.")
    if victim.isolated or victim.interactive:
        raise arena.InputError(f"tracker cannot run a copy of {victim.label}; give it another victim.")
    cls = Tracker if victim.compiled and not interpreted else InterpretedTracker
    return cls(get_victim=functools.partial(_identity, victim), tables=tables, ends=ends, sees=sees, uses=uses)
