"""The classes of experts that a master chooses from: the actions, or any strategies."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

import arena


class ActionExperts:
    """An expert for each action, who always plays it."""

    def __init__(self, seat: arena.Seat) -> None:
        self.size = seat.n_actions
        self.sites = _list_subsets(seat.n_sites, seat.n_picks)
        self.picks = np.zeros(seat.n_picks, np.int64)

    def act(self, expert: int) -> int:
        return expert

    def pick(self, expert: int) -> arena.Ints:
        action = self.act(expert)
        for place in range(len(self.picks)):
            self.picks[place] = self.sites[action, place]
        return self.picks

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        pass

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        pass


@functools.lru_cache(maxsize=4)
def _list_subsets(sites: int, picks: int) -> arena.Ints:
    subsets = np.array(list(itertools.combinations(range(sites), picks)))
    arena.read_only(subsets)
    return subsets


class StrategyExperts:
    """Strategies as experts. Where they `share` the history, each is asked for a move and told of every round."""

    def __init__(self, members: Sequence[arena.Strategy], share: bool) -> None:
        self.size = len(members)
        self.members = list(members)
        self.share = share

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

    def report(self, expert: int, picks: arena.Ints, hits: arena.Ints) -> None:
        self.members[expert].report(picks, hits)

    def observe(self, expert: int, active: int, turn: arena.Turn) -> None:
        if self.share:
            for member in self.members:
                member.observe(turn)
        else:
            self.members[expert].observe(turn)
