"""Strategies of the prisoner's dilemma that are finite-state machines. Each is a table of its states."""

import functools
import re

import numpy as np

import arena

from .base import DilemmaStrategy

_STATE = re.compile(r"(\w+)\s*:\s*([CD])\s*->\s*(\w+(?:\s*,\s*\w+)*)")


@arena.register(examples=['finite_state_machine(states="nice: C -> nice, cross; cross: D -> nice")'])
class FiniteStateMachine(DilemmaStrategy, compiled=True):
    """Plays the move of its current state, and goes to the next state by what was played.

    `states` is a text with a `name: move -> successors` for each state, parted by semicolons or new lines. The first
    is the initial state, and a move is C or D. A single successor follows whatever is played. Two follow the
    opponent's C and D. Four follow (own, other) = CC, CD, DC and DD, and so can tell when noise changed its move.
    Tit for tat is `"nice: C -> nice, cross; cross: D -> nice, cross"`.

    With `in_groups=True` it also plays dilemmas of more than two seats. The others then count as one opponent, who
    plays C only if all of them do.

    Rubinstein, Finite automata play the repeated prisoner's dilemma, 1986.
    """

    states: str
    in_groups: bool = False

    def plays_groups(self) -> bool:
        return self.in_groups

    def fits(self, seat: arena.Seat) -> str | None:
        _parse_states(self.states)  # raises if the text is wrong
        return super().fits(seat)

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.moves, self.successors = _parse_states(self.states)
        self.state = 0

    def choose(self) -> int:
        return int(self.moves[self.state])

    def learn(self, own: int, other: int) -> None:
        self.state = self.successors[4 * self.state + 2 * own + other]


