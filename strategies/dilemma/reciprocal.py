"""Tit for tat, and the strategies that answer an opponent by keeping count of its moves."""

from typing import Literal

import numpy as np

import arena

from ..feedback import check_sees_opponent
from .base import C, D, DilemmaStrategy, check_group_dilemma, cooperative_actions, cooperative_profile


@arena.register(groups=["classics"], examples=["tit_for_tat(opening=1)"])
class TitForTat(arena.Strategy, compiled=True):
    """Cooperates, and from then on copies the opponent's last move.

    It copies in any game in which both players have as many actions. In a dilemma it answers cooperation with
    cooperation; in other games it plays the action of the same name, or else of the same number. Its `opening`, a
    number or a name, defaults to cooperating, or else to the first action.

    In a dilemma of more than two seats, it cooperates only if all the others did in the last round.

    Rapoport's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """

    opening: int | float | str | None = None

    def first_move(self, seat: arena.Seat) -> int:
        if self.opening is not None:
            return seat.action(self.opening)
        return cooperative_actions(seat)[0] if seat.n_actions == 2 else seat.cooperation or 0

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := check_group_dilemma(seat) if seat.n_seats > 2 else check_sees_opponent(seat):
            return reason
        self.first_move(seat)  # raises if there is no such action
        if seat.n_seats == 2 and seat.n_opponent_actions != seat.n_actions:
            return "it needs as many actions as its opponent has"
        return None

    def start(self, seat: arena.Seat) -> None:
        self.next = self.first_move(seat)
        self.copies = np.array(_match_actions(seat))
        arena.read_only(self.copies)
        self.is_in_group = seat.n_seats > 2
        self.chances = np.zeros(seat.n_actions)

    def act(self) -> int:
        return int(self.next)

    def probabilities(self) -> arena.Floats:
        self.chances[:] = 0.0
        self.chances[self.next] = 1.0
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.next = self.copies[turn.opponent_profile if self.is_in_group else turn.opponent_action]

    def freeze(self) -> None:
        """It learns nothing, and goes on answering the others' moves."""


def _match_actions(seat: arena.Seat) -> list[int]:
    """For each move of the others, the seat's action that is the same."""
    theirs = seat.opponent_actions or ()
    if seat.cooperation is None and set(theirs) == set(seat.actions):
        numbers = {name: number for number, name in enumerate(seat.actions)}
        return [numbers[name] for name in theirs]
    if seat.n_actions == 2:
        own = cooperative_actions(seat)[0]
        answers = [1 - own] * seat.n_opponent_actions
        answers[cooperative_profile(seat)] = own
        return answers
    return list(range(seat.n_actions))


@arena.register(groups=["classics"])
class GoByMajority(DilemmaStrategy, compiled=True):
    """Plays the move that the opponent has played more often.

    Where the counts are equal, as in the first round, it plays `tie`: C by default.
    """

    tie: Literal["C", "D"] = "C"

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.grievance = 1 if self.tie == "D" else 0  # each D adds one, each C takes one away

    def choose(self) -> int:
        return D if self.grievance > 0 else C

    def learn(self, own: int, other: int) -> None:
        self.grievance += 1 if other == D else -1


@arena.register(groups=["classics"])
def hard_go_by_majority() -> GoByMajority:
    """Plays the move that the opponent has played more often, and defects where the counts are equal."""
    return GoByMajority(tie="D")


@arena.register(groups=["classics"])
class Gradual(DilemmaStrategy, compiled=True):
    """Answers a defection with as many Ds as the opponent has played in all, and then with C, C.

    Defections during that answer are counted, but provoke no other. This is the Axelrod library's variant of
    Beaufils, Delahaye and Mathieu, Our meeting with gradual, 1997.
    """

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.defections = 0
        self.answer = 0  # the moves left of it; the last two are the Cs

    def choose(self) -> int:
        return D if self.answer > 2 else C

    def learn(self, own: int, other: int) -> None:
        self.defections += other
        self.answer = max(0, self.answer - 1)
        if self.answer == 0 and other == D:
            self.answer = self.defections + 2


@arena.register(groups=["classics"])
class FirstByShubik(DilemmaStrategy, compiled=True):
    """Cooperates, and answers each betrayal with a run of Ds that is one longer than the last.

    A betrayal is a D against its own C, once the last run is over.

    Shubik's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.betrayals = 0
        self.run = 0  # the Ds left of it

    def choose(self) -> int:
        return D if self.run > 0 else C

    def learn(self, own: int, other: int) -> None:
        self.run = max(0, self.run - 1)
        if self.run == 0 and own == C and other == D:
            self.betrayals += 1
            self.run = self.betrayals


@arena.register(groups=["classics"], examples=["omega_tft(deadlock_threshold=1, randomness_threshold=3)"])
class OmegaTft(DilemmaStrategy, compiled=True):
    """Tit for tat that ends an alternating feud by cooperating, and gives up on an erratic opponent.

    When the opponent has changed its move `deadlock_threshold` times in a row (default 3), it plays C twice.
    Outside those rounds it keeps a measure of randomness: one up when the opponent changes its move, one up when the
    two players' moves differ, one down when the opponent cooperates again. While that is at least
    `randomness_threshold` (default 8) it defects; only noise can then bring the measure down.

    Slany and Kienreich, On some winning strategies for the iterated prisoner's dilemma, 2007.
    """

    deadlock_threshold: arena.PositiveCount = 3
    randomness_threshold: arena.PositiveCount = 8

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.deadlock = 0
        self.randomness = 0
        self.next = C
        self.seen = C  # the opponent's last move
        self.is_first_round = True

    def choose(self) -> int:
        return self.next

    def learn(self, own: int, other: int) -> None:
        before = self.seen
        self.seen = other
        self.next = other
        if self.is_first_round:
            self.is_first_round = False
            return
        if self.deadlock >= self.deadlock_threshold:
            self.next = C
            self.deadlock = self.deadlock + 1 if self.deadlock == self.deadlock_threshold else 0
            return
        # Sums, because against an erratic opponent branches would be mispredicted.
        self.randomness += int(other != before) + int(other != own) - int(other == before == C)
        if self.randomness >= self.randomness_threshold:
            self.next = D
        else:
            self.deadlock = self.deadlock + 1 if other != before else 0
