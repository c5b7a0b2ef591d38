"""A tournament as the boards that ratings read."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from arena.analysis.matches import limits_of, measure, particulars, weighted_measure
from arena.analysis.nearest_equilibrium import values
from arena.core.numerics import Floats, Ints
from arena.ratings.board import ANY_ROLE, Board, find_groups
from arena.ratings.played import Average, Evidence, Meetings, PlayedBoard
from arena.ratings.profiles import Profiles
from arena.ratings.ranking import Ranking
from arena.ratings.unseen import Allowance, allow_for_unseen
from arena.scheduling.tally import GameResult


@dataclass(frozen=True, eq=False)
class Boards:
    """One game's boards: one for each role, unless the seats are interchangeable; and those split into groups."""

    by_role: list[PlayedBoard]
    by_group: list[PlayedBoard]


def make_boards(played: GameResult) -> Boards:
    """The boards of one game."""
    seating = played.schedule.seating
    by_role = _boards_of(played, np.arange(len(seating)), group=1)
    if all(board.same_opponents for board in by_role):
        return Boards(by_role, by_role)
    groups = find_groups(seating[:, 0], seating[:, 1], len(played.schedule.labels))[seating[:, 0]]
    by_group = []
    for number, group in enumerate(np.unique(groups), 1):
        by_group += _boards_of(played, np.flatnonzero(groups == group), number)
    return Boards(by_role, by_group)


def _boards_of(played: GameResult, matches: Ints, group: int) -> list[PlayedBoard]:
    schedule = played.schedule
    seating = schedule.seating[matches]
    evidence = _gather_evidence(played, matches)
    if schedule.pooled or len(schedule.seats) == 1:
        return [_pooled_board(played, seating, evidence, group)]
    profiles = _profiles_of(seating, evidence)
    return [_role_board(played, seating, evidence, group, seat.index, profiles) for seat in schedule.seats]


def _gather_evidence(played: GameResult, matches: Ints) -> Evidence:
    seats = len(played.schedule.seats)
    sittings = len(matches) * seats
    chosen = matches if len(matches) < len(played.schedule.seating) else slice(None)  # a slice copies nothing
    return Evidence(
        measure=lambda quantity: measure(played, quantity)[chosen].reshape(sittings, -1),
        weighted=lambda quantity: weighted_measure(played, quantity)[chosen].reshape(sittings, -1),
        limits=lambda quantity: limits_of(played, quantity, len(matches)),
        chance=played.chance[matches].repeat(seats),
    )


def _pooled_board(played: GameResult, seating: Ints, evidence: Evidence, group: int) -> PlayedBoard:
    """The board of a game whose seats are interchangeable, or that has only one."""
    schedule = played.schedule
    players, seated = np.unique(seating, return_inverse=True)
    seated = seated.reshape(seating.shape)
    labels = tuple(schedule.labels[player] for player in players)
    seats = seating.shape[1]
    by_player = _average_over_co_players(seated)
    if seats == 1:
        meetings = functools.partial(Meetings.side_by_side, np.argsort(seated.ravel()))
    else:
        meetings = functools.partial(_meet_across_the_table, seated)
    return PlayedBoard(
        game=schedule.game.label,
        role=schedule.seats[0].role if seats == 1 else ANY_ROLE,
        players=labels,
        opponents=labels,
        square=True,
        repetitions=schedule.settings.repetitions,
        payoff_range=schedule.seats[0].payoff_range,
        same_opponents=seats != 2 or int(np.count_nonzero(np.ptp(seated, axis=1))) == math.comb(len(labels), 2),
        group=group,
        evidence=evidence,
        by_player=by_player,
        meetings=meetings,
    )


def _count_copies(seated: Ints) -> Ints:
    """By match and seat: how many seats of the match its player fills."""
    return np.asarray(sum(seated == players[:, None] for players in seated.T), np.int64)


