"""Plays the repetitions of a batch. This is ordinary Python, and also the source of the machine code."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from arena.core.numerics import Ints
from arena.engine.batch import Blocks, Job
from arena.engine.match import Match, Streams
from arena.engine.noise import waiting_time
from arena.engine.recorder import Recorder, in_place
from arena.engine.seat_state import StartedPlayer
from arena.engine.status import BEFORE_PLAY, NO_SEAT, LoopStatus

LONGEST_STRETCH = 2**20  # rounds, since checked machine code refuses a range that Ctrl-C could not end
Made = TypeVar("Made", covariant=True)


class Factory(Protocol[Made]):
    """Gives out a match or a player in its first state: started anew in Python, restored by copying in machine code."""

    def take(self) -> Made: ...


class Hooks(Protocol):
    """What is done around each repetition for the code that runs in Python."""

    def begin_repetition(self) -> None: ...

    def after_begin(self) -> None: ...

    def end_repetition(self) -> None: ...


PlayerFactories = Sequence[Factory[StartedPlayer]] | Mapping[int, Factory[StartedPlayer]]


class BlockLoop:
    """`players` holds, for each seat, the factories that the numbers in `seating` stand for."""

    _entry_points = ("run",)

    def __init__(
        self,
        job: Job,
        blocks: Blocks,
        seating: Ints,
        *,
        matches: Factory[Match],
        players: Sequence[PlayerFactories],
        hooks: Hooks,
        streams: Streams,
        status: LoopStatus,
        recorder: Recorder,
    ) -> None:
        self.rounds = job.rounds
        self.is_geometric = job.is_geometric
        self.game_key = job.game_key
        self.first = in_place(blocks.first.copy())
        self.last = in_place(blocks.last.copy())
        self.seating = in_place(seating.copy())
        self.seat_keys = in_place(blocks.seat_keys.copy())
        self.noise_keys = in_place(blocks.noise_keys.copy())
        self.is_closed = in_place(job.find_closed(blocks))
        self.matches = matches
        self.players = tuple(players)
        self.hooks = hooks
        self.streams = streams
        self.status = status
        self.recorder = recorder

    def run(self) -> None:
        """Play every block. A match in which chance has surely played no part would go the same way again."""
        status = self.status
        status.row = 0
        is_known = False
        for block in range(len(self.first)):
            is_known = is_known and self.noise_keys[block] == self.noise_keys[block - 1]  # so the match is the same
            for repetition in range(self.first[block], self.last[block]):
                if is_known:
                    self.recorder.repeat(block, status.row)
                    status.row += 1
                else:
                    match = self.begin(block, repetition)
                    self.advance(match, 0, self.recorder.length)
                    is_known = not self.finish(match) and self.is_closed[block]

    def begin(self, block: int, repetition: int) -> Match:
        """A match that is ready for its first round."""
        status = self.status
        streams = self.streams
        status.block = block
        status.repetition = repetition
        status.round = BEFORE_PLAY
        status.drew = 0
        self.hooks.begin_repetition()
        streams.game.restart(self.game_key, 0, repetition)
        streams.noise.restart(self.game_key, self.noise_keys[block], repetition)
        match = self.matches.take()
        length = 1 + waiting_time(1 / self.rounds, streams.game) if self.is_geometric else self.rounds
        self.recorder.begin(block, length)
        match.game.begin(match.ledgers)
        for seat in match.seats:
            status.seat = seat.index
            streams.seats[seat.index].restart(self.game_key, self.seat_keys[block, seat.index], repetition)
            seat.take_seat(self.players[seat.index][self.seating[block, seat.index]].take())
        status.seat = NO_SEAT
        self.hooks.after_begin()
        return match

    def advance(self, match: Match, played: int, until: int) -> None:
        """Play on from so many rounds to so many, and let the recorder take its notes."""
        while played < until:
            stop = self.recorder.next_stop(played)
            last = min(stop, until, played + LONGEST_STRETCH)
            match.play(played, last)
            played = last
            if played == stop:
                self.recorder.take_note(match, played)

    def finish(self, match: Match) -> bool:
        """Record a repetition whose rounds are all played, in the next row. Returns whether anything was drawn."""
        self.hooks.end_repetition()
        drew = self.status.drew > 0 or self.streams.have_drawn()
        self.recorder.finish(match, self.status.row, drew)
        self.status.row += 1
        return drew
