"""The oblivious adversary: one seat, and rewards that are fixed for every round before play begins."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

import arena


@arena.register(examples=["reward_table(rewards=[[1, 0, 0], [0, 2, 0], [0, 0, 3]])"])
class RewardTable(arena.Game, compiled=True):
    """Round t pays `rewards[t][action]`, whatever the player has done, and then shows it the whole row.

    The entries may be any finite numbers. A match that outlasts the table goes on from row `repeat_from`, by default
    the first, as often as it must. With `feedback="bandit"` the player sees only its own entry.
    """

    rewards: Sequence[Sequence[Annotated[float, arena.Interval(-1e100, 1e100)]]]
    repeat_from: arena.Count = 0

    hindsight = True

    def describe(self) -> Sequence[arena.Seat]:
        if not self.rewards or not self.rewards[0]:
            raise arena.InputError("reward_table: rewards needs a list for each round, with at least one action.")
        rows = len(self.rewards)
        size = len(self.rewards[0])
        for number, row in enumerate(self.rewards):
            if len(row) != size:
                raise arena.InputError(f"reward_table: rewards[{number}] has {len(row)} entries, rewards[0] {size}.")
        if self.repeat_from >= rows:
            raise arena.InputError(f"reward_table: repeat_from is {self.repeat_from}, but the last row is {rows - 1}.")
        low = min(map(min, self.rewards))
        high = max(map(max, self.rewards))
        return [arena.Seat("player", [str(action) for action in range(size)], low, high)]

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.table = np.array(self.rewards)
        self.before = np.vstack([np.zeros_like(self.table[0]), self.table.cumsum(axis=0)])  # the rows above each
        self.row = 0
        self.laps = 0
        arena.read_only(self.table)
        arena.read_only(self.before)
        ledgers[0].reveal(arena.scaled(self.table))

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        ledger = ledgers[0]
        ledger.pay(float(self.table[self.row, ledger.action]))
        ledger.show(0, self.row)
        self.row += 1
        if self.row == len(self.table):
            self.row = self.repeat_from
            self.laps += 1

    def settle(self, ledgers: Sequence[arena.Ledger]) -> None:
        for action in range(self.table.shape[1]):
            lap = self.before[-1, action] - self.before[self.repeat_from, action]
            ledgers[0].gains[action] = self.before[self.row, action] + self.laps * lap


@arena.register
def leader_trap() -> RewardTable:
    """The rewards that defeat following the leader: (1/2, 0), and then (0, 1) and (1, 0) in turn for ever.

    From the second round on, the action that is ahead always earns 0, though either action earns 1/2 on average.
    """
    return RewardTable(rewards=[[0.5, 0], [0, 1], [1, 0]], repeat_from=1)