def _count_orders(copies: Ints) -> Floats:
    """By match: in how many orders its players could be drawn. A match is stored in only one of them."""
    return np.asarray(np.exp(gammaln(copies.shape[1] + 1) - (gammaln(copies + 1) / copies).sum(axis=1)).round())


def _fewest(copies: Ints, targets: Ints) -> Ints:
    """The places whose number of copies is the least among those with the same target."""
    least = np.full(targets.max() + 1, copies.max())
    np.minimum.at(least, targets, copies)
    return np.flatnonzero(copies == least[targets])


def _average_over_co_players(seated: Ints) -> Average:
    """Co-players are drawn independently from the rest of the field, so a player's own copies are a last resort."""
    copies = _count_copies(seated)
    counted = _fewest(copies.ravel(), seated.ravel())
    return Average(counted, seated.ravel()[counted], _count_orders(copies)[counted // seated.shape[1]])


def _meet_across_the_table(seated: Ints) -> Meetings:
    """In a cell, one co-player is the column's, and any others are drawn from the rest of the field."""
    seats = seated.shape[1]
    pairs = np.array(list(itertools.permutations(range(seats), 2)))
    own, rival = (np.arange(0, seated.size, seats)[:, None, None] + pairs).reshape(-1, 2).T
    cell = seated.ravel()[own] * (seated.max() + 1) + seated.ravel()[rival]
    copies = _count_copies(seated)
    counted = _fewest(copies.ravel()[own], cell)
    return Meetings(own[counted], rival[counted], cell[counted], _count_orders(copies)[own[counted] // seats])


def _role_board(
    played: GameResult, seating: Ints, evidence: Evidence, group: int, seat: int, profiles: Profiles
) -> PlayedBoard:
    schedule = played.schedule
    players, seated = np.unique(seating[:, seat], return_inverse=True)
    opponents, column = _distinct(np.delete(seating, seat, axis=1))
    sittings = np.arange(seating.size).reshape(seating.shape)
    own = sittings[:, seat]

    def meet() -> Meetings:
        rivals = np.delete(sittings, seat, axis=1)
        cell = seated * len(opponents) + column
        others = len(schedule.seats) - 1
        return Meetings(own.repeat(others), rivals.ravel(), cell.repeat(others), np.ones(rivals.size))

    return PlayedBoard(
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
        meetings=meet,
        handicap=functools.partial(_handicap, played, seat),
        profiles=profiles,
        seat=seat,
    )


def _profiles_of(seating: Ints, evidence: Evidence) -> Profiles:
    """Matches are stored in the order of their players, the first seat's first, and so are profiles."""

    def allow() -> Allowance:
        return allow_for_unseen(evidence.measure("payoff"), evidence.chance, evidence.limits("payoff"))

    shape = tuple(len(np.unique(players)) for players in seating.T)
    return Profiles(shape, len(seating), functools.partial(evidence.weighted, "payoff"), allow)


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    distinct, place = np.unique(rows, axis=0 if rows.size > len(rows) else None, return_inverse=True)  # flat is faster
    return distinct.reshape(len(distinct), -1), place.ravel()


def _handicap(played: GameResult, seat: int) -> float:
    """In a constant-sum game, to win is to earn more than the value."""
    game = played.schedule.game
    if game.symmetric:
        return 0.0
    value = values(game, played.schedule.settings.noise)
    return float(value[seat] - value[seat - 1])


def leaderboard(played: GameResult, ranking: Ranking) -> pd.DataFrame:
    """A ranking's table, with the players' means of what is particular to the game."""
    board = ranking.board
    assert isinstance(board, PlayedBoard)
    table = ranking.table.copy()
    for quantity in particulars(played):
        table[quantity] = pd.Series(board.scores(quantity).mean(axis=1), board.players)[table.player].to_numpy()
    return table


def head_to_head(board: Board, quantity: str) -> pd.DataFrame:
    """The mean of a quantity, with a row for each player and a column for each opponent."""
    players = pd.Index(board.players, name="player")
    opponents = pd.Index(board.opponents, name="opponent")
    return pd.DataFrame(board.table(quantity), players, opponents)
