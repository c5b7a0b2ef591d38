"""What a player is told after a round."""

from collections.abc import Callable

import numpy as np

from arena.core.numerics import Floats, Ints, read_only
from arena.core.seat import Seat
from arena.core.subsets import Subsets
from arena.errors import IllegalMove

_NO_TABLE = np.zeros((0, 0))
read_only(_NO_TABLE)


class RoundData:
    """What the game has shown a seat of the last round. A ledger writes it, and a turn reads it."""

    def __init__(self, n_picks: int, n_opponent_picks: int) -> None:
        self.others = -1  # the others' joint action; negative where they cannot be numbered
        self.table = _NO_TABLE
        self.row = 0  # of the table, with this round's reward for each site
        self.picks = np.zeros(n_picks, np.int64)
        self.pick_rewards = np.zeros(n_picks)
        self.opponent_picks = np.zeros(n_opponent_picks, np.int64)

    def copy(self, with_picks: bool) -> "RoundData":
        """A copy that stays as it is when play goes on."""
        twin = object.__new__(RoundData)
        twin.__dict__ = self.__dict__.copy()
        if with_picks:
            twin.picks = self.picks.copy()
            twin.pick_rewards = self.pick_rewards.copy()
            twin.opponent_picks = self.opponent_picks.copy()
        if self.table.base is not None:  # a view of a table that the game rewrites
            twin.table = self.table[self.row : self.row + 1].copy()
            twin.row = 0
        return twin


class Turn:
    """One seat's view of a round. Reading what the seat's feedback withholds is an error.

    `round` counts from 0, `action` is the move as played, after noise, and `payoff` is in the game's units.
    """

    def __init__(self, seat: Seat, data: RoundData) -> None:
        self.round = 0
        self.action = 0
        self.payoff = 0.0
        self.context = 0
        self._data = data
        self._low = float(seat.low)
        self._span = float(seat.span)
        self._site_payoff = float(seat.site_payoff)
        self._sees_rewards = seat.sees_rewards
        self._sees_opponent = seat.sees_opponent
        self._has_sites = seat.picks is not None
        self._opponent_has_sites = seat.opponent_has_sites
        self._subsets = Subsets(seat.n_sites, seat.n_picks).members
        self._subset_rewards = np.zeros(len(self._subsets) if self._has_sites and self._sees_rewards else 0)

    @property
    def reward(self) -> float:
        """The payoff scaled to [0, 1] by this seat's range."""
        return self._scale(self.payoff)

    def _scale(self, payoff: float) -> float:
        return min(1.0, max(0.0, (payoff - self._low) / self._span)) if self._span > 0 else 0.5

    @property
    def opponent_action(self) -> int:
        """The other player's move."""
        if not self._sees_opponent or self._data.others < 0:
            raise IllegalMove("it read turn.opponent_action, which this seat does not see")
        return self._data.others

    @property
    def opponent_profile(self) -> int:
        """The moves of all other players as one number, below `seat.n_opponent_actions`."""
        if not self._sees_rewards or self._data.others < 0:
            raise IllegalMove("it read turn.opponent_profile, which this seat does not see")
        return self._data.others

    @property
    def rewards(self) -> Floats:
        """The reward that each action would have earned."""
        data = self._data
        if not self._sees_rewards or not 0 <= data.row < len(data.table) or len(self._subsets) == 0:
            raise IllegalMove("it read turn.rewards, which this seat does not see")
        if not self._has_sites:
            return data.table[data.row]  # type: ignore[no-any-return]
        for action in range(len(self._subsets)):
            payoff = 0.0
            for place in range(self._subsets.shape[1]):
                payoff += data.table[data.row, self._subsets[action, place]]
            self._subset_rewards[action] = self._scale(payoff * self._site_payoff)
        return self._subset_rewards

    @property
    def picks(self) -> Ints:
        """The sites played. In a game without sites, the one action."""
        if not self._has_sites:
            self._data.picks[0] = self.action
        return self._data.picks

    @property
    def pick_rewards(self) -> Floats:
        """The reward, in [0, 1], of each of `picks`."""
        if not self._has_sites:
            self._data.pick_rewards[0] = self.reward
        return self._data.pick_rewards

    @property
    def site_rewards(self) -> Floats:
        """The reward, in [0, 1], that each site would have given."""
        data = self._data
        if not self._sees_rewards or not 0 <= data.row < len(data.table):
            raise IllegalMove("it read turn.site_rewards, which this seat does not see")
        return data.table[data.row]  # type: ignore[no-any-return]

    @property
    def opponent_picks(self) -> Ints:
        """The sites that the other player picked."""
        if not self._sees_opponent:
            raise IllegalMove("it read turn.opponent_picks, which this seat does not see")
        if not self._opponent_has_sites:
            self._data.opponent_picks[0] = self._data.others
        return self._data.opponent_picks

    def __copy__(self) -> "KeptTurn":
        """A turn that stays as it is when play goes on."""
        twin = object.__new__(KeptTurn)
        twin.__dict__ = self.__dict__.copy()
        twin._data = self._data.copy(with_picks=self._has_sites or self._opponent_has_sites)
        if self._has_sites:
            twin._subset_rewards = self._subset_rewards.copy()
        return twin


class KeptTurn(Turn):
    """A copy of a turn. Without sites it shares the arrays of picks with the original, and so hands out copies."""

    def convert_moves(self, convert: Callable[[int], int]) -> None:
        """Put an equal number of another class in the place of each move."""
        self.action = convert(self.action)
        self._data.others = convert(self._data.others)

    @property
    def picks(self) -> Ints:
        return super().picks.copy()

    @property
    def pick_rewards(self) -> Floats:
        return super().pick_rewards.copy()

    @property
    def opponent_picks(self) -> Ints:
        return super().opponent_picks.copy()
