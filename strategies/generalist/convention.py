"""The fair way to share what two players can gain together, and whether the opponent keeps to it."""

import math

import numpy as np

import arena

from .stage import TIE, Stage, maxmin, rounds_after
from .vectors import make_sure

Cell = tuple[int, int]  # the own action and the opponent's
Cycle = tuple[Cell, ...]  # played in turn, from the first round on

CHEATING = 0.4  # how often a cheat is supposed to depart, in the moves that do not slip
ALARM = 5.0  # the suspicion that ends the convention in the first round
NO_ACTION = -1


def fair_cycle(seat: arena.Seat) -> Cycle:
    """The cell, or two in turn, with the greatest product of both players' gains over their maxmin values.

    It is empty if nothing gains for both. This is Nash's bargaining solution, among cycles of at most two rounds.
    """
    stage = Stage(seat)
    own = stage.own_chosen - maxmin(stage.own_chosen).value
    other = stage.other_chosen - maxmin(stage.other_chosen.T).value
    cells = [(mine, theirs) for mine in range(stage.n_own) for theirs in range(stage.n_other)]
    if seat.index == 1:  # both seats list the cells by the row player's action, and so break ties alike
        cells.sort(key=lambda cell: cell[::-1])
    gains = [np.array([table[cell] for cell in cells]) for table in (own, other)]
    own_gains, other_gains = (np.add.outer(gain, gain) / 2 for gain in gains)
    products = np.where(np.minimum(own_gains, other_gains) > TIE, own_gains * other_gains, 0)
    if not products.any():
        return ()
    is_best = products >= products.max() * (1 - TIE)
    alone = np.flatnonzero(is_best.diagonal())
    places = alone[:1] if len(alone) else np.argwhere(is_best)[0]
    return tuple(cells[place] for place in places)


def _dominant_action(rewards: arena.Floats) -> int:
    """The action that earns more than each other one, whatever the opponent plays."""
    for action, row in enumerate(rewards):
        if (row > np.delete(rewards, action, axis=0) + TIE).all():
            return action
    return NO_ACTION


class Convention:
    """Plays its part of the `fair_cycle`, which `holds` until the opponent departs from it.

    Without noise one departure ends it. With noise, Page's cumulative sum weighs cheating against slips, and leaves out
    any answer to an own slip. In a last round that is known, it plays a dominant action if there is one.
    """

    def __init__(self, seat: arena.Seat) -> None:
        cycle = fair_cycle(seat)
        self.holds = len(cycle) > 0 and seat.noise < 0.5  # with more, a move no longer tells what was chosen
        self.cycle = np.array(cycle or [(0, 0)])
        self.last_action = _dominant_action(Stage(seat).own_chosen) if seat.rounds else NO_ACTION
        # The evidence of cheating, as a log-likelihood ratio, in a move that departs and in one that complies.
        self.departure = math.log(1 + CHEATING * (1 - seat.noise) / seat.noise) if seat.noise else math.inf
        self.compliance = math.log(1 - CHEATING)
        self.suspicion = 0.0
        self.has_slipped = False
        self.rounds = seat.rounds or 1
        self.round = 0

    def advise(self, chances: arena.Floats) -> None:
        """Overwrite the chances, if the convention holds."""
        if not self.holds:
            return
        action = self.cycle[self.round % len(self.cycle), 0]
        if self.last_action != NO_ACTION and rounds_after(self.round, self.rounds) == 0:
            action = self.last_action
        make_sure(chances, action)

    def learn(self, turn: arena.Turn) -> None:
        if not self.holds:
            return
        due = self.cycle[turn.round % len(self.cycle)]
        if not self.has_slipped:
            evidence = self.compliance if turn.opponent_action == due[1] else self.departure
            self.suspicion = max(0.0, self.suspicion + evidence)
        self.has_slipped = turn.action != due[0]
        self.round = turn.round + 1
        # The bar rises with time, so that false alarms are rare in a match of any length.
        self.holds = self.suspicion < ALARM + math.log(self.round)
