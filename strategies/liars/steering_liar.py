"""The liar whose numbers an attack searches."""

from typing import Annotated

import numpy as np

import arena

from .seeker_models import SeekerModel
from .steering import ModellingLiar, Tactics

Number = Annotated[float, arena.Interval(-1e6, 1e6)]
Size = Annotated[float, arena.Interval(0, 1e6)]


@arena.register(examples=["steering_liar(budget=5, bait=4, baseline=1, doubt=0.5)"])
class SteeringLiar(ModellingLiar, compiled=True):
    """Steers a known seeker to decoys, hides elsewhere, and spends its `budget` of lies (50) on keeping it there.

    `arena.attack` searches these numbers. The defaults suit `exp3m(gamma=0.25)`.

    Its model of the seeker plays as `exp3m` does with `gamma`, and adds `rate·(k/K)·(reward − baseline)/chance` to the
    score of each of the k checked sites of K. So `baseline` is 0 for a learner from gains, and 1 for one from losses.
    With a `doubt` of each step, or a `drift` in each round, the scores also move towards the picks that it sees.

    The `decoys` (half of the sites) are those that lead in `score − bias·value`, with values scaled to at most 1. It
    hides on them in the first `bait` rounds. After those it hides where `value·(1 − spite − chance)` is highest, so a
    `spite` of 0 keeps the most, and 1 leaves the seeker least. While it has lies, a decoy's chance counts as less, in
    proportion to `(lure + hunger·s)·(1 − fade·lead)`. Here `lead` is that of the decoys' mean score, and s, from −1
    to 1, is how short it is of lies for the rounds left. So it feeds the decoys that lag, where that costs least.

    A lie denies the finds at the other sites, and claims finds at the decoys. A learner divides a reward by its chance,
    so the lie is worth most where checks are rarest; a claim counts `confirm` times as much as a denial. It lies when
    the logarithm of that worth is above `price + thrift·s`.
    """

    decoys: arena.PositiveCount | None = None
    bait: arena.Count = 0
    lure: Number = Tactics.lure
    fade: Number = Tactics.fade
    hunger: Number = Tactics.hunger
    price: Number = Tactics.price
    thrift: Number = Tactics.thrift
    confirm: Size = Tactics.confirm
    gamma: Annotated[float, arena.Interval(1e-6, 1)] = 0.25
    rate: Size = 0.25
    baseline: arena.Probability = 0.0
    doubt: Size = 0.0
    drift: Size = 0.0
    bias: Number = 0.0
    spite: arena.Probability = 0.0

    def fits(self, seat: arena.Seat) -> str | None:
        if self.decoys is not None and self.decoys > seat.n_sites:
            return f"it has {self.decoys} decoys for {seat.n_sites} sites"
        return super().fits(seat)

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        sites, checks = seat.n_sites, seat.rules["checks"]
        self.prepare(seat, self.decoys or (sites + 1) // 2)
        rate = self.rate * checks / sites
        self.seeker = SeekerModel(sites, checks, self.gamma, rate, self.baseline, self.doubt, self.drift)
        self.numbers = Tactics(self.lure, self.fade, self.hunger, self.price, self.thrift, self.confirm)
        self.played = 0
        self.chances = np.zeros(sites)

    def model(self) -> SeekerModel:
        return self.seeker

    def tactics(self) -> Tactics:
        return self.numbers

    def plan(self) -> None:
        lead = self.choose_decoys(self.bias)
        self.aim(self.seeker.chances, 2.0 if self.played < self.bait else self.attraction(lead), self.spite)

    def pick(self) -> arena.Ints:
        return self.picks

    def probabilities(self) -> arena.Floats:
        self.chances[:] = 0.0
        for site in self.picks:
            self.chances[site] = 1.0
        return self.chances

    def follow(self, turn: arena.Turn) -> None:
        self.seeker.follow(self.checked, self.told)
        self.played += 1
