"""The match loop. It is ordinary Python, and also the source of the machine code."""

import copy
import math
from collections.abc import Sequence
from typing import Any, Protocol

from arena.compiler.rng import KeyedGenerator
from arena.core.game import Game
from arena.core.numerics import Ints
from arena.core.seat import Seat
from arena.engine.bots import Bots, NoBots
from arena.engine.metrics import (
    BELIEVED,
    BLOCK,
    BLOCK_HEAD,
    CURVE_HEAD,
    DREW,
    LATE_NASH_GAP,
    LIES,
    N_COLUMNS,
    NASH_GAP,
    NO_SEAT,
    OPTIMAL,
    OTHER_DRAWS,
    PATTERN,
    PAYOFF,
    REGRET,
    REPETITION,
    ROUND,
    ROUNDS,
    ROW,
    SEAT,
    STOP,
    SWAP_REGRET,
)
from arena.engine.pattern import evidence_of_pattern
from arena.engine.seat_state import LenientSeatState, SeatState, waiting_time
from arena.errors import IllegalMove
from arena.specs.registry import is_built_in


class Stopped(Exception):
    """The loop was asked to stop."""


class Match:
    """One repetition: a game, a side for each seat, and the rounds between them."""

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        streams: Sequence[KeyedGenerator],
        cues: Sequence[Ints],
        pulse: memoryview,
    ) -> None:
        self.pulse = pulse
        self.is_users = not is_built_in(type(game))
        side = LenientSeatState if self.is_users else SeatState
        self.sides = tuple(
            side(seat, seats, streams[1], cue, game.hindsight) for seat, cue in zip(seats, cues, strict=True)
        )
        self.has_liar = any(seat.reports_to is not None for seat in seats)
        self.has_contexts = game.hindsight and any(seat.n_contexts > 1 for seat in seats)
        self.game = copy.deepcopy(game)
        vars(self.game)["rng"] = streams[0]
        self.game.start(self.sides)

    def play(self, first: int, last: int) -> None:
        """Play the rounds from `first` up to `last`."""
        pulse, sides, game = self.pulse, self.sides, self.game
        for number in range(first, last):
            pulse[ROUND] = number
            if pulse[STOP]:
                raise Stopped
            for side in sides:
                pulse[SEAT] = side.index
                side.move(number)
            pulse[SEAT] = NO_SEAT
            if self.is_users:
                for side in sides:
                    side.open_round(sides[side.index - 1])
            game.play(sides)
            if self.is_users:
                for side in sides:
                    side.check_payoff()
            if self.has_contexts:
                self._count_contexts()
            if self.has_liar:
                self._hear_reports()
            for side in sides:
                pulse[SEAT] = side.index
                side.player.observe(side.turn)
        pulse[SEAT] = NO_SEAT

    def _count_contexts(self) -> None:
        self.game.settle(self.sides)
        for side in self.sides:
            if side.n_contexts > 1:
                side.statistics.add_to_context(side, side.turn.context)

    def pattern(self, side: SeatState) -> float:
        """The evidence that a side's last moves were no independent draws. With contexts they need not be."""
        if len(self.sides) == 1 or side.n_contexts > 1:
            return 0.0
        return evidence_of_pattern(side.recent, self.sides[side.index - 1].recent)

    def _hear_reports(self) -> None:
        for side in self.sides:
            if side.budget > 0:
                self.pulse[SEAT] = side.index
                listener = self.sides[side.reports_to]
                if side.lies_to(listener):
                    truth = listener.turn.payoff
                    believed = self.game.retell(listener, side.told)
                    if math.isnan(believed):
                        raise IllegalMove("it reported hits that no placing of the flags could give")
                    listener.turn.payoff = believed
                    listener.deception += believed - truth
                    listener.lies += 1
                    side.lies += 1
                    side.budget -= 1

    def gauge(self, rounds: int, late: bool) -> None:
        """Set each side's `nash_gap`, over all `rounds` so far or over the last `rounds`."""
        for side in self.sides:
            side.statistics.update_shares(side, rounds, late)
        if len(self.sides) > 2:
            self.game.prospect(self.sides)
        for side in self.sides:
            side.nash_gap = side.statistics.nash_gap(side, rounds, late)


class Factory(Protocol):
    """Gives out a match or an entrant in its first state: started anew, or restored by copying."""

    def take(self) -> Any: ...


