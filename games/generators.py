"""Families of games in normal form, built from a few numbers."""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

import arena
from arena import MatrixGame

from .limits import MAX_ACTIONS, Players, check_size

Soldiers = Annotated[int, arena.Interval(0, MAX_ACTIONS)]
Actions = Annotated[int, arena.Interval(1, MAX_ACTIONS)]


@arena.register(examples=["blotto(soldiers=4, enemies=3, fields=2)", "blotto(values=[1, 2, 4])"])
def blotto(
    soldiers: Soldiers = 5,
    fields: Annotated[int, arena.Interval(1, 50)] | None = None,
    enemies: Soldiers | None = None,
    values: Sequence[arena.NonNegative] | None = None,
) -> MatrixGame:
    """Colonel Blotto: each side spreads its `soldiers` over the `fields` (3, or one for each of `values`).

    The larger force wins a field's value, 1 by default, from the other side; a tie pays nothing. The column player
    has `enemies` soldiers, by default as many. The action "2-0-3" puts two on the first field and three on the last.

    Borel, La théorie du jeu et les équations intégrales à noyau symétrique, 1921.
    """
    if values is None:
        values = [1.0] * (fields or 3)
    if not 1 <= len(values) <= 50 or fields not in (None, len(values)):
        raise arena.InputError(f"blotto: values has {len(values)} entries; give one for each field, from 1 to 50.")
    if enemies is None:
        enemies = soldiers
    armies = (soldiers, enemies)
    check_size([math.comb(army + len(values) - 1, army) for army in armies], "blotto")
    ours, theirs = (_deployments(army, len(values)) for army in armies)
    row = sum(value * np.sign(ours[:, [field]] - theirs[:, field]) for field, value in enumerate(values))
    return MatrixGame(row, actions=[["-".join(map(str, forces)) for forces in side] for side in (ours, theirs)])


def _deployments(soldiers: int, fields: int) -> arena.Ints:
    """Every way to spread the soldiers, as the gaps between `fields - 1` dividers in their ranks."""
    places = soldiers + fields - 1
    ends = np.array([(-1, *dividers, places) for dividers in itertools.combinations(range(places), fields - 1)])
    return np.array(np.diff(ends) - 1, np.int64)


@arena.register(examples=["public_goods(players=4, multiplier=2, levels=3)"])
def public_goods(
    players: Players = 3,
    multiplier: arena.NonNegative = 1.6,
    endowment: arena.Positive = 1,
    levels: Annotated[int, arena.Interval(2, 101)] = 2,
) -> MatrixGame:
    """Each of the `players` pays part of its `endowment` into a pot, which grows by `multiplier` and is shared equally.

    The actions are C (pay all) and D (pay nothing) or, with more `levels`, evenly spaced shares from 100% down to 0%.
    It is a dilemma when the multiplier lies between 1 and the number of players.
    """
    check_size([levels] * players, "public_goods")
    steps = levels - 1
    paid = steps - np.indices([levels] * players)  # in whole steps, so that the seats' sums agree to the last bit
    payoffs = endowment * (steps - paid + multiplier * paid.sum(axis=0) / players) / steps
    shares = [f"{100 * step / steps:.3g}%" for step in range(steps, -1, -1)]
    game = MatrixGame.of(payoffs, actions=["C", "D"] if levels == 2 else shares)
    game.cooperation = 0
    return game


@arena.register(examples=["random_game(actions=[2, 3, 4], seed=1)", "random_game(actions=10, zero_sum=True)"])
def random_game(
    actions: Actions | Sequence[Actions] = 3,
    players: Players | None = None,
    seed: arena.Count = 0,
    zero_sum: bool = False,
) -> MatrixGame:
    """Payoffs drawn independently and uniformly from [0, 1). The same `seed` always gives the same game.

    `actions` is a number for each of the `players` (2 by default), or a list with one for each. With `zero_sum`, each
    profile's mean payoff is taken off every player's.
    """
    shape = [actions] * (players or 2) if isinstance(actions, int) else actions
    if players not in (None, len(shape)):
        raise arena.InputError(f"random_game: actions has {len(shape)} entries for {players} players; give one each.")
    check_size(shape, "random_game")
    payoffs = np.random.default_rng(seed).random((len(shape), *shape))
    if zero_sum:
        payoffs -= payoffs.mean(axis=0)
        payoffs[-1] = -payoffs[:-1].sum(axis=0)  # the same, but for rounding
    return MatrixGame.of(payoffs)
