"""A tournament as the boards that ratings read."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from arena.analysis.matches import limits_of, measure, particulars, weighted_measure
from arena.analysis.nearest_equilibrium import values
from arena.core.numerics import Floats, Ints
from arena.errors import InputError, unknown
from arena.ratings.board import ANY_ROLE, Board, find_groups
from arena.ratings.intervals import mean_of
from arena.ratings.profiles import Profiles
from arena.ratings.ranking import Ranking
from arena.ratings.tournament_board import Appearances, Average, Pairings, TournamentBoard
from arena.ratings.unseen import Allowance, allow_for_unseen
from arena.scheduling.tally import GameResult


@dataclass(frozen=True, eq=False)
class Boards:
    """One game's boards: one for each role, unless the seats are interchangeable; and those split into groups."""

    by_role: list[TournamentBoard]
    by_group: list[TournamentBoard]


def make_boards(result: GameResult) -> Boards:
    """The boards of one game."""
    seating = result.schedule.seating
    by_role = _boards_of(result, np.arange(len(seating)), group=1)
    if all(board.same_opponents for board in by_role):
        return Boards(by_role, by_role)
    group_of_player = find_groups(seating[:, 0], seating[:, 1], len(result.schedule.labels))
    group_of_match = group_of_player[seating[:, 0]]
    by_group = []
    for number, group in enumerate(np.unique(group_of_match), 1):
        by_group += _boards_of(result, np.flatnonzero(group_of_match == group), number)
    return Boards(by_role, by_group)


def _boards_of(result: GameResult, matches: Ints, group: int) -> list[TournamentBoard]:
    schedule = result.schedule
    seating = schedule.seating[matches]
    evidence = _gather_evidence(result, matches)
    if schedule.pooled or len(schedule.seats) == 1:
        return [_pooled_board(result, seating, evidence, group)]
    profiles = _profiles_of(seating, evidence)
    return [_role_board(result, seating, evidence, group, seat.index, profiles) for seat in schedule.seats]


def _gather_evidence(result: GameResult, matches: Ints) -> Appearances:
    seats = len(result.schedule.seats)
    appearances = len(matches) * seats
    chosen = matches if len(matches) < len(result.schedule.seating) else slice(None)  # a slice copies nothing
    return Appearances(
        measure=lambda quantity: measure(result, quantity)[chosen].reshape(appearances, -1),
        weighted=lambda quantity: weighted_measure(result, quantity)[chosen].reshape(appearances, -1),
        limits=lambda quantity: limits_of(result, quantity, len(matches)),
        chance=result.chance[matches].repeat(seats),
    )


def _pooled_board(result: GameResult, seating: Ints, evidence: Appearances, group: int) -> TournamentBoard:
    """The board of a game whose seats are interchangeable, or that has only one."""
    schedule = result.schedule
    players, seated = np.unique(seating, return_inverse=True)
    seated = seated.reshape(seating.shape)
    labels = tuple(schedule.labels[player] for player in players)
    seats = seating.shape[1]
    by_player = _average_over_co_players(seated)
    if seats == 1:
        pairings = functools.partial(Pairings.side_by_side, np.argsort(seated.ravel()))
    else:
        pairings = functools.partial(_pair_co_players, seated)
    return TournamentBoard(
        game=schedule.game.label,
        role=schedule.seats[0].role if seats == 1 else ANY_ROLE,
        players=labels,
        opponents=labels,
        square=True,
        repetitions=schedule.settings.repetitions,
        payoff_range=schedule.seats[0].payoff_range,
        same_opponents=seats != 2 or _has_every_pair(seated, len(labels)),
        group=group,
        evidence=evidence,
        by_player=by_player,
        pairings=pairings,
    )


def _has_every_pair(seated: Ints, n_players: int) -> bool:
    """Whether each player meets each other, in matches for two."""
    n_pairs = int(np.count_nonzero(seated[:, 0] != seated[:, 1]))
    return n_pairs == math.comb(n_players, 2)


def _count_copies(seated: Ints) -> Ints:
    """By match and seat: how many seats of the match its player fills."""
    return np.asarray(sum(seated == players[:, None] for players in seated.T), np.int64)


def _count_orders(copies: Ints) -> Floats:
    """By match: in how many orders its players could be drawn. A match is stored in only one of them."""
    n_seats = copies.shape[1]
    log_repeats = (gammaln(copies + 1) / copies).sum(axis=1)  # each of a player's seats holds a part of its factorial
    return np.asarray(np.exp(gammaln(n_seats + 1) - log_repeats).round())


def _with_fewest_copies(copies: Ints, targets: Ints) -> Ints:
    """The places whose number of copies is the least among those with the same target."""
    least = np.full(targets.max() + 1, copies.max())
    np.minimum.at(least, targets, copies)
    return np.flatnonzero(copies == least[targets])


def _average_over_co_players(seated: Ints) -> Average:
    """Co-players are drawn independently from the rest of the field, so a player's own copies are a last resort."""
    copies = _count_copies(seated)
    counted = _with_fewest_copies(copies.ravel(), seated.ravel())
    match = counted // seated.shape[1]
    return Average(counted, seated.ravel()[counted], _count_orders(copies)[match])


