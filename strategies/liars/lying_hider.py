"""Hiders that lie about what the seeker has found."""

import arena

from ..seekers.exp3m import Exp3m
from ..wrapper import Wrapper


class Liar(arena.Strategy):
    """Reports the seeker's hits, falsely in at most `budget` rounds."""

    budget: arena.Count = 50

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is not None and {"flags", "checks"} <= seat.rules.keys():
            return None
        return "it needs a seat that reports the seeker's hits, as the hider's does in hide_and_seek"

    def start(self, seat: arena.Seat) -> None:
        flags, checks = seat.rules["flags"], seat.rules["checks"]
        self.fewest = max(0, flags + checks - seat.n_sites)  # hits that can be reported
        self.most = min(flags, checks)
        self.lies_left = self.budget if seat.max_lies is None else min(self.budget, seat.max_lies)
        if flags == seat.n_sites:  # every check must hit
            self.lies_left = 0


@arena.register(groups=["liars"], examples=["lying_hider(budget=5, hider=uniform)"])
class LyingHider(Liar, Wrapper, compiled=True):
    """Hides as `hider` does, and misreports one check in each of the first `budget` rounds (50).

    If the seeker found all that it could, one hit at random is denied; otherwise one miss at random is confirmed.
    Where every site is checked, the denied flag has to be reported at another. `hider` learns from the truth, and is
    `exp3m(gamma=0.25)` by default.

    The rule is from the essay Online learning algorithms in varied bandit scenarios, UKEssays, 2020.
    """

    hider: arena.Strategy = Exp3m(gamma=0.25)

    def current(self) -> arena.Strategy:
        return self.hider

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        if self.lies_left == 0:
            return
        self.lies_left -= 1
        n_hits = sum(hits)
        if n_hits < self.most:
            hits[self.draw_place(hits, 0)] = 1
            return
        denied = self.draw_place(hits, 1)
        if n_hits == self.fewest:
            hits[self.draw_place(hits, 0)] = 1
        hits[denied] = 0

    def draw_place(self, hits: arena.Ints, outcome: int) -> int:
        """One of the checks that had this outcome, at random."""
        while True:
            place = arena.below(len(hits), self.rng)
            if hits[place] == outcome:
                return place
