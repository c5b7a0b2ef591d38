"""One leaderboard across several games."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from arena.errors import InputError
from arena.ratings.board import ANY_ROLE
from arena.ratings.ranking import join_tables, name_rows, rank_players
from arena.ratings.resampling import Estimate, estimate_means
from arena.ratings.tournament_board import TournamentBoard
from arena.ratings.unseen import Allowance


def rank_overall(boards: Sequence[TournamentBoard]) -> pd.DataFrame:
    """See `Results.overall`."""
    tables = []
    for role, role_boards in _split_by_role(boards).items():
        for group, (players, shared) in enumerate(_split_by_group(role_boards), 1):
            table = rank_players(players, _estimate(players, shared), shared[0].repetitions, 1e-11)
            tables.append(name_rows(table, "overall", role, group))
    return join_tables(tables)


def _split_by_role(boards: Sequence[TournamentBoard]) -> dict[str, list[TournamentBoard]]:
    """Roles stay apart if all games have them and different players fill them."""
    fields: dict[tuple[str, str], set[str]] = {}
    by_role: dict[str, list[TournamentBoard]] = {}
    for board in boards:
        fields.setdefault((board.game, board.role), set()).update(board.players)
        by_role.setdefault(board.role, []).append(board)
    games = {board.game for board in boards}
    same_players = len({frozenset(players) for players in fields.values()}) == 1
    roles_differ = len(fields) < len(games) * len(by_role)
    if same_players or roles_differ:
        return {ANY_ROLE: list(boards)}
    return by_role


def _split_by_group(boards: Sequence[TournamentBoard]) -> Iterator[tuple[tuple[str, ...], tuple[TournamentBoard, ...]]]:
    """Each set of players that share a board in every game and role, with those boards."""
    places = len({(board.game, board.role) for board in boards})
    groups: dict[tuple[TournamentBoard, ...], list[str]] = {}
    fields = {board: set(board.players) for board in boards}
    for player in sorted(set().union(*fields.values())):
        shared = tuple(board for board in boards if player in fields[board])
        if len(shared) == places:
            groups.setdefault(shared, []).append(player)
    if not groups:
        raise InputError("No player played in every game and role, so there is no overall leaderboard.")
    for shared, players in groups.items():
        yield tuple(players), shared


def _estimate(players: tuple[str, ...], boards: Sequence[TournamentBoard]) -> Estimate:
    """The mean payoff, with each range scaled to [0, 1]. Games count equally, and so do the roles of a game."""
    games = [board.game for board in boards]
    parts = []
    unseen = np.zeros((2, len(players)))
    agreement = np.ones(len(players))
    for board in boards:
        weight = 1 / (len(set(games)) * games.count(board.game))
        rows = np.isin(board.players, players)
        scores = board.scores("payoff")[rows]
        low, high = board.payoff_range
        span = high - low
        if span > 0:
            parts.append(weight * (scores - low) / span)
            allowance = np.array(board.unseen_in_scores("payoff"))[:, rows]
            unseen = np.maximum(unseen, weight * allowance / span)
            agreement = np.minimum(agreement, board.agreement("payoff")[rows])
        else:
            parts.append(np.full(scores.shape, weight / 2))
    return estimate_means(np.sum(parts, axis=0)).allow_for(Allowance(*unseen), agreement)