def _pair_co_players(seated: Ints) -> Pairings:
    """In a cell, one co-player is the column's, and any others are drawn from the rest of the field."""
    seats = seated.shape[1]
    pairs = np.array(list(itertools.permutations(range(seats), 2)))
    first_appearance = np.arange(0, seated.size, seats)  # of each match
    own, rival = (first_appearance[:, None, None] + pairs).reshape(-1, 2).T
    cell = seated.ravel()[own] * (seated.max() + 1) + seated.ravel()[rival]
    copies = _count_copies(seated)
    counted = _with_fewest_copies(copies.ravel()[own], cell)
    match = own[counted] // seats
    return Pairings(own[counted], rival[counted], cell[counted], _count_orders(copies)[match])


def _role_board(
    result: GameResult, seating: Ints, evidence: Appearances, group: int, seat: int, profiles: Profiles
) -> TournamentBoard:
    schedule = result.schedule
    players, seated = np.unique(seating[:, seat], return_inverse=True)
    opponents, column = _distinct_rows(np.delete(seating, seat, axis=1))
    appearances = np.arange(seating.size).reshape(seating.shape)
    own = appearances[:, seat]

    def meet() -> Pairings:
        rivals = np.delete(appearances, seat, axis=1)
        cell = seated * len(opponents) + column
        others = len(schedule.seats) - 1
        return Pairings(own.repeat(others), rivals.ravel(), cell.repeat(others), np.ones(rivals.size))

    return TournamentBoard(
        game=schedule.game.label,
        role=schedule.seats[seat].role,
        players=tuple(schedule.labels[player] for player in players),
        opponents=tuple(" & ".join(schedule.labels[player] for player in others) for others in opponents.tolist()),
        square=False,
        repetitions=schedule.settings.repetitions,
        payoff_range=schedule.seats[seat].payoff_range,
        same_opponents=len(seating) == len(players) * len(opponents),
        group=group,
        evidence=evidence,
        by_player=Average(own, seated, np.ones(len(own))),
        pairings=meet,
        handicap=functools.partial(_handicap, result, seat),
        profiles=profiles,
        seat=seat,
    )


def _profiles_of(seating: Ints, evidence: Appearances) -> Profiles:
    """Matches are stored in the order of their players, the first seat's first, and so are profiles."""

    def allow() -> Allowance:
        return allow_for_unseen(evidence.measure("payoff"), evidence.chance, evidence.limits("payoff"))

    shape = tuple(len(np.unique(players)) for players in seating.T)
    return Profiles(shape, len(seating), functools.partial(evidence.weighted, "payoff"), allow)


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows, and the place of each row among them."""
    axis = 0 if rows.size > len(rows) else None  # one column is faster flat
    distinct, place = np.unique(rows, axis=axis, return_inverse=True)
    return distinct.reshape(len(distinct), -1), place.ravel()


def _handicap(result: GameResult, seat: int) -> float:
    """In a constant-sum game, to win is to earn more than the value."""
    game = result.schedule.game
    if game.symmetric:
        return 0.0
    value = values(game, result.schedule.settings.noise)
    return float(value[seat] - value[seat - 1])


def leaderboard(result: GameResult, ranking: Ranking) -> pd.DataFrame:
    """A ranking's table, with the players' means of what is particular to the game."""
    board = ranking.board
    assert isinstance(board, TournamentBoard)
    table = ranking.table.copy()
    for quantity in particulars(result):
        means = pd.Series(board.scores(quantity).mean(axis=1), index=board.players)
        table[quantity] = means[table.player].to_numpy()
    return table


def head_to_head(board: Board, quantity: str) -> pd.DataFrame:
    """The mean of a quantity, with a row for each player and a column for each opponent."""
    players = pd.Index(board.players, name="player")
    opponents = pd.Index(board.opponents, name="opponent")
    return pd.DataFrame(board.table(quantity), players, opponents)


def compare(boards: Sequence[TournamentBoard], player: str, other: str, quantity: str) -> pd.DataFrame:
    """See `Results.compare`."""
    labels = [label for board in boards for label in board.players]
    for label in (player, other):
        if label not in labels:
            raise unknown("player", str(label), labels)
    rows = [
        (board.game, board.role, player, other, *_find_difference(board, player, other, quantity), board.same_opponents)
        for board in boards
        if player in board.players and other in board.players
    ]
    if not rows:
        raise InputError(f"{player} and {other} are on no leaderboard together; compare players of one role and group.")
    columns = ["game", "role", "player", "other", "difference", "low", "high", "same_opponents"]
    return pd.DataFrame(rows, columns=columns)


def _find_difference(board: TournamentBoard, player: str, other: str, quantity: str) -> list[float]:
    first = board.players.index(player)
    second = board.players.index(other)
    samples = board.scores(quantity)
    differences = samples[[first]] - samples[[second]]
    if np.isnan(differences).any():
        raise InputError(f"{board.game} does not measure {quantity}; compare by another.")
    if first == second or board.is_exact:
        return [float(differences.mean())] * 3
    down, up = board.unseen_in_scores(quantity)
    unseen = Allowance(down[[first]], up[[first]]).less(Allowance(down[[second]], up[[second]]))
    interval = mean_of(differences)
    agreement = board.agreement(quantity)[[first, second]].max(keepdims=True)
    return [float(end[0]) for end in unseen.restrain(interval, agreement).widen(interval)]
