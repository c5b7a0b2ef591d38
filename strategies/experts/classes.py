"""The classes of experts that a master chooses from: the actions, or any strategies."""

from collections.abc import Sequence

import numpy as np

import arena

from ..sites import SiteChances, list_subsets
from ..wrapper import freeze_held


class ActionExperts:
    """An expert for each action, who always plays it."""

    def __init__(self, seat: arena.Seat) -> None:
        self.size = seat.n_actions
        self.sites = list_subsets(seat.n_sites, seat.n_picks)
        self.picks = np.zeros(seat.n_picks, np.int64)
        self.chances = np.zeros(seat.n_sites)

    def act(self, expert: int) -> int:
        return expert

    def pick(self, expert: int) -> arena.Ints:
        action = self.act(expert)
        for place in range(len(self.picks)):
            self.picks[place] = self.sites[action, place]
        return self.picks

    def probabilities(self, expert: int) -> arena.Floats:
        arena.pure_chances(self.sites[self.act(expert)], self.chances)
        return self.chances

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        pass

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        pass

    def freeze(self, expert: int) -> bool:
        """Leave all play to one expert, who stops learning. Returns whether that one is still to observe."""
        return True


class StrategyExperts:
    """Strategies as experts. Where they `share` the history, each is asked for a move and told of every round."""

    def __init__(self, members: Sequence[arena.Strategy], share: bool, seat: arena.Seat) -> None:
        self.size = len(members)
        self.members = list(members)
        self.share = share
        self.site_chances = SiteChances(seat)

    def act(self, expert: int) -> int:
        if self.share:
            for other in range(self.size):
                if other != expert:
                    self.members[other].act()
        return self.members[expert].act()

    def pick(self, expert: int) -> arena.Ints:
        if self.share:
            for other in range(self.size):
                if other != expert:
                    self.members[other].pick()
        return self.members[expert].pick()

    def probabilities(self, expert: int) -> arena.Floats:
        return self.site_chances.convert(self.members[expert].probabilities())

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        self.members[expert].report(picks, hits)

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        if self.share:
            for member in self.members:
                member.observe(turn)
        else:
            self.members[expert].observe(turn)

    def freeze(self, expert: int) -> bool:
        self.share = False
        return freeze_held(self.members[expert])
