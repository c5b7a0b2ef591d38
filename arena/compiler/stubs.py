"""Steps that only machine code can take. `backend.intrinsics` writes the code for each."""

import ctypes

# Set to end a user's compiled loop that Ctrl-C cannot reach. Machine code knows it as `arena_interrupt`.
interrupt = ctypes.c_int64(0)


def copy_words(target: int, source: int, count: int) -> None:
    """Copy memory."""
    raise NotImplementedError


def release(owner: int, function: int) -> None:
    """Free, by Numba's C `function`, the array whose owner is stored at the address `owner`."""
    raise NotImplementedError


def call_back(function: int, first: int, second: int) -> int:
    """Call the C `function` of two whole numbers."""
    raise NotImplementedError
