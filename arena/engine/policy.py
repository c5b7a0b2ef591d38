"""The players' mixed strategies, and what follows from them. This is compiled with the loop."""

import numpy as np

from arena.core.ledger import Ledger
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.core.subsets import Subsets
from arena.engine.features import Features

ROUNDING = 1e-5  # by which probabilities may miss their sum


class Policy:
    """The `chances` of a seat's actions, or of its sites, before noise."""

    _switches = ("game_has_sites",)

    def __init__(self, seat: Seat, features: Features) -> None:
        self.game_has_sites = features.sites
        self.chances = np.zeros(seat.n_sites)
        self.n_picks = seat.n_picks
        self.members = Subsets(seat.n_sites, seat.n_picks).members

    def take(self, given: Floats) -> bool:
        """Take in what a player gave, by site or by action. Returns whether those are probabilities."""
        total = 0.0
        for index in range(len(given)):
            if given[index] < -ROUNDING:
                return False
            total += given[index]
        if len(given) == len(self.chances) and abs(total - self.n_picks) < ROUNDING:
            for site in range(len(given)):
                self.chances[site] = given[site]
            return True
        if self.game_has_sites and len(given) == len(self.members) and abs(total - 1) < ROUNDING:
            self._add_up_by_site(given)
            return True
        return False

    def _add_up_by_site(self, given: Floats) -> None:
        for site in range(len(self.chances)):
            self.chances[site] = 0.0
        for action in range(len(given)):
            for place in range(self.n_picks):
                self.chances[self.members[action, place]] += given[action]

    def set_shares(self, ledger: Ledger) -> None:
        """Make the ledger's `shares` the chances of the move as it is played, after noise."""
        from_noise = (1 - ledger.fidelity) * self.n_picks / len(self.chances)
        for site in range(len(self.chances)):
            ledger.shares[site] = ledger.fidelity * self.chances[site] + from_noise


class ExpectedRewards:
    """Shows a seat what each action earns against the others' mixed strategies, in place of their moves."""

    def __init__(self, seat: Seat, ledger: Ledger) -> None:
        self.ledger = ledger
        self.low = float(seat.low)
        self.span = float(seat.span)
        self.table = np.full((1, seat.n_sites), 0.5)
        ledger.reveal(self.table)

    def show(self) -> None:
        """Once the round is scored: show the ledger's `deviation_payoffs`, scaled to [0, 1]."""
        payoffs = self.ledger.deviation_payoffs
        if self.span > 0:
            for action in range(len(payoffs)):
                self.table[0, action] = min(1.0, max(0.0, (payoffs[action] - self.low) / self.span))
        self.ledger.shown.row = 0