class BlockLoop:
    """Plays a batch of blocks, and writes what `columns` describes.

    `marks` are the rounds after which the curves are noted; at those where `gauged` is 1, the gaps too.
    """

    _entry_points = ("run",)

    def __init__(
        self,
        *,
        matches: Factory,
        entrants: Sequence[Sequence[Factory]],
        streams: Sequence[KeyedGenerator],
        bots: "Bots | NoBots",
        pulse: memoryview,
        rounds: int,
        geometric: bool,
        marks: memoryview,
        gauged: memoryview,
        curve_width: int,
        blocks: memoryview,
        records: "memoryview[float]",
        plays: "memoryview[float]",
        curves: "memoryview[float]",
    ) -> None:
        self.matches, self.entrants, self.streams, self.pulse = matches, tuple(entrants), tuple(streams), pulse
        self.rounds, self.geometric, self.marks, self.gauged = rounds, geometric, marks, gauged
        self.blocks, self.records, self.plays, self.curves, self.curve_width = (
            blocks,
            records,
            plays,
            curves,
            curve_width,
        )
        self.bots = bots
        self.length = 0

    def run(self) -> None:
        """Play every block."""
        width, row = BLOCK_HEAD + 2 * len(self.entrants), 0
        for block in range(len(self.blocks) // width):
            self.pulse[BLOCK] = block
            for repetition in range(self.blocks[block * width], self.blocks[block * width + 1]):
                self.pulse[ROW], self.pulse[REPETITION] = row, repetition
                match = self.seat(block * width, repetition)
                self._play(match, block * len(self.marks) * self.curve_width)
                self.bots.end_repetition()
                self._record(match, row)
                row += 1

    def seat(self, at: int, repetition: int) -> Match:
        """A match that is ready for its first round. `at` is where its block is described."""
        self.pulse[ROUND] = -1
        self.pulse[OTHER_DRAWS] = 0
        game_key = self.blocks[at + 2]
        self.streams[0].restart(game_key, 0, repetition)
        self.streams[1].restart(game_key, self.blocks[at + 3], repetition)
        match: Match = self.matches.take()
        self.length = 1 + waiting_time(1 / self.rounds, self.streams[0]) if self.geometric else self.rounds
        match.game.begin(match.sides)
        for side in match.sides:
            self.pulse[SEAT] = side.index
            place = at + BLOCK_HEAD + 2 * side.index
            self.streams[2 + side.index].restart(game_key, self.blocks[place + 1], repetition)
            side.sit(self.entrants[side.index][self.blocks[place]].take())
        self.pulse[SEAT] = NO_SEAT
        self.bots.after_begin()
        return match

    def _play(self, match: Match, curves_at: int) -> None:
        length = self.length
        late = length - late_stretch(length)
        played, mark, previous = 0, 0, 0
        while played < length:
            stop = late if played < late else length
            if mark < len(self.marks):
                stop = min(stop, self.marks[mark])
            match.play(played, stop)
            played = stop
            match.game.settle(match.sides)
            if played == late:
                for side in match.sides:
                    side.statistics.begin_late_stretch(side)
            if mark < len(self.marks) and played == self.marks[mark]:
                at = curves_at + mark * self.curve_width
                self._note_curves(match, at, played, played - previous)
                if self.gauged[mark]:
                    self._note_gaps(match, at, played)
                mark, previous = mark + 1, played

    def _add(self, at: int, value: float) -> None:
        self.curves[at] += value
        self.curves[at + 1] += value * value

    def _note_curves(self, match: Match, at: int, played: int, window: int) -> None:
        self.curves[at] += 1.0
        step, share = 2 * len(match.sides), 1.0 / played
        for side in match.sides:
            place = at + CURVE_HEAD + 2 * side.index
            side.regret = side.statistics.regret(side)
            self._add(place, side.total * share)
            self._add(place + step, side.regret)
            if self.curve_width > CURVE_HEAD + 2 * step:
                self._add(place + 2 * step, (side.total - side.noted_total) / window)
                self._add(place + 3 * step, (side.total + side.deception) * share)
                self._add(place + 4 * step, (side.optimal - side.noted_optimal) / window)
                side.noted_total, side.noted_optimal = side.total, side.optimal

    def _note_gaps(self, match: Match, at: int, played: int) -> None:
        match.gauge(played, False)
        match.game.measure_swaps(match.sides)
        nash, external, swap = 0.0, 0.0, 0.0
        for side in match.sides:
            nash = _greater(nash, side.nash_gap)
            external = _greater(external, side.regret)
            swap = _greater(swap, side.swap_regret)
        self._add(at + 1, nash)
        self._add(at + 3, external / played)
        self._add(at + 5, swap / played)

    def _record(self, match: Match, row: int) -> None:
        length, records = self.length, self.records
        match.gauge(late_stretch(length), True)
        for side in match.sides:
            records[(row * len(match.sides) + side.index) * N_COLUMNS + LATE_NASH_GAP] = side.nash_gap
        match.gauge(length, False)
        match.game.measure_swaps(match.sides)
        drew = self.pulse[OTHER_DRAWS] > 0
        for stream in self.streams:
            drew = drew or stream.has_drawn()
        place = 0
        for side in match.sides:
            side.recent.select(length, late_stretch(length))
            place += row * len(side.shares)
        for side in match.sides:
            at = (row * len(match.sides) + side.index) * N_COLUMNS
            records[at + ROUNDS] = length
            records[at + PAYOFF] = side.total / length
            records[at + BELIEVED] = (side.total + side.deception) / length
            records[at + LIES] = side.lies
            records[at + REGRET] = side.statistics.regret(side)
            records[at + OPTIMAL] = side.optimal / length
            records[at + NASH_GAP] = side.nash_gap
            records[at + SWAP_REGRET] = side.swap_regret
            records[at + PATTERN] = match.pattern(side)
            records[at + DREW] = float(drew)
            for share in side.shares:
                self.plays[place] = share
                place += 1


def late_stretch(length: int) -> int:
    """How many rounds count as the last stretch: few enough that a no-regret learner's cycles do not average out."""
    return math.ceil(min(length / 10, 3 * math.sqrt(length)))


def _greater(one: float, other: float) -> float:
    """The greater, or NaN if `other` is."""
    return one if one >= other else other
