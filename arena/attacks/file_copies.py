"""Adversaries that run their own copy of a class in a file. They are made in a worker, and play only in workers."""

import contextlib
import functools
import pickle
from collections.abc import Callable

from arena.attacks.inspection import look_inside
from arena.attacks.problem import Candidate
from arena.attacks.scorer import Scorer
from arena.bots.file import BotFile
from arena.bots.pickled import PickledPlayer
from arena.bots.reach import Reach
from arena.bots.seeding import PrivateRandom
from arena.core.composition import walk
from arena.core.strategy import Strategy
from arena.engine.batch import Batch, BatchResult
from arena.engine.runner import Runner

MakeHolder = Callable[[Strategy], Strategy]


def try_copy_of_file(scorer: Scorer, make_holder: MakeHolder, description: str) -> list[Candidate]:
    """The adversary that `make_holder` makes of the victim, if that is a class in a file and bears being copied."""
    victim = scorer.problem.victim
    if not isinstance(victim, BotFile) or victim.is_function or not scorer.budget.left:
        return []
    task = functools.partial(_pickle_holder, scorer.problem.victim_seat.index, make_holder)
    with contextlib.suppress(Exception):  # a copy may not bear being shown moves that it did not choose
        if state := look_inside(scorer, "uniform", task):
            holder = PickledPlayer(f"tracker of {victim.label}", state, victim.path, victim.source)
            scorer(holder)
            return [Candidate(holder, description)]
    return []


def _pickle_holder(seat: int, make_holder: MakeHolder, runner: Runner, batch: Batch) -> tuple[bytes, BatchResult]:
    """No bytes if two copies would share a state, as they do through a module that the file imports."""
    source = runner.job.players[int(batch.blocks.players[0, seat])]
    runner.status.seat = seat
    copies = [source.instantiate(PrivateRandom.unkeyed()) for _ in range(2)]
    first, second = (Reach([type(member) for member in walk(its)]).slots.keys() for its in copies)
    return pickle.dumps(make_holder(copies[-1])) if first.isdisjoint(second) else b"", BatchResult()
