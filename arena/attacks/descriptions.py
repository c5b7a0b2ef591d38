"""Says in a sentence what an adversary does."""

import itertools
from collections.abc import Sequence

from arena.attacks.model import slips
from arena.attacks.planning import Plan
from arena.attacks.problem import Problem
from arena.core.seat import Seat

MAX_PARTS = 4  # of a sequence that is spelt out
MAX_PERIOD = 6
MAX_TRACED = 2_000  # rounds of a match without a known end


def describe_plan(plan: Plan, problem: Problem, n_states: int) -> str:
    """Its moves, if they are the same in every match and are quickly told; else its most frequent action."""
    seat = problem.attacker_seat
    names = name_actions(seat)
    has_end = len(plan.actions) == problem.settings.rounds and problem.settings.length == "fixed"
    rounds = problem.settings.rounds if has_end else min(MAX_TRACED, 10 * problem.settings.rounds + 20)
    trace = (actions for _, actions in plan.trace(slips(seat), rounds))
    moves = [names[actions[0]] for actions in itertools.takewhile(lambda its: its.min() == its.max(), trace)]
    if len(moves) == rounds and (told := describe_sequence(moves, has_end)):
        return f"It plays {told}."
    shares = plan.visits.sum(axis=0)
    share = "nearly all" if shares.max() > 0.99 else f"{shares.max():.0%}"
    usual = f"{names[shares.argmax()]} in {share} of the rounds"
    return f"It follows the victim with a machine of {count(n_states, 'state')}, and plays {usual}."


def describe_sequence(moves: Sequence[str], has_end: bool) -> str | None:
    """The moves as runs and cycles, such as "C for 199 rounds, then D once"; None if they take too many."""
    parts: list[tuple[Sequence[str], int]] = []
    while moves and len(parts) < MAX_PARTS:
        period, length = max(((period, _repeat(moves, period)) for period in range(1, MAX_PERIOD + 1)), key=_by_length)
        parts.append((moves[:period], length))
        moves = moves[length:]
    if moves:
        return None
    texts = []
    for place, (cycle, length) in enumerate(parts, 1):
        if len(parts) == 1 or (place == len(parts) and not has_end):
            duration = "throughout" if len(parts) == 1 else "from there on"
        else:
            duration = "once" if length == 1 else f"for {length:,} rounds"
        texts.append(f"{', '.join(cycle)}{' in turn' if len(cycle) > 1 else ''} {duration}")
    return ", then ".join(texts)


def _repeat(moves: Sequence[str], period: int) -> int:
    """For how many moves the first ones repeat. A cycle must come at least three times."""
    length = next((place for place, move in enumerate(moves) if move != moves[place % period]), len(moves))
    return length if period == 1 or length >= 3 * period else 0


def _by_length(repetition: tuple[int, int]) -> int:
    return repetition[1]


def name_actions(seat: Seat) -> list[str]:
    """The names of a seat's actions, as a sentence needs them."""
    return [f"action {name}" if name.isdecimal() else name for name in seat.actions]


def count(number: int, noun: str) -> str:
    """A number with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
