"""A seeker that risks only what it could afford to lose if some of its reports were lies."""

import math
from typing import Annotated

import numpy as np

import arena

MEMORY = 8.0  # the checks of a site that a belief rests on, in uniform play
PRIOR = 0.2  # the checks that the belief in a uniform hider counts as
RESERVE = 2.0  # the worst rounds that its pace leaves room for


def maxmin_chances(worth: arena.Floats, flags: int, checks: int) -> arena.Floats:
    """The chances of checking each site that make the sum of the `flags` least `worth·chance` as high as can be.

    They raise `worth·chance` to some level at as many sites as the checks allow, the most valuable first.
    """
    if np.ptp(worth) == 0:
        return np.full(len(worth), checks / len(worth))
    from scipy.optimize import minimize_scalar

    order = np.argsort(-worth, kind="stable")
    ranked = worth[order]

    def raise_to(level: float) -> arena.Floats:
        wanted = level / np.maximum(level, ranked)
        return np.asarray(np.diff(np.minimum(checks, np.cumsum(wanted)), prepend=0.0))

    def shortfall(level: float) -> float:
        return float(np.maximum(0.0, level - ranked * raise_to(level)).sum() - flags * level)

    filled = raise_to(minimize_scalar(shortfall, bounds=(0, 1), options={"xatol": 1e-12}).x)
    room = 1 - filled
    if room.sum() > 0:
        filled += room * max(0.0, checks - filled.sum()) / room.sum()
    return np.asarray(np.clip(filled, 0, 1)[np.argsort(order)])


class DoubtfulAccount:
    """A sum of gains that may each be too high by a doubt. The `balance` leaves out the `lies` largest doubts."""

    def __init__(self, balance: float, lies: int) -> None:
        self.balance = balance
        self.withheld = np.zeros(lies)  # the largest doubts, in ascending order

    def add(self, gain: float, doubt: float) -> None:
        withheld = self.withheld
        self.balance += gain
        if len(withheld) == 0 or doubt <= withheld[0]:
            return
        self.balance += withheld[0] - doubt
        place = 0
        while place + 1 < len(withheld) and withheld[place + 1] < doubt:
            withheld[place] = withheld[place + 1]
            place += 1
        withheld[place] = doubt

    def affordable(self, reserve: float, cost: float, income: float) -> float:
        """The greatest stake, at most 1, that leaves `stake·reserve` in the balance now and after any run of doubts.

        Each of those takes `stake·cost` from the balance, brings `income`, and frees the least that is withheld.
        """
        funds = max(0.0, self.balance)
        needs = reserve
        stake = 1.0 if funds >= needs else funds / needs
        for doubt in self.withheld:
            if doubt + income >= stake * cost:
                break
            funds += doubt + income
            needs += cost
            stake = min(stake, funds / needs)
        return stake


