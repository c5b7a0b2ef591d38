"""Sealed-bid auctions, in which each bidder's private value is its context."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

import arena

ROUNDING = 1e-12


@arena.register(examples=['auction(price="second")', "auction(levels=4, players=3)"])
class Auction(arena.Game, compiled=True):
    """In each round one good goes to the highest bidder, who pays the "first" or the "second" highest bid as `price`.

    Each of the `players` has a private value, drawn uniformly from 0 to `levels − 1` in every round, which is its
    context. Action k bids k. The winner earns its value less the price, and bidders who tie share that equally. Regret
    and gaps are measured against the best bid for each value.

    An equilibrium gives a bid for each value, so `arena.solve` lists none. The game's `equilibrium_bids()` gives one
    where it knows one, and `by_context` plays it.

    Vickrey, Counterspeculation, auctions, and competitive sealed tenders, 1961.
    """

    price: Literal["first", "second"] = "first"
    levels: Annotated[int, arena.Interval(2, 101)] = 6
    players: Annotated[int, arena.Interval(2, 10)] = 2

    hindsight = True
    field = ("associative", "associative(learner=ewf)", "q_learning(discount=0)", "ewf", "uniform")

    def describe(self) -> Sequence[arena.Seat]:
        bids = [str(bid) for bid in range(self.levels)]
        top = self.levels - 1
        return [
            arena.Seat(f"bidder{number}", bids, -top, top, n_contexts=self.levels, rules={"price": self.price})
            for number in range(1, self.players + 1)
        ]

    @property
    def symmetric(self) -> bool:
        return True

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.pays_own_bid = self.price == "first"
        self.values = np.zeros(self.players, np.int64)
        self.bids = np.zeros(self.players, np.int64)
        self.rewards = np.zeros((self.players, self.levels))
        for ledger in ledgers:
            ledger.reveal(self.rewards)

    def begin(self, ledgers: Sequence[arena.Ledger]) -> None:
        for seat in range(len(ledgers)):
            self._draw_value(seat, ledgers[seat])

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        for seat in range(len(ledgers)):
            self.bids[seat] = ledgers[seat].action
        for seat in range(len(ledgers)):
            self._score(seat, ledgers[seat])
            self._draw_value(seat, ledgers[seat])

    def _draw_value(self, seat: int, ledger: arena.Ledger) -> None:
        value = arena.below(self.levels, self.rng)
        self.values[seat] = value
        ledger.cue(value)

    def _score(self, seat: int, ledger: arena.Ledger) -> None:
        others = 0  # their bids as one number
        highest = -1
        ties = 0
        for other in range(self.players):
            if other != seat:
                rival = int(self.bids[other])
                others = others * self.levels + rival
                ties = 1 if rival > highest else ties + int(rival == highest)
                highest = max(highest, rival)
        top = self.levels - 1
        for bid in range(self.levels):
            payoff = 0.0
            if bid >= highest:
                surplus = int(self.values[seat]) - (bid if self.pays_own_bid else highest)
                payoff = surplus / (1 if bid > highest else ties + 1)
            ledger.gains[bid] += payoff
            self.rewards[seat, bid] = (payoff + top) / (2 * top)
            if bid == ledger.action:
                ledger.pay(payoff)
        ledger.show(others, seat)

    def equilibrium_bids(self) -> list[int] | None:
        """The bid for each value in an equilibrium in which all bid alike, or None if none is known.

        At the second price that is the value itself. At the first, it is the textbook's `value·(1 − 1/players)`,
        rounded down, wherever that passes a check against every other bid.
        """
        values = np.arange(self.levels)
        if self.price == "second":
            return list(range(self.levels))
        bids = values * (self.players - 1) // self.players
        at_most = (bids <= values[:, None]).mean(axis=1)  # by bid: the chance that a rival bids no more
        less = (bids < values[:, None]).mean(axis=1)
        rivals = self.players - 1
        # Ties are as if broken by a lottery, in which a bidder is equally likely to have any number of rivals ahead.
        share = sum(less**ahead * at_most ** (rivals - ahead) for ahead in range(self.players)) / self.players
        payoffs = (values[:, None] - values) * share  # by value and bid
        is_equilibrium = (payoffs[values, bids] >= payoffs.max(axis=1) - ROUNDING).all()
        return [int(bid) for bid in bids] if is_equilibrium else None
