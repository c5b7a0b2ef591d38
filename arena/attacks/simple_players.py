"""Adversaries that take no search to make: constants, cycles, the built-in learners, and changes near the end."""

import itertools
from collections.abc import Sequence

from arena.attacks.built_ins import make
from arena.attacks.descriptions import count, name_actions
from arena.attacks.problem import Candidate, Problem
from arena.bots.sources import StrategySource
from arena.core.matrix_game import MatrixGame
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.inputs.players import resolve_players

LEARNERS = ("tit_for_tat", "fictitious_play", "q_learning", "ucb1", "thompson", "exp3")
MAX_CONSTANTS = 30
MAX_CYCLED = 3  # actions
PERIODS = (2, 3, 4, 5, 6, 8, 11, 16, 21, 26, 31, 51)
ENDINGS = (1, 2, 3, 5)  # rounds
LONG_ENDINGS = (0.05, 0.1, 0.25, 0.5, 0.75)  # shares of the match


def constant_candidate(problem: Problem, action: int) -> Candidate:
    """The adversary that always plays one action."""
    seat = problem.attacker_seat
    if not seat.enumerable:
        return Candidate(make("constant", action=action), "It picks the same sites throughout.")
    name = name_actions(seat)[action]
    return Candidate(make("constant", action=seat.actions[action]), f"It plays {name} throughout.")


def keep_fitting(specs: Sequence[str], seat: Seat) -> list[Strategy]:
    """Those of the strategies that can play in the seat."""
    sources = {entry.player.label: entry.player for entry in resolve_players(specs)}.values()
    return [its.strategy for its in sources if isinstance(its, StrategySource) and not its.why_unfit(seat)]


def list_simple_players(problem: Problem, with_learners: bool) -> list[Candidate]:
    """The most promising come first. Outside matrix games they include the game's usual field."""
    seat = problem.attacker_seat
    constants = [constant_candidate(problem, action) for action in range(min(seat.n_actions, MAX_CONSTANTS))]
    specs = [
        *(() if isinstance(problem.game, MatrixGame) else problem.game.field),
        *(LEARNERS if with_learners else ()),
    ]
    known = [Candidate(strategy, f"It plays as {strategy.label}.") for strategy in keep_fitting(specs, seat)]
    return constants[:MAX_CYCLED] + known + constants[MAX_CYCLED:] + _list_cycles(seat)


def _list_cycles(seat: Seat) -> list[Candidate]:
    """One action, with another at regular intervals."""
    if seat.n_actions > MAX_CYCLED:
        return []
    names = name_actions(seat)
    return [
        Candidate(
            make("cycle", actions=[seat.actions[usual]] * (period - 1) + [seat.actions[rare]]),
            f"It plays {names[rare]} once in {period} rounds, and else {names[usual]}.",
        )
        for period in PERIODS
        for usual, rare in itertools.permutations(range(seat.n_actions), 2)
    ]


def list_endings(problem: Problem, player: Candidate) -> list[Candidate]:
    """The player, with a change to each constant action at several rounds."""
    rounds = problem.settings.rounds
    lengths = sorted({*ENDINGS, *(round(rounds * share) for share in LONG_ENDINGS)})
    return [
        Candidate(
            make(
                "switch", first=player.strategy, then=constant_candidate(problem, action).strategy, at=rounds - length
            ),
            f"{player.description} In the last {count(length, 'round').removeprefix('1 ')} it plays {name}.",
        )
        for length in lengths
        for action, name in enumerate(name_actions(problem.attacker_seat)[:MAX_CONSTANTS])
        if 0 < length < rounds
    ]