@arena.register(groups=["seekers"], examples=["wary_seeker(lies=0)", "wary_seeker(lies=3, risk=0.5)"])
class WarySeeker(arena.Strategy, compiled=True):
    """Learns where the flags are, but bets on that only as much as it could lose if `lies` (100) reports were false.

    It mixes its maxmin strategy, which earns at least V a round from any hider, with a bet on the sites that have paid
    best of late. It keeps an unbiased account of what the bets have earned above V, and strikes from it the reported
    finds of the `lies` rounds in which they count most. The bet's share is as high as that account can sustain.

    The account starts with a credit of `risk·U` for each round, where U is what uniform play earns from a uniform
    hider, and is never overdrawn. So against every hider that lies at most `lies` times, its expected payoff a round is
    at least `V − risk·U`. Where the sites are worth the same, V and U are both the game's value: with the default
    `risk` of 0.0375 it keeps 0.77 of 0.8. If the length is hidden, the credit comes round by round, and the guarantee
    holds at every length. With noise, it holds for the picks that it intends.
    """

    lies: Annotated[int, arena.Interval(0, 100_000)] = 100
    risk: arena.Probability = 0.0375

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is None and {"flags", "checks", "values"} <= seat.rules.keys():
            return None
        return "it needs a seat that checks sites for flags, as the seeker's does in hide_and_seek"

    def start(self, seat: arena.Seat) -> None:
        sites, flags, checks = seat.n_sites, seat.rules["flags"], seat.n_picks
        self.worth = np.array(seat.rules["values"]) / seat.site_payoff
        self.safe = maxmin_chances(self.worth, flags, checks)
        self.value = float(np.sort(self.worth * self.safe)[:flags].sum())
        self.coverage = checks / sites
        self.fidelity = seat.fidelity
        self.sites_are_alike = bool(np.ptp(self.worth) == 0)
        self.overlap = 1 - math.comb(sites - checks, checks) / seat.n_actions  # the chance that random picks meet a bet

        credit = self.risk * self.coverage * flags * float(self.worth.mean())
        limits = (self.lies, seat.rules.get("max_lies"), seat.rounds)
        self.account = DoubtfulAccount(credit * (seat.rounds or 1), min(n for n in limits if n is not None))
        self.income = 0.0 if seat.rounds else credit

        self.prior = flags / sites
        self.finds = np.zeros(sites)  # the reported rewards, and the checks, both fading
        self.checks = np.zeros(sites)
        self.hopes = np.zeros(sites)  # the reward that it expects at each site
        self.bet = np.zeros(checks, np.int64)
        self.in_bet = np.zeros(sites, np.int64)
        self.stake = 0.0  # the bet's share of the mixture
        self.chances = self.safe.copy()
        self.order = np.arange(sites)
        self.picks = np.zeros(checks, np.int64)

    def begin(self) -> None:
        self.plan()

    def plan(self) -> None:
        """Choose the bet and the stake."""
        safe_hope = 0.0
        for site in range(len(self.hopes)):
            self.hopes[site] = (self.finds[site] + PRIOR * self.prior * self.worth[site]) / (self.checks[site] + PRIOR)
            safe_hope += self.safe[site] * self.hopes[site]
        arena.top_k(self.hopes, self.bet, self.rng)
        self.in_bet[:] = 0
        hope = 0.0
        for chosen in self.bet:
            self.in_bet[chosen] = 1
            hope += self.hopes[chosen]
        self.stake = self.choose_stake() if hope > safe_hope + 1e-9 and self.fidelity > 0 else 0.0
        for site in range(len(self.chances)):
            self.chances[site] = (1 - self.stake) * self.safe[site] + self.stake * self.in_bet[site]

    def choose_stake(self) -> float:
        """A stake that could be kept up for as long as the reports agree, and that the worst round cannot overdraw."""
        guess = max(self.stake, 0.01)
        finds = 0.0  # the number a round that it expects the bet's sites to report
        for site in self.bet:
            if self.hopes[site] > 0:
                finds += self.chance_of_check(int(site), guess) * self.hopes[site] / self.worth[site]
        wait = 1 / min(1.0, finds)  # the rounds from one doubt to the next
        stake = self.account.affordable(RESERVE * self.worst_loss(guess), wait * self.value, wait * self.income)
        while stake > 1e-9:
            if stake * self.worst_loss(stake) <= self.account.balance:
                return stake
            stake /= 2
        return 0.0

    def chance_of_check(self, site: int, stake: float) -> float:
        """For a site of the bet, after noise."""
        intended: float = (1 - stake) * self.safe[site] + stake
        return self.fidelity * intended + (1 - self.fidelity) * self.coverage

    def chance_of_contact(self, stake: float) -> float:
        """That any site of the bet is checked, after noise, where the sites are alike."""
        intended = min(1.0, len(self.bet) * ((1 - stake) * self.coverage + stake))
        return float(self.fidelity * intended + (1 - self.fidelity) * self.overlap)

    def weight(self, site: int, n_checked: int) -> float:
        """What a check of a site of the bet counts for, so that it counts 1 on average.

        Where the sites are alike, the `n_checked` of them stand for the whole bet, which evens out the doubts.
        """
        if self.sites_are_alike:
            return len(self.bet) / (n_checked * self.chance_of_contact(self.stake))
        return 1 / self.chance_of_check(site, self.stake)

    def worst_loss(self, stake: float) -> float:
        """The most that one round can take from the balance, for each unit of stake: no find is believed."""
        loss = self.value
        highest = max(self.hopes)
        for site in self.bet:
            if self.sites_are_alike:
                loss += highest / self.chance_of_contact(stake) - self.hopes[site]
            else:
                loss += self.hopes[site] / self.chance_of_check(int(site), stake) - self.hopes[site]
        return loss

    def probabilities(self) -> arena.Floats:
        return self.chances

    def pick(self) -> arena.Ints:
        """Systematic sampling with the bet's sites side by side, so that about as many are checked in every round."""
        arena.shuffle(self.order, len(self.order), self.rng)
        passed = self.rng.random()
        taken = 0
        unseen = len(self.order)
        for part in range(2):
            for site in self.order:
                if self.in_bet[site] == part and taken < len(self.picks):
                    passed += self.chances[site]
                    if passed >= taken + 1 or unseen == len(self.picks) - taken:
                        self.picks[taken] = site
                        taken += 1
                    unseen -= 1
        return self.picks

    def observe(self, turn: arena.Turn) -> None:
        if self.stake > 0:
            self.settle(turn)
        self.account.balance += self.income
        fading = 1 - self.coverage / MEMORY
        for site in range(len(self.finds)):
            self.finds[site] *= fading
            self.checks[site] *= fading
        for place in range(len(self.picks)):
            self.finds[turn.picks[place]] += turn.pick_rewards[place]
            self.checks[turn.picks[place]] += 1
        self.plan()

    def settle(self, turn: arena.Turn) -> None:
        """Estimate what the bet would have earned: its hopes, and each surprise over the chance of seeing it."""
        earned = 0.0
        for site in self.bet:
            earned += self.hopes[site]
        n_checked = 0
        for site in turn.picks:
            n_checked += self.in_bet[site]
        doubt = 0.0
        for place in range(len(self.picks)):
            site = turn.picks[place]
            if self.in_bet[site]:
                weight = self.weight(site, n_checked)
                earned += weight * (turn.pick_rewards[place] - self.hopes[site])
                doubt += weight * turn.pick_rewards[place]
        self.account.add(self.stake * (earned - self.value), self.stake * doubt)
