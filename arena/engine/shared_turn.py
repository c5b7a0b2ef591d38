"""A turn that Python reads and machine code writes."""

import ctypes

from arena.core.turn import KeptTurn, RoundData, Turn


class SharedTurn(KeptTurn, ctypes.Structure):
    """What changes from round to round lies in its fields. The rest is that of a turn which is never played."""

    _fields_ = (
        ("round", ctypes.c_int64),
        ("action", ctypes.c_int64),
        ("payoff", ctypes.c_double),
        ("_others", ctypes.c_int64),
        ("_row", ctypes.c_int64),
    )

    @property
    def _data(self) -> RoundData:  # type: ignore[override]
        data: RoundData = vars(self)["_data"]
        data.others = self._others
        data.row = self._row
        return data

    def __copy__(self) -> KeptTurn:
        twin = super().__copy__()
        twin.round = self.round
        twin.action = self.action
        twin.payoff = self.payoff
        return twin


class SeeingTurn(SharedTurn):
    """That of a seat which sees its opponent, whose move is then read with no call."""

    opponent_action = SharedTurn._others


def share_turn(template: Turn) -> SharedTurn:
    """A new shared turn for the template's seat."""
    turn = ctypes.Structure.__new__(SeeingTurn if template._sees_opponent else SharedTurn)
    vars(turn).update(vars(template))
    return turn
