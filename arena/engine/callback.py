"""The machine code's side of a player that stays in Python. It calls through Python's C API, at a bare loop's cost."""

import ctypes

import numpy as np

from arena.compiler import stubs
from arena.compiler.types import WORD
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.turn import Turn


class Link(ctypes.Structure):
    """What to call for one seat in the present repetition. A field is an `id`, unless it says otherwise."""

    _fields_ = (
        ("start", ctypes.c_int64),  # a function that starts the player, and fills in the other fields
        ("actor", ctypes.c_int64),  # the object whose method is called for a move, followed by the arguments
        ("mine", ctypes.c_int64),  # a function's history, or 0
        ("theirs", ctypes.c_int64),
        ("act", ctypes.c_int64),  # the name of that method
        ("n_arguments", ctypes.c_int64),  # a number, with the actor
        ("takes_numbers", ctypes.c_int64),  # 1 if a move that is a number is surely that action
        ("convert", ctypes.c_int64),  # a function that gives the action of any other move, or raises
        ("observer", ctypes.c_int64),  # the object that is shown the turn, or 0; followed by the argument
        ("turn", ctypes.c_int64),
        ("observe", ctypes.c_int64),  # the name of that method
        ("turn_fields", ctypes.c_int64),  # the address of the turn's fields
        ("renew_turn", ctypes.c_int64),  # a function that makes another turn, when the player has kept this one
        ("ask_chances", ctypes.c_int64),  # a function that writes the probabilities, and returns how many there are
        ("chances", ctypes.c_int64),  # the address at which it writes them
        ("ask_converged", ctypes.c_int64),  # a function that returns whether the player has converged
    )


class CallbackPlayer(Strategy, compiled=True):
    """Stands for whichever player its link leads to. The lists hold the `id` of each action's name and number."""

    def __init__(self, link: Link, names: list[int], their_names: list[int], numbers: list[int]) -> None:
        self.address = ctypes.addressof(link)
        self.names = names
        self.their_names = their_names
        self.numbers = numbers

    def start(self, seat: Seat) -> None:
        self.link = Link.from_address(self.address)
        self.act_arguments = self.address + Link.actor.offset
        self.observe_arguments = self.address + Link.observer.offset
        self.chances = np.zeros(seat.n_actions)

    def begin(self) -> None:
        call(self.link.start)

    def act(self) -> int:
        link = self.link
        move = _checked(stubs.PyObject_VectorcallMethod(link.act, self.act_arguments, link.n_arguments, 0))
        action = self._recognise(move)
        if action < 0:
            number = stubs.PyObject_CallOneArg(link.convert, move)
            stubs.Py_DecRef(move)
            action = stubs.PyLong_AsLongLong(_checked(number))
            move = number
        stubs.Py_DecRef(move)
        return action

    def _recognise(self, move: int) -> int:
        """The action of a move that is the very object in one of the lists, or -1."""
        for action in range(len(self.numbers)):
            if move == self.names[action] or (move == self.numbers[action] and self.link.takes_numbers):
                return action
        return -1

    def probabilities(self) -> Floats:
        count = _ask(self.link.ask_chances)
        for action in range(count):
            self.chances[action] = stubs.load_float(self.link.chances + WORD * action)
        return self.chances[:count]

    def has_converged(self) -> bool:
        return _ask(self.link.ask_converged) > 0

    def observe(self, turn: Turn) -> None:
        link = self.link
        if link.mine:
            _append(link.mine, self.names[turn.action])
            _append(link.theirs, self.their_names[turn.opponent_action])
        elif link.observer:
            self._show(turn)

    def _show(self, turn: Turn) -> None:
        """Write the fields of the link's `SharedTurn`, and call the observer."""
        link = self.link
        stubs.store_word(link.turn_fields, turn.round)
        stubs.store_word(link.turn_fields + WORD, turn.action)
        stubs.store_float(link.turn_fields + 2 * WORD, turn.payoff)
        stubs.store_word(link.turn_fields + 3 * WORD, turn._data.others)
        stubs.store_word(link.turn_fields + 4 * WORD, turn._data.row)
        references = stubs.load_word(link.turn)  # an object begins with the number of references to it
        stubs.Py_DecRef(_checked(stubs.PyObject_VectorcallMethod(link.observe, self.observe_arguments, 2, 0)))
        if stubs.load_word(link.turn) != references:
            call(link.renew_turn)


class CallbackHooks:
    """The loop's hooks in machine code: the `id` of three functions, or 0 where no player stays in Python."""

    def __init__(self, before: int = 0, between: int = 0, after: int = 0) -> None:
        self.before = before
        self.between = between
        self.after = after

    def begin_repetition(self) -> None:
        call(self.before)

    def after_begin(self) -> None:
        call(self.between)

    def end_repetition(self) -> None:
        call(self.after)


def _ask(function: int) -> int:
    answer = _checked(stubs.PyObject_CallNoArgs(function))
    number = stubs.PyLong_AsLongLong(answer)
    stubs.Py_DecRef(answer)
    return number


def call(function: int) -> None:
    """Call the function with that `id`, unless it is 0."""
    if function:
        stubs.Py_DecRef(_checked(stubs.PyObject_CallNoArgs(function)))


def _append(moves: int, name: int) -> None:
    if stubs.PyList_Append(moves, name) < 0:
        raise RuntimeError


def _checked(result: int) -> int:
    """A call that raised gives 0. Machine code then ends, and Python raises that same exception."""
    if result == 0:
        raise RuntimeError
    return result
