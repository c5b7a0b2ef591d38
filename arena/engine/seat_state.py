"""One seat during a repetition: it asks its player for moves and reports, and checks them."""

import math
import sys
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from arena.compiler.types import PythonOnly
from arena.core.composition import SharedState, defines
from arena.core.ledger import Ledger
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.subsets import Subsets
from arena.engine.features import Features
from arena.engine.metrics import SeatMeter
from arena.engine.noise import NEVER, Noise
from arena.engine.policy import Policy
from arena.errors import IllegalMove, InputError

_VACANT = Strategy()


class StartedPlayer:
    """A started player, with every strategy that it holds and the number of lies that it may tell."""

    def __init__(self, template: Strategy, seat: Seat, rng: Generator, context: Ints) -> None:
        shared = SharedState(rng, context)
        self.player = shared.start_copy(template, seat)
        self.template = PythonOnly(template)
        self.members = shared.members
        self.is_trained = [member._is_trained for member in self.members]
        self.budget = _count_lies_allowed(self.player, self.members, seat)

    def begin(self) -> None:
        """Let each member make the repetition's own draws. One that is trained goes on with those that it has made."""
        for index in range(len(self.members)):
            if not self.is_trained[index]:
                self.members[index].begin()


def _count_lies_allowed(player: Strategy, members: Sequence[Strategy], seat: Seat) -> int:
    if seat.reports_to is None or not defines(player, "report"):
        return 0
    liars = [player] if hasattr(player, "budget") else members
    budgets = [budget for liar in liars if (budget := getattr(liar, "budget", None)) is not None]
    return int(min(sum(budgets) if budgets else NEVER, NEVER if seat.max_lies is None else seat.max_lies))


class SeatState:
    """A player with its ledger. `context` is the array through which the player sees the round's context."""

    _switches = ("game_has_sites", "game_has_contexts")

    def __init__(self, seat: Seat, seats: Sequence[Seat], rng: Generator, context: Ints, features: Features) -> None:
        self.game_has_sites = features.sites
        self.game_has_contexts = features.contexts
        self.seat = PythonOnly(seat)
        self.index = seat.index
        self.player = _VACANT
        self.ledger = Ledger(seat, seats[seat.index - 1].n_picks)
        self.turn = self.ledger.turn
        self.meter = SeatMeter(seat, self.ledger, features)
        self.policy = Policy(seat, features)
        self.gives_policy = False
        self.can_converge = False
        self.context = context
        self.noise = Noise(seat, rng)
        self.next_slip = NEVER
        self.has_sites = seat.picks is not None
        self.subsets = Subsets(seat.n_sites, seat.n_picks)
        self.is_enumerable = seat.enumerable
        self.picked_in = np.full(seat.n_sites if self.has_sites else 0, -1)  # the last round of each site
        self.sees_opponent = seat.sees_opponent
        self.sees_picks = seat.sees_opponent and seat.opponent_has_sites
        self.least_payoff, self.most_payoff = _allowed_payoffs(seat)

        listener = seats[seat.reports_to or 0]
        self.listener = listener.index
        self.lies_left = 0
        self.asked = np.zeros(listener.n_picks, np.int64)
        self.told = np.zeros(listener.n_picks, np.int64)

    def take_seat(self, started: StartedPlayer) -> None:
        """Give the seat to a player, which then begins."""
        self.player = started.player
        self.lies_left = started.budget
        self.next_slip = self.noise.wait()
        self.context[0] = self.ledger.next_context
        started.begin()

    def read_policy(self) -> bool:
        """Ask the player for its mixed strategy in the coming round. Returns whether it gave one."""
        self.context[0] = self.ledger.next_context
        return self.policy.take(self.player.probabilities())

    def require_policy(self) -> None:
        """As `read_policy`, where the run cannot do without."""
        if not self.read_policy():
            raise IllegalMove("its probabilities() did not give a chance for each action, adding up to 1")

    def move(self, round_number: int) -> None:
        """Get the player's move, check it, and let noise replace it by another."""
        ledger = self.ledger
        turn = self.turn
        if self.game_has_contexts:
            self.context[0] = ledger.next_context
            turn.context = ledger.next_context
        if self.game_has_sites and self.has_sites:
            action = self._pick(round_number)
        else:
            action = self.player.act()
            if not 0 <= action < ledger.n_sites:
                raise IllegalMove("it played an action that the game does not have")
            self.meter.add_move(round_number, action)
            if round_number == self.next_slip:
                self.next_slip += 1 + self.noise.wait()
                action = self.noise.other_action(action)
            if ledger.counts_plays:
                ledger.plays[action] += 1.0
        ledger.action = action
        turn.action = action
        turn.round = round_number
        turn.payoff = 0.0

    def _pick(self, round_number: int) -> int:
        ledger = self.ledger
        picks = self.player.pick()
        signature = 0
        for place in range(len(ledger.picks)):
            site = picks[place]
            if not 0 <= site < ledger.n_sites or self.picked_in[site] == round_number:
                raise IllegalMove("it picked a site twice, or one that the game does not have")
            self.picked_in[site] = round_number
            ledger.picks[place] = site
            signature += site * (site + 1) // 2
        self.meter.add_move(round_number, signature)
        if round_number == self.next_slip:
            self.next_slip += 1 + self.noise.wait()
            while self._holds_chosen_picks(round_number):
                self.noise.draw_picks(ledger.picks)
        for place in range(len(ledger.picks)):
            ledger.shown.picks[place] = ledger.picks[place]
            ledger.plays[ledger.picks[place]] += 1.0
        return self.subsets.rank(ledger.picks) if self.is_enumerable else -1

    def _holds_chosen_picks(self, round_number: int) -> bool:
        chosen = 0
        for site in self.ledger.picks:
            chosen += int(self.picked_in[site] == round_number)
        return chosen == len(self.ledger.picks)

    def see(self, opponent: Ledger) -> None:
        """Show the seat the other's move, if it may see it. The game may then show more."""
        shown = self.ledger.shown
        shown.others = opponent.action if self.sees_opponent else -1
        shown.row = 0
        if self.game_has_sites and self.sees_picks:
            self.ledger.show_picks(opponent.picks)

    def check_payoff(self) -> None:
        """Make sure that the round's payoff lies in the seat's range."""
        if not self.least_payoff <= self.turn.payoff <= self.most_payoff:
            raise self._out_of_range()

    def _out_of_range(self) -> InputError:
        seat = self.seat.value
        if not math.isfinite(self.turn.payoff):
            return InputError("The game paid a payoff that is not a finite number.")
        return InputError(
            f"{seat.game_label} paid {self.turn.payoff:g} to the seat {seat.role!r}, whose range is {seat.low:g} to "
            f"{seat.high:g}. Widen its low and high; or, where payoffs have no bounds, give it nominal_range=True."
        )

    def lies_to(self, listener: Ledger) -> bool:
        """Ask the player what to tell the listener. Returns whether `told` differs from the truth."""
        for place in range(len(self.told)):
            self.asked[place] = listener.picks[place]
            self.told[place] = listener.hits[place]
        self.player.report(self.asked, self.told)
        differs = False
        for place in range(len(self.told)):
            if not 0 <= self.told[place] <= 1:
                raise IllegalMove("it reported a hit that is neither 0 nor 1")
            differs = differs or self.told[place] != listener.hits[place]
        return differs


def _allowed_payoffs(seat: Seat) -> tuple[float, float]:
    if seat.nominal_range:
        return -sys.float_info.max, sys.float_info.max
    rounding = 1e-9 * max(abs(seat.low), abs(seat.high))
    return seat.low - rounding, seat.high + rounding
