"""A finite-state machine for any game, whose moves may change as the match goes on."""

import functools
import re
from typing import NamedTuple

import numpy as np

import arena

from .sight import Sight

_STATE = re.compile(r"((?:\d{1,9} until \d{1,15}, )*\d{1,9}) -> (\d{1,9}(?: \d{1,9})*)", re.ASCII)
FOR_EVER = 2**62
MAX_SUCCESSORS = 10**7


@arena.register(examples=['timed_machine(states="0 until 20, 1 -> 0")'])
class TimedMachine(arena.Strategy, compiled=True):
    """Plays the move that its current state has for the current round, and goes to the next state by what it saw.

    `states` is a text with `moves -> successors` for each state, parted by semicolons. States and actions are
    numbered from 0, and it starts in state 0. The moves `0 until 199, 1` are action 0 in the first 199 rounds of the
    match, and action 1 after them. A single successor follows whatever is played. There may instead be one for each
    of the opponent's actions, or one for each pair (own, other) of actions as they were played after noise. Tit for
    tat is `"0 -> 0 1; 1 -> 0 1"`.

    With bandit feedback in a matrix game, it takes the opponent's action to be the first that explains its payoff.
    In other games in which it cannot see that action, it has three successors, for rewards nearest to 0, 1/2 and 1.
    """

    states: str

    def fits(self, seat: arena.Seat) -> str | None:
        _parse_states(self.states, seat.n_actions, Sight(seat).n_signals)  # raises if the text is wrong
        return None

    def start(self, seat: arena.Seat) -> None:
        self.sight = Sight(seat)
        tables = _parse_states(self.states, seat.n_actions, self.sight.n_signals)
        self.moves = tables.moves
        self.ends = tables.ends
        self.places = tables.first_places.copy()
        self.successors = tables.successors
        self.state = 0
        self.played = 0
        self.chances = np.zeros(seat.n_actions)

    def act(self) -> int:
        while self.ends[self.places[self.state]] <= self.played:
            self.places[self.state] += 1
        return int(self.moves[self.places[self.state]])

    def probabilities(self) -> arena.Floats:
        self.chances[:] = 0.0
        self.chances[self.act()] = 1.0
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.state = self.successors[self.state, turn.action, self.sight.signal(turn)]
        self.played += 1


class _Tables(NamedTuple):
    moves: arena.Ints  # of all states, one after another
    ends: arena.Ints  # the round in which each of those moves gives way to the next
    first_places: arena.Ints  # of each state's moves
    successors: arena.Ints  # by state, own action and signal


@functools.lru_cache(maxsize=16)
def _parse_states(text: str, n_actions: int, n_signals: int) -> _Tables:
    lines = [" ".join(line.split()) for line in text.split(";")]
    if len(lines) * n_actions * n_signals > MAX_SUCCESSORS:
        raise arena.InputError(f"its table would hold more than {MAX_SUCCESSORS:,} successors")
    timetable: list[int] = []
    first_places = []
    successors = np.zeros((len(lines), n_actions, n_signals), np.int64)
    for number, line in enumerate(lines):
        if not (state := _STATE.fullmatch(line)):
            raise arena.InputError(f"its state {line!r:.60} must read like '0 until 199, 1 -> 0 1'")
        first_places.append(len(timetable) // 2)
        timetable += [*map(int, re.findall(r"\d+", state[1])), FOR_EVER]
        targets = np.array(state[2].split(), np.int64)
        if len(targets) not in (1, n_signals, n_actions * n_signals):
            needed = f"1, {n_signals} or {n_actions * n_signals}"
            raise arena.InputError(f"its state {number} has {len(targets)} successors, but needs {needed}")
        successors[number] = targets.reshape(-1, min(len(targets), n_signals))
    tables = _Tables(np.array(timetable[::2]), np.array(timetable[1::2]), np.array(first_places), successors)
    if tables.moves.max() >= n_actions:
        raise arena.InputError(f"it plays action {tables.moves.max()}, but they run from 0 to {n_actions - 1}")
    if successors.max() >= len(lines):
        raise arena.InputError(f"it goes to state {successors.max()}, but they run from 0 to {len(lines) - 1}")
    for table in tables:
        arena.read_only(table)
    return tables
