"""Whether a table with one number in each cell is surely zero-sum.

People write zero-sum games so, and symmetric games too: the row player's payoffs, which are also the column player's
with the seats swapped.
"""

import re

import numpy as np

import arena

from ..symmetry import align_actions, are_numbered

_ANYBODY = re.compile(
    r"(player|firm|prisoner|country|p)?[ _]?(\w|ii)?|rows?|col(umn)?s?|(row|column) player|me|you|us|we|them|they|"
    r"self|own|other|mine|theirs|player|opponent|rival|alice|bob",
    re.I,
)


def may_be_symmetric(game: arena.MatrixGame, corner: str) -> bool:
    """Whether a table that was read as zero-sum may have been meant as a different, symmetric game."""
    rows, columns = game.actions
    if len(rows) != len(columns) or len(rows) == 1:
        return False
    aligned = align_actions(game)
    if aligned is not None and not are_numbered(rows):
        return not _is_contest(aligned[0], corner)
    return _is_dilemma(game.payoffs[0])


def _is_contest(table: arena.Floats, corner: str) -> bool:
    """Whether the table has the form of a well-known kind of zero-sum game."""
    if np.ptp(table + table.T) <= 1e-12 * np.abs(table).max():
        return True  # as in rock-paper-scissors, both readings have the same best replies
    if _has_saddle_point(table):
        return False
    matched = table.diagonal()
    unmatched = table[~np.eye(len(table), dtype=bool)]
    if table.min() < 0 < table.max():
        is_pennies = matched.min() > 0 >= unmatched.max() or matched.max() < 0 < unmatched.min()
        if is_pennies or np.array_equal(table, table.T):  # the latter as in Morra
            return True
    are_chances = table.min() > 0 and table.max() < 1
    is_evasion = np.array_equal(table.argmin(axis=1), np.arange(len(table)))  # as in penalty kicks
    return bool(is_evasion and (are_chances or _names_two_roles(corner)))


def _has_saddle_point(table: arena.Floats) -> bool:
    return bool(table.min(axis=1).max() == table.max(axis=0).min())


def _names_two_roles(corner: str) -> bool:
    r"""Whether the corner is like "Kicker \ Keeper", and not like "Player 1 \ Player 2"."""
    roles = [role.strip() for role in re.split(r"[\\/]| vs\.? ", corner)]
    return len(set(roles)) == 2 and not any(map(_ANYBODY.fullmatch, roles))


def _is_dilemma(table: arena.Floats) -> bool:
    """Whether the symmetric reading is a social dilemma, and the zero-sum one would leave nothing to play for."""
    if not _has_saddle_point(table):
        return False
    matched = table.diagonal()
    if len(table) == 2:  # the prisoner's dilemma, chicken or the stag hunt
        order = np.argsort(-matched)
        (reward, sucker), (temptation, punishment) = table[np.ix_(order, order)]
        is_tempting = temptation > reward or punishment > sucker
        return bool(reward > max(punishment, sucker) and temptation > sucker and is_tempting)
    best = table[:, 0].argmax()
    is_dominant = (np.delete(table, best, axis=0) < table[best]).all()
    return bool(is_dominant and matched[best] < matched.max())