@functools.lru_cache(maxsize=4096)
def _parse_states(text: str) -> tuple[arena.Ints, arena.Ints]:
    """The move of each state, and its four successors."""
    numbers: dict[str, int] = {}
    moves = []
    targets = []
    for line in filter(None, map(str.strip, re.split(r"[;\n]", text))):
        if not (state := _STATE.fullmatch(line)):
            raise arena.InputError(f"its state {line!r:.60} must read like 'nice: C -> nice, cross'")
        name = state[1]
        move = state[2]
        named = re.findall(r"\w+", state[3])
        if name in numbers:
            raise arena.InputError(f"its state {name!r} is given twice")
        if len(named) not in (1, 2, 4):
            raise arena.InputError(f"its state {name!r} has {len(named)} successors, but needs one, two or four")
        numbers[name] = len(numbers)
        moves.append("CD".index(move))
        targets += named * (4 // len(named))
    if not numbers:
        raise arena.InputError("it has no states")
    for target in targets:
        if target not in numbers:
            raise arena.unknown("state", target, numbers)
    tables = np.array(moves, np.int64), np.array([numbers[target] for target in targets], np.int64)
    for table in tables:
        arena.read_only(table)
    return tables


# Endings that several machines share.
_ALWAYS_D = "hostile: D -> hostile"
_COPYING = "nice: C -> nice, cross; cross: D -> nice, cross"


def _machine(*states: str) -> FiniteStateMachine:
    return FiniteStateMachine(states="; ".join(states))


@arena.register(groups=["classics"])
def grudger() -> FiniteStateMachine:
    """Cooperates until the opponent defects once, and then defects for good. Also known as grim trigger.

    In a dilemma of more than two seats, a defection by any of the others sets it off.

    Friedman's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """
    return FiniteStateMachine(states=f"calm: C -> calm, hostile; {_ALWAYS_D}", in_groups=True)


@arena.register(groups=["classics"])
def soft_grudger() -> FiniteStateMachine:
    """Cooperates, and answers a defection with D, D, D, D, C, C.

    Li, Hingston and Kendall, Engineering design of strategies for winning iterated prisoner's dilemma competitions,
    2011.
    """
    return _machine(
        "calm: C -> calm, first",
        "first: D -> second; second: D -> third; third: D -> fourth; fourth: D -> truce",
        "truce: C -> calm",
    )


@arena.register(groups=["classics"])
def first_by_davis() -> FiniteStateMachine:
    """Cooperates for ten rounds, and from then on defects for good once the opponent has ever defected.

    Davis's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """
    return _machine(
        *(f"calm{number}: C -> calm{number + 1}, hurt{number + 1}" for number in range(1, 10)),
        *(f"hurt{number}: C -> hurt{number + 1}" for number in range(2, 10)),
        "calm10: C -> calm10, hostile; hurt10: C -> hostile",
        _ALWAYS_D,
    )


@arena.register(groups=["classics"])
def tit_for_2_tats() -> FiniteStateMachine:
    """Defects only if both of the opponent's last two moves were defections.

    Axelrod, The evolution of cooperation, 1984.
    """
    return _machine("calm: C -> calm, wary", "wary: C -> calm, cross", "cross: D -> calm, cross")


@arena.register(groups=["classics"])
def two_tits_for_tat() -> FiniteStateMachine:
    """Defects if either of the opponent's last two moves was a defection.

    Axelrod, The evolution of cooperation, 1984.
    """
    return _machine("calm: C -> calm, first", "first: D -> second, first", "second: D -> calm, first")


@arena.register(groups=["classics"])
def hard_tit_for_tat() -> FiniteStateMachine:
    """Defects if any of the opponent's last three moves was a defection."""
    return _machine(
        "calm: C -> calm, first", "first: D -> second, first", "second: D -> third, first", "third: D -> calm, first"
    )


@arena.register(groups=["classics"])
def spiteful_tit_for_tat() -> FiniteStateMachine:
    """Plays tit for tat until the opponent defects twice in a row, and then defects for good."""
    return _machine("nice: C -> nice, cross", "cross: D -> nice, hostile", _ALWAYS_D)


@arena.register(groups=["classics"])
def contrite_tit_for_tat() -> FiniteStateMachine:
    """Tit for tat that lets one reprisal pass after noise has turned its C into a D against a C.

    It stays contrite until a C of its own gets through, and then cooperates whatever the opponent has just played.

    Wu and Axelrod, How to cope with noise in the iterated prisoner's dilemma, 1995.
    """
    return _machine(
        "nice: C -> nice, cross, sorry, cross",
        "cross: D -> nice, cross",
        "sorry: C -> nice, nice, sorry, sorry_but_cross",
        "sorry_but_cross: D -> nice, nice, sorry, sorry_but_cross",
    )


@arena.register(groups=["classics"])
def prober() -> FiniteStateMachine:
    """Opens with D, C, C; then defects for good if the opponent cooperated in rounds 2 and 3, and else copies it.

    Li, Hingston and Kendall, Engineering design of strategies for winning iterated prisoner's dilemma competitions,
    2011.
    """
    return _machine("probe: D -> second", "second: C -> third, nice", "third: C -> hostile, cross", _ALWAYS_D, _COPYING)


@arena.register(groups=["classics"])
def detective() -> FiniteStateMachine:
    """Opens with C, D, C, C; then defects for good if the opponent never defected, and else copies it.

    Case, The evolution of trust, 2017.
    """
    return _machine(
        "first: C -> second, second_hurt",
        "second: D -> third, third_hurt; second_hurt: D -> third_hurt",
        "third: C -> fourth, nice; third_hurt: C -> nice",
        "fourth: C -> hostile, cross",
        _ALWAYS_D,
        _COPYING,
    )


@arena.register(groups=["classics"])
def handshake() -> FiniteStateMachine:
    """Opens with C, D; then always cooperates if the opponent opened so too, and else always defects.

    Robson, Efficiency in evolutionary games: Darwin, Nash and the secret handshake, 1990.
    """
    return _machine("first: C -> second, hostile", "second: D -> hostile, friend", "friend: C -> friend", _ALWAYS_D)
