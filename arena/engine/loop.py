"""Plays the repetitions of a batch. This is ordinary Python, and also the source of the machine code."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from arena.compiler.types import in_place
from arena.core.numerics import Ints
from arena.engine.batch import Blocks, Job
from arena.engine.match import GOES_ON, Match, Streams
from arena.engine.noise import draw_length
from arena.engine.probe import Probe
from arena.engine.recorder import Recorder
from arena.engine.seat_state import StartedPlayer
from arena.engine.status import BEFORE_PLAY, NO_SEAT, LoopStatus
from arena.engine.transcript import Transcript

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
        probe: Probe | None,
        transcript: Transcript | None,
    ) -> None:
        self.rounds = job.rounds
        self.is_geometric = job.is_geometric
        self.most_rounds = job.most_rounds
        self.longest_stretch = 1 if job.stops_early or transcript else LONGEST_STRETCH
        self.game_key = job.game_key
        self.first = in_place(blocks.first.copy())
        self.last = in_place(blocks.last.copy())
        self.seating = in_place(seating.copy())
        self.seat_keys = in_place(blocks.seat_keys.copy())
        self.noise_keys = in_place(blocks.noise_keys.copy())
        self.is_closed = in_place(job.find_closed(blocks))
        self.gives_policy = in_place(job.by_seat(blocks, lambda player: player.gives_policy))
        self.can_converge = in_place(job.by_seat(blocks, lambda player: player.can_converge))
        self.matches = matches
        self.players = tuple(players)
        self.hooks = hooks
        self.streams = streams
        self.status = status
        self.recorder = recorder
        self.probe = probe
        self.transcript = transcript

    def run(self) -> None:
        """Play every block. A match in which chance has surely played no part would go the same way again."""
        status = self.status
        status.row = 0
        is_known = False
        for block in range(len(self.first)):
            is_known = is_known and self.noise_keys[block] == self.noise_keys[block - 1]  # so the match is the same
            for repetition in range(self.first[block], self.last[block]):
                if is_known:
                    self._repeat(block)
                else:
                    match = self.begin(block, repetition)
                    self.advance(match, 0, self.recorder.length)
                    is_known = not self.finish(match) and self.is_closed[block]

    def _repeat(self, block: int) -> None:
        self.recorder.repeat(block, self.status.row)
        if self.probe is not None:
            self.probe.repeat()
        if self.transcript is not None:
            self.transcript.repeat(self.status.row)
        self.status.row += 1

    def begin(self, block: int, repetition: int) -> Match:
        """A match that is ready for its first round."""
        status = self.status
        streams = self.streams
        status.block = block
        status.repetition = repetition
        status.round = BEFORE_PLAY
        status.point = 0
        status.drew = 0
        self.hooks.begin_repetition()
        streams.game.restart(self.game_key, 0, repetition)
        streams.noise.restart(self.game_key, self.noise_keys[block], repetition)
        match = self.matches.take()
        length = draw_length(self.rounds, streams.game) if self.is_geometric else self.rounds
        self.recorder.begin(block, min(length, self.most_rounds))
        match.game.begin(match.ledgers)
        for seat in match.seats:
            status.seat = seat.index
            streams.seats[seat.index].restart(self.game_key, self.seat_keys[block, seat.index], repetition)
            seat.take_seat(self.players[seat.index][self.seating[block, seat.index]].take())
            seat.gives_policy = self.gives_policy[block, seat.index]
            seat.can_converge = self.can_converge[block, seat.index]
        status.seat = NO_SEAT
        self.hooks.after_begin()
        if self.probe is not None:
            self.probe.take_note(match, 0)
        return match

    def advance(self, match: Match, played: int, until: int) -> None:
        """Play on from so many rounds to so many, and let the recorder take its notes."""
        recorder = self.recorder
        while played < min(until, recorder.length):
            stop = recorder.next_stop(played)
            last = min(stop, until, played + self.longest_stretch)
            if self.probe is not None:
                last = min(last, self.probe.next_stop)
            match.play(played, last)
            played = last
            self._look_inside(match, played)
            if played == stop or played == recorder.length:
                recorder.take_note(match, played)

    def _look_inside(self, match: Match, played: int) -> None:
        """Do whatever was asked for beyond the usual notes."""
        if self.transcript is not None:
            self.transcript.take_note(match, self.status.row, played - 1)
        if self.probe is not None:
            self.probe.take_note(match, played)
        late_start = match.find_end(played, played == self.recorder.length)
        if late_start != GOES_ON:
            self.recorder.end_after(played, late_start)
            if self.probe is not None:
                self.probe.take_last_note(match, played)

    def finish(self, match: Match) -> bool:
        """Record a repetition whose rounds are all played, in the next row. Returns whether anything was drawn."""
        match.measure_policy_gaps()
        self.hooks.end_repetition()
        drew = self.status.drew > 0 or self.streams.have_drawn()
        self.recorder.finish(match, self.status.row, drew)
        self.status.row += 1
        return drew
