"""What a player is told after a round."""

import numpy as np

from arena.core.numerics import Floats, Ints, read_only
from arena.core.seat import Seat
from arena.core.subsets import Subsets
from arena.errors import IllegalMove

_NO_TABLE = np.zeros((0, 0))
read_only(_NO_TABLE)


class Turn:
    """One seat's view of a round. Reading what the seat's feedback withholds is an error.

    `round` counts from 0, `action` is the move as played, after noise, and `payoff` is in the game's units.
    """

    def __init__(self, seat: Seat, opponent_picks: int) -> None:
        self.round = 0
        self.action = 0
        self.payoff = 0.0
        self.context = 0
        self._low, self._span = float(seat.low), float(seat.high - seat.low)
        self._informed = seat.sees_rewards
        self._has_sites = seat.picks is not None
        self._sees_opponent = seat.sees_opponent
        self._opponent_has_sites = seat.opponent_has_sites
        self._others = 0  # the others' joint action; negative where they cannot be numbered
        self._table, self._row = _NO_TABLE, 0  # this round's reward for each site is `_table[_row]`
        self._subsets = Subsets(seat.n_sites, seat.n_picks)
        self._picks = np.zeros(seat.n_picks, np.int64)
        self._pick_rewards = np.zeros(seat.n_picks)
        self._opponent_picks = np.zeros(opponent_picks, np.int64)
        self._subset_rewards = np.zeros(len(self._subsets.members) if self._has_sites and self._informed else 0)
        self._site_payoff = float(seat.site_payoff)

    @property
    def reward(self) -> float:
        """The payoff scaled to [0, 1] by this seat's range."""
        return self._scaled(self.payoff)

    def _scaled(self, payoff: float) -> float:
        return min(1.0, max(0.0, (payoff - self._low) / self._span)) if self._span > 0 else 0.5

    @property
    def opponent_action(self) -> int:
        """The other player's move."""
        if not self._sees_opponent or self._others < 0:
            raise IllegalMove("it read turn.opponent_action, which this seat does not see")
        return self._others

    @property
    def opponent_profile(self) -> int:
        """The moves of all other players as one number, below `seat.n_opponent_actions`."""
        if not self._informed or self._others < 0:
            raise IllegalMove("it read turn.opponent_profile, which this seat does not see")
        return self._others

    @property
    def rewards(self) -> Floats:
        """The reward that each action would have earned."""
        if not self._informed or not 0 <= self._row < len(self._table) or len(self._subsets.members) == 0:
            raise IllegalMove("it read turn.rewards, which this seat does not see")
        if not self._has_sites:
            return self._table[self._row]  # type: ignore[no-any-return]
        members = self._subsets.members
        for action in range(len(members)):
            payoff = 0.0
            for place in range(members.shape[1]):
                payoff += self._table[self._row, members[action, place]]
            self._subset_rewards[action] = self._scaled(payoff * self._site_payoff)
        return self._subset_rewards

    @property
    def picks(self) -> Ints:
        """The sites played. In a game without sites, the one action."""
        if not self._has_sites:
            self._picks[0] = self.action
        return self._picks

    @property
    def pick_rewards(self) -> Floats:
        """The reward, in [0, 1], of each of `picks`."""
        if not self._has_sites:
            self._pick_rewards[0] = self.reward
        return self._pick_rewards

    @property
    def site_rewards(self) -> Floats:
        """The reward, in [0, 1], that each site would have given."""
        if not self._informed or not 0 <= self._row < len(self._table):
            raise IllegalMove("it read turn.site_rewards, which this seat does not see")
        return self._table[self._row]  # type: ignore[no-any-return]

    @property
    def opponent_picks(self) -> Ints:
        """The sites that the other player picked."""
        if not self._sees_opponent:
            raise IllegalMove("it read turn.opponent_picks, which this seat does not see")
        if not self._opponent_has_sites:
            self._opponent_picks[0] = self._others
        return self._opponent_picks

    def __copy__(self) -> "Turn":
        """A turn that stays as it is when play goes on."""
        twin = object.__new__(KeptTurn)
        twin.__dict__ = self.__dict__.copy()
        if self._has_sites or self._opponent_has_sites:
            for name in ("_picks", "_pick_rewards", "_opponent_picks", "_subset_rewards"):
                setattr(twin, name, getattr(self, name).copy())
        if self._table.base is not None:  # a view of a table that the game rewrites
            twin._table, twin._row = self._table[self._row : self._row + 1].copy(), 0
        return twin


class KeptTurn(Turn):
    """A copy of a turn. Without sites it shares the arrays of picks with the original, and so hands out copies."""

    @property
    def picks(self) -> Ints:
        return super().picks.copy()

    @property
    def pick_rewards(self) -> Floats:
        return super().pick_rewards.copy()

    @property
    def opponent_picks(self) -> Ints:
        return super().opponent_picks.copy()
