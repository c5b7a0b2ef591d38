"""The base of learners that give each action an index, and play the highest."""

import math

import numpy as np

from arena.core.numerics import Floats, argmax, argmax_chances
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn
from arena.errors import IllegalMove


class IndexPolicy(Strategy):
    """Plays the action with the highest `index`, ties at random. A subclass gives the formula.

    The formula may read the rounds `played`, and each action's record: its `pulls`, its `means`, and its `widths`,
    which are `1/sqrt(pulls)`. An untried action has an infinite mean and a width of 0.

    A class that sets `monotone = True` promises that an index depends only on the action's own record and on `level`,
    and does not fall as that rises. Once an action has led twice running, a bar that no other index can pass for a
    while then lets it go on without a look at the others. The moves are the same. The promise is not inherited.
    Only such a class gives its `probabilities`, since the index of another may be a draw.
    """

    monotone = False

    def start(self, seat: Seat) -> None:
        self.played = 0
        self.pulls = np.zeros(seat.n_actions)
        self.means = np.full(seat.n_actions, math.inf)
        self.widths = np.zeros(seat.n_actions)
        self.indices = np.zeros(seat.n_actions)
        self.leader = 0
        self.is_lazy = self.monotone and "monotone" in vars(type(self))
        self._sums = np.zeros(seat.n_actions)
        self._chances = np.zeros(seat.n_actions)
        self._level = 0.0  # of the last comparison
        self._bar = 0.0  # no index but the leader's is above it, up to `_bar_level`
        self._bar_level = 0.0
        self._bar_expiry = 0  # the rounds played when that level is reached
        self._bar_lifetime = 1

    # The rule.

    def index(self, action: int, level: float, /) -> float:
        """How promising an action is. `level` is `ln t` in round t, unless `level_after` says otherwise."""
        raise NotImplementedError

    def level_after(self, played: int, /) -> float:
        """The part of the index that depends on the time. It must not fall."""
        return math.log(played + 1)

    def learn(self, turn: Turn) -> None:
        """Bring the record of the action played up to date. Its `pulls` already count this round."""
        self.average(turn.action, turn.reward)

    def average(self, action: int, value: float) -> None:
        """Take a value into an action's mean: by way of the sum, so that equal records tie exactly."""
        self._sums[action] += value
        self.means[action] = self._sums[action] / self.pulls[action]
        self.widths[action] = 1 / math.sqrt(self.pulls[action])

    # Short cuts, which a policy whose index is costly may replace.

    def ceiling(self, action: int, level: float) -> float:
        """At least the index."""
        return self.index(action, level)

    def exceeds(self, action: int, level: float, bar: float) -> bool:
        """Whether the index is surely above the bar."""
        return self.index(action, level) > bar

    def fill_indices(self, level: float) -> None:
        """Fill `indices`. Only the highest need be exact."""
        for action in range(len(self.indices)):
            self.indices[action] = self.index(action, level)

    # Play.

    def act(self) -> int:
        if self.played >= self._bar_expiry or not self.exceeds(self.leader, self._level, self._bar):
            self._find_leader()
        return self.leader

    def probabilities(self) -> Floats:
        return self.leader_chances(0.0)

    def leader_chances(self, mixing: float) -> Floats:
        """The chance that each action leads or, with chance `mixing`, is drawn uniformly. Empty if that is unknown."""
        if not self.is_lazy:
            return self._chances[:0]
        level = self.level_after(self.played)
        for action in range(len(self._chances)):
            self._chances[action] = self.index(action, level)
        argmax_chances(self._chances, self._chances, mixing)
        return self._chances

    def observe(self, turn: Turn) -> None:
        self.played += 1
        self.pulls[turn.action] += 1.0
        self.learn(turn)
        if turn.action != self.leader:
            self._bar = max(self._bar, self.ceiling(turn.action, self._bar_level))

    def _find_leader(self) -> None:
        self._level = self.level_after(self.played)
        self.fill_indices(self._level)
        previous = self.leader
        self.leader = argmax(self.indices, self.rng)
        if math.isnan(self.indices[0]):  # as 0/0 makes them all in the first round; argmax would then stay at 0
            raise IllegalMove("its index is NaN; give an action whose pulls are 0 the index math.inf")
        if self.is_lazy and self.leader == previous:
            self._set_bar()
        else:
            self._bar_expiry = 0

    def _set_bar(self) -> None:
        """Look ahead: further if the last bar held to its end, and less far if it did not."""
        has_held = self.played == self._bar_expiry
        self._bar_lifetime = 2 * self._bar_lifetime if has_held else 1 + self._bar_lifetime // 2
        self._bar_expiry = self.played + self._bar_lifetime
        level = self.level_after(self._bar_expiry)
        bar = -math.inf
        for action in range(len(self.indices)):
            bar = max(bar, -math.inf if action == self.leader else self.ceiling(action, level))
        self._bar = bar
        self._bar_level = level
