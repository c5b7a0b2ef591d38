"""A player as it ended a match, from which it can go on."""

import pickle
from collections.abc import Sequence

from arena.core.live_state import LiveState
from arena.core.seat import Seat
from arena.core.strategy import Strategy, Training
from arena.errors import InputError
from arena.specs.parametrized import as_spec


def keep_trained(untrained: Strategy, members: Sequence[Strategy], seat: Seat, name: str) -> Strategy:
    """A copy of the last of the `members`, which holds the others. It starts each repetition as it is now."""
    player = members[-1]
    original = untrained._training.untrained if untrained._training else untrained
    for member in members:
        vars(member)["_is_trained"] = True
    vars(player).update(
        _training=Training(original, seat, tuple(members)), _spec=as_spec("trained", {"player": original}), name=name
    )
    try:
        return LiveState.of(player).build(type(player))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"The state of {untrained.label} cannot be copied: {error}.") from None
