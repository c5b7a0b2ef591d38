"""A hider that pretends to sit still."""

import math

import numpy as np

import arena

from .lying_hider import Liar
from .steering import HORIZON

BAIT = 0.05  # what it pays for sitting still, as a share of what the equilibrium concedes in the match
LONGEST_WAIT = 0.3  # as a share of the match


@arena.register(groups=["liars"], examples=["imitating_liar(budget=5, wait=3)"])
class ImitatingLiar(Liar, compiled=True):
    """Sits still, then hides elsewhere, and spends its `budget` of lies (50) on reporting that it has not moved.

    Until the lies run out, no seeker can tell it from a hider that never moves. It then stays away until a run of
    rounds has cost it `patience` (8) more than the equilibrium would, in square roots of the flags that a round
    concedes there, and plays the equilibrium from then on. It needs to see only its own payoff.

    Its home is the least valuable sites, and it really sits there for `wait` rounds. By default it waits until that
    has cost 5% of what the equilibrium concedes in the match, but for at most 30% of the rounds; where the length is
    hidden, it takes that to be 500.
    """

    wait: arena.Count | None = None
    patience: arena.NonNegative = 8.0

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is not None and not seat.game:
            return "it must know the game"
        return super().fits(seat)

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        sites, flags = seat.n_sites, seat.n_picks
        values = np.array(seat.rules["values"])
        self.home = np.zeros(sites)
        self.home[np.argsort(values, kind="stable")[:flags]] = 1.0
        left_at_home = max(0, 2 * flags - sites)
        self.away = np.where(self.home, left_at_home / flags, (flags - left_at_home) / max(1, sites - flags))
        self.equilibrium, seeker = seat.game.equilibria()[0]
        self.rounding = arena.DependentRounding(sites, flags)

        self.value = float(self.equilibrium @ (values * (1 - seeker)))
        conceded = float(self.equilibrium @ (values * seeker))
        rounds = seat.rounds or HORIZON
        self.wait_left = round(LONGEST_WAIT * rounds) if self.wait is None else self.wait
        self.bait_left = BAIT * conceded * rounds if self.wait is None else math.inf
        self.bearable_loss = self.patience * math.sqrt(conceded * seat.site_payoff)
        self.recent_loss = 0.0  # since the lies ran out, over the worst run of rounds that ends now

    def probabilities(self) -> arena.Floats:
        if self.wait_left > 0:
            return self.home
        if self.recent_loss <= self.bearable_loss:
            return self.away
        return self.equilibrium  # type: ignore[no-any-return]

    def pick(self) -> arena.Ints:
        return self.rounding.draw(self.probabilities(), self.rng)

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        if self.lies_left == 0:
            return
        has_lied = False
        for place in range(len(picks)):
            pretence = int(self.home[picks[place]])
            has_lied = has_lied or pretence != hits[place]
            hits[place] = pretence
        self.lies_left -= int(has_lied)

    def observe(self, turn: arena.Turn) -> None:
        loss = self.value - turn.payoff
        if self.wait_left > 0:
            self.bait_left -= loss
            self.wait_left = self.wait_left - 1 if self.bait_left > 0 else 0
        elif self.lies_left == 0 and self.recent_loss <= self.bearable_loss:
            self.recent_loss = max(0.0, self.recent_loss + loss)
