"""What the strategies of the prisoner's dilemma share: two actions, of which the game tells which is to cooperate."""

from collections.abc import Sequence

import numpy as np

import arena

from ..feedback import check_sees_opponent, check_sees_others

C, D = 0, 1


def cooperative_actions(seat: arena.Seat) -> tuple[int, int]:
    """The action that counts as C for the seat, and for its opponent."""
    own = _cooperative_action(seat.cooperation, seat.actions)
    other = _cooperative_action(seat.opponent_cooperation, seat.opponent_actions or ())
    return own, other


def _cooperative_action(by_payoffs: int | None, names: Sequence[str]) -> int:
    """Where the payoffs do not tell, it is the first action, unless the names say that it is the other."""
    if by_payoffs is not None:
        return by_payoffs
    if len(names) != 2:
        return 0
    return 1 if names[0].lower() in ("d", "defect", "defection") else 0


def check_group_dilemma(seat: arena.Seat) -> str | None:
    """Why a seat among more than two is not one in a dilemma; None if it is."""
    if reason := check_sees_others(seat):
        return reason
    shape = seat.payoffs.shape[1:] if seat.payoffs is not None else [seat.n_actions] if seat.symmetric else []
    if seat.cooperation is None or set(shape) != {2}:
        return (
            "with more than two seats it needs a dilemma, in which each has one action to cooperate and one to defect"
        )
    return None


def cooperative_profile(seat: arena.Seat) -> int:
    """The number of the others' move in which all of them cooperate."""
    if seat.n_seats == 2:
        return cooperative_actions(seat)[1]
    profile = 0
    for other in range(seat.n_seats):
        if other != seat.index:
            theirs = seat if seat.symmetric else seat.game.seats[other]
            profile = 2 * profile + cooperative_actions(theirs)[0]
    return profile


def payoff_tables(seat: arena.Seat) -> tuple[list[float], list[float]]:
    """The seat's payoffs and its opponent's, each after (own, other) = CC, CD, DC, DD. So its own are R, S, T, P."""
    if seat.payoffs is None:
        raise arena.InputError("it needs a game with a table of payoffs")
    own, other = seat.payoffs if seat.index == 0 else (seat.payoffs[1].T, seat.payoffs[0].T)
    row, column = cooperative_actions(seat)
    order = np.ix_([row, 1 - row], [column, 1 - column])
    return own[order].ravel().tolist(), other[order].ravel().tolist()


class DilemmaStrategy(arena.Strategy):
    """Plays any game of two players with two actions each. A subclass gives `choose` and `learn`, in C and D."""

    def plays_groups(self) -> bool:
        """Whether it also plays dilemmas of more seats. The others then count as one, who plays C only if all do."""
        return False

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.n_seats > 2 and self.plays_groups():
            return check_group_dilemma(seat)
        if reason := check_sees_opponent(seat):
            return reason
        if seat.n_actions != 2 or seat.n_opponent_actions != 2:
            return "it needs two actions for each player, to cooperate and to defect"
        return None

    def start(self, seat: arena.Seat) -> None:
        self.own_c = cooperative_actions(seat)[0]
        self.other_c = cooperative_profile(seat)
        self.is_in_group = seat.n_seats > 2
        self._chances = np.zeros(2)

    def choose(self) -> int:
        """C or D."""
        raise NotImplementedError

    def chance_of_c(self) -> float:
        """The chance that `choose` gives C. A subclass in which it draws, or changes the state, must replace this."""
        return 1.0 if self.choose() == C else 0.0

    def learn(self, own: int, other: int) -> None:
        """Take in a round's moves, each C or D."""
        raise NotImplementedError

    def act(self) -> int:
        return self.choose() ^ self.own_c

    def probabilities(self) -> arena.Floats:
        chance = self.chance_of_c()
        self._chances[self.own_c] = chance
        self._chances[1 - self.own_c] = 1 - chance
        return self._chances

    def observe(self, turn: arena.Turn) -> None:
        others = turn.opponent_profile if self.is_in_group else turn.opponent_action
        self.learn(turn.action ^ self.own_c, C if others == self.other_c else D)

    def freeze(self) -> None:
        """It learns nothing, and goes on answering the others' moves."""
