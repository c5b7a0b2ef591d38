"""The worker process's own side: it runs the tasks that `Worker.call` sends."""

import contextlib
import mmap
import os
import pickle
import sys
import threading
import time
import traceback
from pathlib import Path

from arena.bots.faults import can_be_blamed
from arena.bots.opened_files import watch_files
from arena.engine.status import LoopStatus, new_status
from arena.parallel.tasks import WorkerState
from arena.parallel.watchdog import POLL

STDIN = 0
STDOUT = 1
STDERR = 2


def serve(status_file: str, quiet: str, watches_files: str, *paths: str) -> None:
    """Answer calls until the parent goes. Players get neither of the pipes."""
    requests = os.fdopen(os.dup(STDIN), "rb")
    replies = os.fdopen(os.dup(STDOUT), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, STDIN)
    if quiet == "1":
        os.dup2(nothing, STDERR)
    os.dup2(STDERR, STDOUT)
    with Path(status_file).open("r+b") as file:
        state = WorkerState(new_status(memoryview(mmap.mmap(file.fileno(), 0))))
    with contextlib.suppress(OSError):
        Path(status_file).unlink()
    sys.path += [path for path in paths if path not in sys.path]
    sys.argv[1:] = []
    threading.Thread(target=_watch, args=(state.status, os.getppid()), daemon=True).start()
    watching = watch_files(state.files) if watches_files == "1" else contextlib.nullcontext()
    with watching, contextlib.suppress(EOFError):
        while True:
            task, arguments = pickle.load(requests)
            reply = task(state, *arguments)
            with contextlib.suppress(ValueError, OSError, AttributeError):
                sys.stdout.flush()
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()


def _watch(status: LoopStatus, parent: int) -> None:
    """End with the parent, and tell it on which line a player is stuck."""
    main = threading.main_thread().ident
    position = None
    while os.getppid() == parent:
        time.sleep(POLL)
        if status.position() == position and main:
            places = traceback.walk_stack(sys._current_frames()[main])
            status.line = next((line for frame, line in places if can_be_blamed(frame.f_code.co_filename)), status.line)
        position = status.position()
    os._exit(1)
