"""One seat during a repetition: its player, the checks on that player's moves, and its measures."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from arena.compiler.types import PythonOnly
from arena.core.ledger import Ledger
from arena.core.numerics import Ints, below, shuffle
from arena.core.seat import Seat
from arena.core.strategy import SharedState, Strategy, defines, start_copy
from arena.engine.pattern import RecentMoves
from arena.engine.statistics import SeatStatistics
from arena.errors import IllegalMove, InputError

NEVER = 2**62
_VACANT = Strategy()


def waiting_time(chance: float, rng: Generator) -> int:
    """How many trials fail before the first that succeeds."""
    if not 0 < chance < 1:
        return 0 if chance >= 1 else NEVER
    return int(min(math.log(1.0 - rng.random()) / math.log1p(-chance), 2.0**61))


def _allowed_payoffs(seat: Seat) -> tuple[float, float]:
    if seat.nominal_range:
        return -math.inf, math.inf
    rounding = 1e-9 * max(abs(seat.low), abs(seat.high))
    return seat.low - rounding, seat.high + rounding


class StartedPlayer:
    """A started player, with every strategy that it holds and the number of lies that it may tell."""

    def __init__(self, template: Strategy, seat: Seat, rng: Generator, cue: Ints) -> None:
        self.members: list[Strategy] = []
        self.player = start_copy(template, seat, SharedState(rng, cue, self.members))
        self.budget = 0
        if seat.reports_to is not None and defines(self.player, "report"):
            liars = [self.player] if hasattr(self.player, "budget") else self.members
            budgets = [liar.budget for liar in liars if getattr(liar, "budget", None) is not None]  # type: ignore[attr-defined]
            self.budget = int(
                min(sum(budgets) if budgets else NEVER, NEVER if seat.max_lies is None else seat.max_lies)
            )


class SeatState(Ledger):
    """A ledger with its player."""

    def __init__(self, seat: Seat, seats: Sequence[Seat], chance: Generator, cue: Ints, hindsight: bool) -> None:
        listener = seats[seat.reports_to or 0]
        super().__init__(seat, seats[seat.index - 1].n_picks)
        self.shown_context = cue
        self.seat = PythonOnly(seat)
        self.index, self.player = seat.index, _VACANT
        self.has_sites, self.numbered = seat.picks is not None, seat.enumerable
        self.noise, self.chance, self.next_slip = seat.noise if seat.n_actions > 1 else 0.0, chance, NEVER
        self.stamps = np.zeros(seat.n_sites if self.has_sites else 0, np.int64)  # the last check each site was in
        self.checks, self.order = 0, np.arange(len(self.stamps))
        self.reports_to, self.budget, self.lies, self.deception = listener.index, 0, 0, 0.0
        self.asked, self.told = np.zeros(listener.n_picks, np.int64), np.zeros(listener.n_picks, np.int64)
        self.statistics = SeatStatistics(seat, hindsight)
        self.recent = RecentMoves()
        self.least_payoff, self.most_payoff = _allowed_payoffs(seat)
        self.noted_total, self.noted_optimal, self.regret, self.nash_gap = 0.0, 0.0, 0.0, 0.0

    def sit(self, entrant: StartedPlayer) -> None:
        """Take the seat."""
        self.player, self.budget = entrant.player, entrant.budget
        self.next_slip = waiting_time(self.noise, self.chance)
        self.shown_context[0] = self.next_context
        for member in entrant.members:
            member.begin()

    def move(self, number: int) -> None:
        """Get the player's move, check it, and let noise replace it by another."""
        if self.n_contexts > 1:
            self.shown_context[0] = self.next_context
            self.turn.context = self.next_context
        if self.has_sites:
            action = self._pick(number)
        else:
            action = self.player.act()
            if not 0 <= action < self.n_sites:
                raise IllegalMove("it played an action that the game does not have")
            self.recent.add(number, action)
            if number == self.next_slip:
                self.next_slip += 1 + waiting_time(self.noise, self.chance)
                other = below(self.n_sites - 1, self.chance)
                action = other + int(other >= action)
            if self.counts_plays:
                self.plays[action] += 1.0
        self.turn.round = number
        self.turn.action = self.action = action

    def _pick(self, number: int) -> int:
        picks = self.player.pick()
        self.checks += 1
        signature = 0
        for place in range(len(self.picks)):
            site = picks[place]
            if not 0 <= site < self.n_sites or self.stamps[site] == self.checks:
                raise IllegalMove("it picked a site twice, or one that the game does not have")
            self.stamps[site] = self.checks
            self.picks[place] = site
            signature += site * (site + 1) // 2
        self.recent.add(number, signature)
        if number == self.next_slip:
            self.next_slip += 1 + waiting_time(self.noise, self.chance)
            self._pick_others()
        for place in range(len(self.picks)):
            self.turn._picks[place] = self.picks[place]
            self.plays[self.picks[place]] += 1.0
        return self.turn._subsets.rank(self.picks) if self.numbered else -1

    def _pick_others(self) -> None:
        differs = False
        while not differs:
            shuffle(self.order, len(self.picks), self.chance)
            for place in range(len(self.picks)):
                self.picks[place] = self.order[place]
                differs = differs or self.stamps[self.order[place]] != self.checks

    def open_round(self, opponent: Ledger) -> None:
        """Prepare for a user's game to score the round."""

    def check_payoff(self) -> None:
        """Make sure that the round's payoff lies in the seat's range."""
        if not self.least_payoff <= self.turn.payoff <= self.most_payoff:
            raise self._out_of_range()

    def _out_of_range(self) -> InputError:
        seat = self.seat.value
        return InputError(
            f"{seat.game_label} paid {self.turn.payoff:g} to the seat {seat.role!r}, whose range is {seat.low:g} to "
            f"{seat.high:g}. Widen its low and high; or, where payoffs have no bounds, give it nominal_range=True."
        )

    def lies_to(self, listener: Ledger) -> bool:
        """Ask the player what to tell the listener. Returns whether `told` differs from the truth."""
        for place in range(len(self.told)):
            self.asked[place], self.told[place] = listener.picks[place], listener.hits[place]
        self.player.report(self.asked, self.told)
        differs = False
        for place in range(len(self.told)):
            if not 0 <= self.told[place] <= 1:
                raise IllegalMove("it reported a hit that is neither 0 nor 1")
            differs = differs or self.told[place] != listener.hits[place]
        return differs


class LenientSeatState(SeatState):
    """A side of a user's game, which may pay it any number of times in a round, and need not show it the opponent."""

    def open_round(self, opponent: Ledger) -> None:
        """Forget the last round's payoff, and show the opponent's move. Seats that may not see it cannot read it."""
        self.turn.payoff = 0.0
        self.show(opponent.action if self.turn._sees_opponent else -1, 0)
        self.show_picks(opponent.picks)

    def pay(self, payoff: float) -> None:
        if not math.isfinite(payoff):
            raise InputError("The game paid a payoff that is not a finite number.")
        self.turn.payoff += payoff
        self.total += payoff
