"""Refuses a table of payoffs that would be too large, before it is built."""

import math
from collections.abc import Sequence
from typing import Annotated

import arena

MAX_PLAYERS = 20
MAX_ACTIONS = arena.MatrixGame.MAX_ACTIONS
MAX_PAYOFFS = arena.MatrixGame.MAX_PAYOFFS

Players = Annotated[int, arena.Interval(2, MAX_PLAYERS)]


def check_size(shape: Sequence[int], game: str = "the game") -> None:
    """`shape` holds each player's number of actions."""
    if not 1 <= len(shape) <= MAX_PLAYERS:
        raise arena.InputError(f"{game} has {len(shape)} players, but needs from 1 to {MAX_PLAYERS}.")
    if min(shape) < 1:
        raise arena.InputError(f"{game} gives a player no action; each needs at least one.")
    if max(shape) > MAX_ACTIONS or len(shape) * math.prod(shape) > MAX_PAYOFFS:
        raise arena.InputError(
            f"{game} is too large: it has {' x '.join(f'{size:,.6g}' for size in shape)} actions, and the limits are "
            f"{MAX_ACTIONS:,} actions a player and {MAX_PAYOFFS:,} payoffs in all."
        )
