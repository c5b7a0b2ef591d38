"""A hider that finds out what kind of seeker it faces, and steers it to decoys."""

import math

import numpy as np

import arena

from .seeker_models import PatternModel, SeekerModel, default_models
from .steering import ModellingLiar, Tactics

STAKE = 0.05  # the most that it risks, as a share of what the equilibrium concedes; the bait may cost half of that
TRUST = 0.4  # the share of that which it risks on a model that learns from losses, as those fit only loosely
RESERVE = 2.0  # the credit below which it grows cautious, in square roots of what a round concedes at equilibrium
HOPELESS = 60.0  # how far a model's log-likelihood may trail the best before the model is set aside


@arena.register(groups=["liars"], examples=["strategic_liar(budget=5)"])
class StrategicLiar(ModellingLiar, compiled=True):
    """Baits the seeker to decoys, hides elsewhere, and spends its `budget` of lies (50) on denying what is found there.

    It runs ten models of the seeker on the picks that it sees and the reports that it gives, and plays as
    `steering_liar` does with the likeliest. Its tactics are one set of numbers for seekers that learn from gains, and
    one for those that learn from losses. If the seeker's habits predict the picks better than any model, it hides
    where those are least likely to check.

    It keeps an account against the game's value, with a credit of 5% of what the equilibrium concedes in the match
    (so far, if the length is hidden). The bait stops when half of that is spent, and as the rest runs out it plays
    the equilibrium ever more often. So on average no seeker costs it more than about that credit.
    """

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        sites, checks = seat.n_sites, seat.rules["checks"]
        self.prepare(seat, max(checks, (sites + 1) // 2))
        self.models = default_models(sites, checks)
        self.likeliest = 0
        self.habits = PatternModel(sites, checks)
        self.against_gains = Tactics()
        self.against_losses = Tactics(lure=2.0, fade=0.4, hunger=0.0, price=-0.5, thrift=0.0, confirm=0.3)

        self.equilibrium, seeker = seat.game.equilibria()[0]
        self.rounding = arena.DependentRounding(sites, seat.n_picks)
        self.chances = np.zeros(sites)
        self.value = float(self.equilibrium @ (self.worth * (1 - seeker)))
        self.conceded = max(1e-9, float(self.equilibrium @ (self.worth * seeker)))
        self.stake = STAKE * self.conceded * (seat.rounds or 1)
        self.lost = 0.0
        self.boldness = 0.0  # the chance of playing `picks`, and not the equilibrium

    def model(self) -> SeekerModel:
        return self.models[self.likeliest]

    def tactics(self) -> Tactics:
        return self.against_gains if self.model().baseline == 0 else self.against_losses

    def plan(self) -> None:
        model = self.model()
        lead = self.choose_decoys(0.0)
        stake = self.stake
        if self.habits.evidence > model.evidence:
            self.aim(self.habits.chances, 0.0, 0.0)
        else:
            stake *= 1.0 if model.baseline == 0 else TRUST
            self.aim(model.chances, self.attraction(lead) if self.lost < stake / 2 else 0.0, 0.0)
        self.boldness = max(0.0, min(1.0, (stake - self.lost) / (RESERVE * math.sqrt(self.conceded))))

    def pick(self) -> arena.Ints:
        if self.rng.random() < self.boldness:
            return self.picks
        return self.rounding.draw(self.equilibrium, self.rng)

    def probabilities(self) -> arena.Floats:
        for site in range(len(self.chances)):
            self.chances[site] = (1 - self.boldness) * self.equilibrium[site]
        for pick in self.picks:
            self.chances[pick] += self.boldness
        return self.chances

    def follow(self, turn: arena.Turn) -> None:
        least = self.model().evidence - HOPELESS
        for index in range(len(self.models)):
            model = self.models[index]
            if model.evidence > least or model.drift > 0:  # one that drifts can follow a seeker that changes its ways
                model.follow(self.checked, self.told)
            else:
                model.evidence = -math.inf
        for index in range(len(self.models)):
            if self.models[index].evidence > self.model().evidence:
                self.likeliest = index
        self.habits.follow(self.checked)

        # The account has the loss to expect before the coin was tossed, so the equilibrium's luck is never staked.
        for site in self.picks:
            self.lost += self.boldness * (self.value / len(self.picks) - turn.site_rewards[site])
        if self.rounds is None:
            self.stake += STAKE * self.conceded
