"""The rounds of one repetition. This is ordinary Python, and also the source of the machine code."""

import copy
import math
from collections.abc import Sequence

from arena.compiler.rng import KeyedGenerator
from arena.core.game import Game
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.early_end import EarlyEnd
from arena.engine.features import Features
from arena.engine.policy import ExpectedRewards
from arena.engine.seat_state import SeatState
from arena.engine.status import NO_SEAT, LoopStatus, Stopped
from arena.errors import IllegalMove
from arena.specs.registry import is_built_in

GOES_ON = -1


class Streams:
    """The random numbers of a repetition. Nobody's draws change those of another."""

    def __init__(self, n_seats: int) -> None:
        self.game = KeyedGenerator()
        self.noise = KeyedGenerator()
        self.seats = tuple(KeyedGenerator() for _ in range(n_seats))

    def have_drawn(self) -> bool:
        """Whether a number was drawn from any since its restart."""
        drew = self.game.has_drawn() or self.noise.has_drawn()
        for stream in self.seats:
            drew = drew or stream.has_drawn()
        return drew


class Match:
    """A started game, and the state of each of its seats."""

    _switches = ("shows_moves", "checks_payoffs", "has_liar", "has_contexts", "compares_policies")

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        streams: Streams,
        contexts: Sequence[Ints],
        status: LoopStatus,
        stops_early: bool,
    ) -> None:
        features = Features.of(game)
        self.status = status
        self.seats = tuple(
            SeatState(seat, seats, streams.noise, context, features)
            for seat, context in zip(seats, contexts, strict=True)
        )
        self.ledgers = tuple(seat.ledger for seat in self.seats)
        self.shows_moves = len(seats) > 1 and type(game) is not MatrixGame  # which does that in every round
        self.checks_payoffs = not is_built_in(type(game))
        self.has_liar = features.lies
        self.has_contexts = features.hindsight and features.contexts
        self.game = copy.deepcopy(game)
        vars(self.game)["rng"] = streams.game
        self.game.start(self.ledgers)
        has_method = type(game).update_deviation_payoffs is not Game.update_deviation_payoffs
        self.compares_policies = has_method and features.hindsight and not features.contexts
        self.showing = tuple(state for state, seat in zip(self.seats, seats, strict=True) if seat.shows_policy) or None
        self.expected = (
            tuple(ExpectedRewards(seat, self.ledgers[seat.index]) for seat in seats if seat.expected) or None
        )
        self.early_end = EarlyEnd(self.game, self.seats, status) if stops_early else None

    def play(self, first: int, last: int) -> None:
        """Play the rounds from `first` up to `last`."""
        status = self.status
        seats = self.seats
        for round_number in range(first, last):
            status.round = round_number
            if status.stop:
                raise Stopped
            if self.expected is not None:
                self._expect_payoffs()
            for seat in seats:
                status.seat = seat.index
                seat.move(round_number)
            status.seat = NO_SEAT
            self._score()
            if self.has_liar:
                self._hear_reports()
            for seat in seats:
                status.seat = seat.index
                seat.player.observe(seat.turn)
        status.seat = NO_SEAT

    def _expect_payoffs(self) -> None:
        if self.showing is not None:
            for seat in self.showing:
                self.status.seat = seat.index
                seat.require_policy()
                seat.policy.set_shares(seat.ledger)
        self.status.seat = NO_SEAT
        self.game.update_deviation_payoffs(self.ledgers)

    def begin_late_stretch(self) -> None:
        """Note the totals from which the last stretch is measured, unless an early end moves it along."""
        if self.early_end is None:
            for seat in self.seats:
                seat.meter.statistics.begin_late_stretch(seat.ledger)

    def find_end(self, played: int, is_last: bool) -> int:
        """If the match may end early, and ends now: the round at which its last stretch began. Else `GOES_ON`."""
        if self.early_end is not None:
            if is_last or self.early_end.has_come():
                return self.early_end.late_start
            self.early_end.go_on(self.ledgers, played)
        return GOES_ON

    def measure_policy_gaps(self) -> None:
        """If all players give their mixed strategies: note what each seat gains by leaving its own."""
        if not self.compares_policies:
            return
        is_known = True
        for seat in self.seats:
            is_known = is_known and seat.gives_policy
        for seat in self.seats:
            self.status.seat = seat.index
            is_known = is_known and seat.read_policy()
            seat.policy.set_shares(seat.ledger)
        self.status.seat = NO_SEAT
        if is_known:
            self.game.update_deviation_payoffs(self.ledgers)
            for seat in self.seats:
                seat.meter.policy_gap = seat.meter.statistics.gain_from_deviating(seat.ledger)

    def _score(self) -> None:
        if self.shows_moves:
            for seat in self.seats:
                seat.see(self.ledgers[seat.index - 1])
        self.game.play(self.ledgers)
        if self.expected is not None:
            for rewards in self.expected:
                rewards.show()
        if self.checks_payoffs:
            for seat in self.seats:
                seat.check_payoff()
        if self.has_contexts:
            self._count_contexts()

    def _count_contexts(self) -> None:
        self.game.settle(self.ledgers)
        for seat in self.seats:
            if seat.ledger.n_contexts > 1:
                seat.meter.statistics.add_to_context(seat.ledger, seat.turn.context)

    def _hear_reports(self) -> None:
        for seat in self.seats:
            if seat.lies_left > 0:
                self.status.seat = seat.index
                listener = self.seats[seat.listener]
                if seat.lies_to(listener.ledger):
                    self._deceive(listener, seat)

    def _deceive(self, listener: SeatState, liar: SeatState) -> None:
        truth = listener.turn.payoff
        believed = self.game.retell(listener.ledger, liar.told)
        if math.isnan(believed):
            raise IllegalMove("it reported hits that no placing of the flags could give")
        listener.turn.payoff = believed
        listener.meter.deception += believed - truth
        listener.meter.lies += 1
        liar.meter.lies += 1
        liar.lies_left -= 1
