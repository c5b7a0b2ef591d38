"""Builds the parts of a loop, which both engines share."""

from collections.abc import Sequence

import numpy as np

from arena.core.numerics import Ints, read_only
from arena.core.strategy import Strategy
from arena.engine.arrays import ResultArrays
from arena.engine.attributes import AttributeReader
from arena.engine.batch import Blocks, Job
from arena.engine.loop import BlockLoop, Factory, Hooks, PlayerFactories
from arena.engine.match import Match, Streams
from arena.engine.probe import Probe, Reader
from arena.engine.recorder import Recorder
from arena.engine.seat_state import StartedPlayer
from arena.engine.status import LoopStatus
from arena.engine.transcript import Transcript


class LoopParts:
    """One thread's streams, contexts and status. Matches and players refer to them, but do not own them."""

    def __init__(self, job: Job, status: LoopStatus) -> None:
        self.job = job
        self.status = status
        self.streams = Streams(len(job.seats))
        self.contexts = [np.zeros(1, np.int64) for _ in job.seats]
        self.last_started: dict[int, StartedPlayer] = {}  # by seat

    def start_match(self) -> Match:
        """A match whose seats are still empty."""
        return Match(self.job.game, self.job.seats, self.streams, self.contexts, self.status, self.job.stops_early)

    def start_player(self, template: Strategy, seat: int) -> StartedPlayer:
        """A started copy of a strategy."""
        context = self.contexts[seat].view()
        read_only(context)
        self.last_started[seat] = StartedPlayer(template, self.job.seats[seat], self.streams.seats[seat], context)
        return self.last_started[seat]

    def build_loop(
        self,
        blocks: Blocks,
        seating: Ints,
        arrays: ResultArrays,
        matches: Factory[Match],
        players: Sequence[PlayerFactories],
        hooks: Hooks,
        reader: Reader | None,
    ) -> BlockLoop:
        """A loop that plays these blocks into these arrays. `seating` holds places among the `players`."""
        job = self.job
        probe = None
        if reader:
            probe = Probe(job.recording, job.recorded_sizes(blocks), arrays.recorded, reader, self.status)
        return BlockLoop(
            job,
            blocks,
            seating,
            matches=matches,
            players=players,
            hooks=hooks,
            streams=self.streams,
            status=self.status,
            recorder=Recorder(job.points, arrays),
            probe=probe,
            transcript=Transcript(arrays.moves, job.kept_rounds.start, job.seats) if job.kept_rounds else None,
        )

    def make_reader(self, blocks: Blocks, arrays: ResultArrays) -> AttributeReader | None:
        """What reads the recorded attributes of objects in Python, if anything is recorded."""
        if not self.job.recording.names:
            return None
        return AttributeReader(self.job.recording, self.job.recorded_sizes(blocks), arrays.recorded, self.status)
