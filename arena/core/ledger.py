"""The game's side of a seat: the move comes in, and payoffs, feedback and hindsight go out."""

import math

import numpy as np

from arena.core.numerics import Floats, Ints, read_only
from arena.core.seat import Seat
from arena.core.turn import RoundData, Turn
from arena.errors import InputError


class Ledger:
    """One seat's account of one repetition. A game reads `action`, or `picks`, and calls `pay`.

    The rest is optional. A game that keeps `gains`, and says so with `hindsight = True`, gets regrets and Nash gaps.
    """

    def __init__(self, seat: Seat, n_opponent_picks: int) -> None:
        self.shown = RoundData(seat.n_picks, n_opponent_picks)
        self.turn = Turn(seat, self.shown)
        self.action = 0
        self.picks = np.zeros(seat.n_picks, np.int64)
        self.hits = np.zeros(seat.n_picks, np.int64)  # 1 for each pick that found something, where a liar reports
        self.total = 0.0
        self.plays = np.zeros(seat.n_sites)  # how often each action, or site, was played
        self.n_sites = seat.n_sites
        self.counts_plays = True  # a game that turns this off keeps `plays` in `settle`
        self.gains = np.zeros(seat.n_sites)  # what each would have earned in all, had it always been played
        self.expected = math.nan  # the total by the actions' means, where regret is to leave luck out
        self.optimal = math.nan  # in how many rounds the best action was played
        self.swap_regret = math.nan
        self.shares = np.zeros(seat.n_sites)  # the frequencies of a stretch of play
        self.deviation_payoffs = np.zeros(seat.n_sites)  # each action's mean against the others' `shares`
        self.fidelity = seat.fidelity
        self.n_contexts = seat.n_contexts
        self.next_context = 0

    def pay(self, payoff: float) -> None:
        """Give the seat a payoff. The payments of one round add up."""
        self.turn.payoff += payoff
        self.total += payoff

    def reveal(self, table: Floats) -> None:
        """Before play: name the table whose rows hold each action's reward, in [0, 1]. The game may rewrite it."""
        if table.dtype != np.float64 or table.shape[1:] != self.plays.shape or not table.flags.c_contiguous:
            raise InputError("A game must reveal a contiguous table of floats, with one column for each action.")
        self.shown.table = table.view() if table.flags.writeable else table
        read_only(self.shown.table)

    def show(self, others: int, row: int) -> None:
        """Give full feedback: the others' joint action (-1 if there is none), and this round's row of the table."""
        self.shown.others = others
        self.shown.row = row

    def show_pick(self, place: int, reward: float) -> None:
        """Give the reward, in [0, 1], of one of the picks."""
        self.shown.pick_rewards[place] = reward

    def show_picks(self, picks: Ints) -> None:
        """Show the opponent's picks."""
        for place in range(len(picks)):
            self.shown.opponent_picks[place] = picks[place]

    def cue(self, context: int) -> None:
        """Set the context that the player sees before its next move."""
        if not 0 <= context < self.n_contexts:
            raise InputError("The game cued a context that is not below the seat's n_contexts.")
        self.next_context = context
