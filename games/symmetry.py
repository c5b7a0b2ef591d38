"""Makes a game symmetric, or finds that it is."""

from collections.abc import Sequence

import numpy as np

import arena
from arena import MatrixGame


def make_symmetric(game: MatrixGame, mirror: bool) -> MatrixGame:
    """The symmetric game in which all players have the first player's actions.

    With `mirror`, the row player's payoffs replace the column player's. Without, they must be symmetric already.
    """
    shape = game.payoffs.shape[1:]
    if len(set(shape)) > 1:
        size = "x".join(map(str, shape))
        raise arena.InputError(f"A symmetric game gives all players the same actions, but this table is {size}.")
    names = game.actions[0]
    payoffs = align_actions(game)
    if payoffs is None:
        _check_no_name_moves(game.actions)
        payoffs = game.payoffs
        if are_numbered(names):  # only the columns have labels
            names = game.actions[-1]
    if mirror:
        payoffs = np.stack([payoffs[0], payoffs[0].T])
    symmetric = MatrixGame.of(payoffs, actions=names)
    if not symmetric.symmetric:
        raise arena.InputError("The table gives every player's payoffs, and they are not symmetric.")
    return symmetric


def reveal_symmetry(game: MatrixGame) -> MatrixGame:
    """The game with everyone's actions in the first player's order, if that makes it symmetric; else as it is."""
    if len(set(game.actions)) == 1:
        return game
    payoffs = align_actions(game)
    if payoffs is None:
        return game
    aligned = MatrixGame.of(payoffs, actions=game.actions[0])
    return aligned if aligned.symmetric else game


def align_actions(game: MatrixGame) -> arena.Floats | None:
    """The payoffs with everyone's actions in the first player's order. None unless all have the same names."""
    payoffs = game.payoffs
    for seat, names in enumerate(game.actions):
        order = _find_places(game.actions[0], names)
        if order is None:
            return None
        payoffs = np.take(payoffs, order, axis=1 + seat)
    return payoffs


def are_numbered(names: Sequence[str]) -> bool:
    """Whether the actions are 0, 1, ..., as those without labels are."""
    return all(name == str(number) for number, name in enumerate(names))


def _find_places(wanted: Sequence[str], names: Sequence[str]) -> list[int] | None:
    """The place of each wanted name. Capitals count only where they tell two names apart."""
    if set(wanted) != set(names):
        wanted = [name.casefold() for name in wanted]
        names = [name.casefold() for name in names]
    place = {name: number for number, name in enumerate(names)}
    if len(place) < len(names) or sorted(wanted) != sorted(names):
        return None
    return [place[name] for name in wanted]


def _check_no_name_moves(actions: Sequence[Sequence[str]]) -> None:
    """Actions with different names are paired by their places, which a name in two places would contradict."""
    first = {name: place for place, name in enumerate(actions[0])}
    for names in actions[1:]:
        for place, name in enumerate(names):
            if first.get(name, place) != place:
                raise arena.InputError(
                    f"The players share the action {name!r}, in different places, but not all the others. For a "
                    "symmetric game give them the same names."
                )
