"""What a seat can tell of its opponent's move."""

import numpy as np

import arena

REWARD_LEVELS = 3


def own_view(seat: arena.Seat, payee: int) -> arena.Floats:
    """The payoffs of the seat numbered `payee` in a matrix game for two, by this seat's action and its opponent's."""
    assert seat.payoffs is not None
    table: arena.Floats = seat.payoffs[payee]
    return table if seat.index == 0 else table.T


class Sight:
    """Turns each round into a signal below `n_signals`.

    The signal is the opponent's action, if the seat sees it. With bandit feedback in a matrix game, it is the first
    action that would have given the same payoff. Elsewhere it is 0, 1 or 2, for a reward nearest to 0, 1/2 or 1.
    """

    def __init__(self, seat: arena.Seat) -> None:
        self.sees_action = seat.sees_opponent and seat.opponent_actions is not None
        self.is_matrix = seat.payoffs is not None and seat.n_seats == 2
        self.n_signals = seat.n_opponent_actions if self.sees_action or self.is_matrix else REWARD_LEVELS
        self.payoffs = np.array(own_view(seat, seat.index), order="C") if self.is_matrix else np.zeros((0, 0))
        arena.read_only(self.payoffs)

    def signal(self, turn: arena.Turn) -> int:
        """The signal of a round."""
        if self.sees_action:
            return turn.opponent_action
        if self.is_matrix:
            return self.infer(turn.action, turn.payoff)
        return round(turn.reward * (REWARD_LEVELS - 1))

    def infer(self, action: int, payoff: float) -> int:
        """The opponent's first action against which the seat's action earns that payoff."""
        other = 0
        while other < self.n_signals - 1 and self.payoffs[action, other] != payoff:
            other += 1
        return other
