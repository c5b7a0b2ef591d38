"""The worker process's own side: the functions that `Worker.call` runs there."""

import collections
import contextlib
import dataclasses
import mmap
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

import psutil

from arena.bots.faults import Fault, PlayerError, fault_from, is_users
from arena.bots.file import BotFile
from arena.bots.opened_files import watch_files
from arena.core.seat import Seat
from arena.engine.metrics import LINE, NO_SEAT, ROUND, SEAT
from arena.engine.runner import Batch, BatchResult, Runner


class WorkerState:
    """What a worker keeps between calls."""

    def __init__(self, pulse: memoryview) -> None:
        self.pulse = pulse
        self.files: dict[str, str] = {}
        self.kit: Runner


def set_up(session: WorkerState, setup: bytes) -> str | None:
    """Take a pickled `Setup`. Returns why that failed, if it did."""
    try:
        session.kit = Runner(pickle.loads(setup), session.pulse)
    except Exception as error:
        return repr(error)
    return None


def play(session: WorkerState, batch: Batch, audit: bool, memory_share: float | None) -> BatchResult:
    """Play a batch. An `audit` follows the users' code line by line; a seat may then add `memory_share` bytes."""
    with _audited(session.pulse, memory_share) if audit else contextlib.nullcontext():
        outcome = session.kit.play(batch)
    session.pulse[SEAT] = NO_SEAT
    if outcome.fault and audit and session.pulse[LINE] and not _passes_through_users_code(outcome.error):
        outcome = dataclasses.replace(outcome, fault=dataclasses.replace(outcome.fault, line=session.pulse[LINE]))
    return dataclasses.replace(
        outcome, error=outcome.error and picklable_error(outcome.error), files=dict(session.files)
    )


def survey(session: WorkerState, file: BotFile, seats: Sequence[Seat]) -> list[BotFile] | BatchResult:
    """The entries in a file, or its fault."""
    session.pulse[ROUND], session.pulse[SEAT] = -1, 0
    try:
        with _audited(session.pulse, None):
            return file.survey(seats)
    except BaseException as error:
        fault: Fault = fault_from(error, file, -1)
        return BatchResult(fault=fault, error=picklable_error(error))
    finally:
        session.pulse[SEAT] = NO_SEAT


def _passes_through_users_code(error: BaseException | None) -> bool:
    return any(is_users(frame.filename) for frame in traceback.extract_tb(error.__traceback__ if error else None))


def picklable_error(error: BaseException) -> BaseException:
    """The error with its traceback as a note; or, where it cannot be sent or would end the program, a stand-in."""
    text = "".join(traceback.format_exception(error))
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = PlayerError(repr(error))
    if not isinstance(copy, Exception) or is_users(
        getattr(sys.modules.get(type(error).__module__), "__file__", "<frozen")
    ):
        copy = PlayerError(repr(error))
    copy.add_note(f"In a worker process:\n{text}")
    return copy


@contextlib.contextmanager
def _audited(pulse: memoryview, memory_share: float | None) -> Iterator[None]:
    process, growth = psutil.Process(), collections.Counter[int]()
    memory = process.memory_info().rss

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal memory
        if event == "call":
            return trace if is_users(frame.f_code.co_filename) else None
        if event == "line":
            pulse[LINE] = frame.f_lineno
        elif event == "return" and memory_share:
            before, memory = memory, process.memory_info().rss
            growth[pulse[SEAT]] += memory - before
            if growth[pulse[SEAT]] > memory_share:
                raise MemoryError("it keeps using more memory")
        return trace

    pulse[LINE] = 0
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(None)


def _watch(pulse: memoryview, parent: int) -> None:
    """End with the parent, and tell it on which line a player is stuck."""
    main, stuck_at = threading.main_thread().ident, None
    while os.getppid() == parent:
        time.sleep(0.05)
        place, stuck_at = stuck_at, (pulse[ROUND], pulse[SEAT])
        if place == stuck_at and main:
            lines = traceback.walk_stack(sys._current_frames()[main])
            pulse[LINE] = next((line for frame, line in lines if is_users(frame.f_code.co_filename)), pulse[LINE])
    os._exit(1)


def serve(pulse_file: str, quiet: str, watches_files: str, *paths: str) -> None:
    """Answer calls until the parent goes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    if quiet == "1":
        os.dup2(nothing, 2)
    os.dup2(2, 1)
    with Path(pulse_file).open("r+b") as file:
        session = WorkerState(memoryview(mmap.mmap(file.fileno(), 0)).cast("q"))
    with contextlib.suppress(OSError):
        Path(pulse_file).unlink()
    sys.path += [path for path in paths if path not in sys.path]
    sys.argv[1:] = []
    threading.Thread(target=_watch, args=(session.pulse, os.getppid()), daemon=True).start()
    watching = watch_files(session.files) if watches_files == "1" else contextlib.nullcontext()
    with watching, contextlib.suppress(EOFError):
        while True:
            function, arguments = pickle.load(requests)
            reply = function(session, *arguments)
            with contextlib.suppress(ValueError, OSError, AttributeError):
                sys.stdout.flush()
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
