"""Steps that only machine code can take. `backend.intrinsics` writes the code for each."""

import ctypes
from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function")

# Lets Ctrl-C reach a user's compiled loop that never ends. Machine code knows it as `arena_interrupt`.
interrupt = ctypes.c_int64(0)
STOP = 1  # on any thread
CHECK_SIGNALS = 2  # on a thread that holds Python's lock, and so keeps all others from running


def out_of_line(function: Function) -> Function:
    """Marks a long function with several callers, which machine code is to call and not to copy into each."""
    vars(function)["is_out_of_line"] = True
    return function


def copy_words(target: int, source: int, count: int) -> None:
    """Copy memory."""
    raise NotImplementedError


def release(owner: int, function: int) -> None:
    """Free, by Numba's C `function`, the array whose owner is stored at the address `owner`."""
    raise NotImplementedError


def load_word(address: int) -> int:
    """Read a whole number."""
    raise NotImplementedError


def load_float(address: int) -> float:
    """Read a float."""
    raise NotImplementedError


def store_word(address: int, value: int) -> None:
    """Write a whole number."""
    raise NotImplementedError


def store_float(address: int, value: float) -> None:
    """Write a float."""
    raise NotImplementedError


# Python's C API, with each object given by its `id`.


def PyObject_VectorcallMethod(name: int, arguments: int, count: int, keywords: int) -> int:
    raise NotImplementedError


def PyObject_CallNoArgs(function: int) -> int:
    raise NotImplementedError


def PyObject_CallOneArg(function: int, argument: int) -> int:
    raise NotImplementedError


def PyList_Append(items: int, item: int) -> int:
    raise NotImplementedError


def PyLong_AsLongLong(number: int) -> int:
    raise NotImplementedError


def Py_DecRef(value: int) -> None:
    raise NotImplementedError


def PyGILState_Check() -> int:
    raise NotImplementedError


def PyErr_CheckSignals() -> int:
    raise NotImplementedError


C_API: dict[Callable[..., int | None], int] = {  # with the bits of each result
    PyObject_VectorcallMethod: 64,
    PyObject_CallNoArgs: 64,
    PyObject_CallOneArg: 64,
    PyList_Append: 32,
    PyLong_AsLongLong: 64,
    Py_DecRef: 0,
    PyGILState_Check: 32,
    PyErr_CheckSignals: 32,
}
