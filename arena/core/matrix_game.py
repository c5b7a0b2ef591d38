"""Games in normal form, for any number of players."""

import functools
import hashlib
import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from arena.core.cooperation import cooperative_actions
from arena.core.game import Game, Profile
from arena.core.ledger import Ledger
from arena.core.numerics import Floats, Ints, read_only
from arena.core.payoff_checks import MAX_ACTIONS, MAX_PAYOFFS, action_names, as_payoffs, distinct_names, two_tables
from arena.core.seat import Seat
from arena.errors import InputError
from arena.specs.parameters import as_spec

if TYPE_CHECKING:
    import nashpy

PENDING = 256  # at most so many kinds of round wait to be entered in the ledgers


class MatrixGame(Game, compiled=True):
    """A game given by its payoffs: `payoffs[seat][actions...]`.

    `row` and `column` are the two players' tables, as lists, arrays or DataFrames; without `column` the game is
    zero-sum, unless `row` has a pair in each cell or is a `nashpy.Game`. `actions` holds a list of names for each
    seat. For more players, use `MatrixGame.of`.
    """

    hindsight = True
    _is_snapshot = True  # its payoffs and names never change
    MAX_ACTIONS, MAX_PAYOFFS = MAX_ACTIONS, MAX_PAYOFFS

    def __init__(
        self,
        row: ArrayLike,
        column: ArrayLike | None = None,
        *,
        actions: Sequence[Sequence[str]] | None = None,
        roles: Sequence[str] | None = None,
        name: str | None = None,
    ) -> None:
        if column is None:
            row, column = two_tables(row)
        first = as_payoffs("row", row)
        if first.ndim == 3 and first.shape[2] == 2 and column is None:  # a pair in each cell
            first, column = first[..., 0], first[..., 1]
        if first.ndim != 2:
            raise InputError(f"row must be a table with rows and columns, but its shape is {first.shape}.")
        if hasattr(row, "columns") and hasattr(column, "columns"):
            column = _aligned(column, row)
        second = 0.0 - first if column is None else as_payoffs("column", column)
        if second.shape != first.shape:
            raise InputError(f"column has the shape {second.shape}, but row has {first.shape}; they must agree.")
        if actions is None:
            actions = next((table.axes for table in (row, column) if hasattr(table, "columns")), None)  # type: ignore[union-attr]
        self._set(np.stack([first, second]), actions, roles, name)

    @classmethod
    def of(
        cls,
        payoffs: ArrayLike,
        *,
        actions: Sequence[Sequence[str]] | None = None,
        roles: Sequence[str] | None = None,
        name: str | None = None,
    ) -> Self:
        """The game with `payoffs[seat][actions...]`, for any number of players."""
        array = as_payoffs("payoffs", payoffs)
        if array.ndim < 2 or len(array) != array.ndim - 1:
            raise InputError(
                f"payoffs has the shape {array.shape}, but needs one table for each player, with one axis a player."
            )
        game = object.__new__(cls)
        game._set(array, actions, roles, name)
        return game

    def _set(
        self, payoffs: Floats, actions: Sequence[Sequence[str]] | None, roles: Sequence[str] | None, name: str | None
    ) -> None:
        read_only(payoffs)
        self.payoffs, self.name, count = payoffs, name, len(payoffs)
        usual = ["row", "column"] if count == 2 else [f"player{seat + 1}" for seat in range(count)]
        self.roles = distinct_names("roles", usual if roles is None else roles, count)
        self.actions = action_names(actions, self.roles, payoffs.shape[1:])
        if payoffs.size > 64:
            shape = "x".join(map(str, payoffs.shape[1:]))
            self.name = name or f"matrix {shape} #{hashlib.sha256(payoffs.data).hexdigest()[:8]}"
        tables = {"payoffs": payoffs} if count != 2 else {"row": payoffs[0], "column": payoffs[1]}
        self._spec = as_spec("matrix", tables if payoffs.size <= 64 else {})

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("payoffs", "actions", "roles") and name in vars(self):
            raise InputError(f"The {name} of a game cannot be changed; make another arena.MatrixGame.")
        if name == "cooperation":
            vars(self).pop("_fixed_seats", None)
        super().__setattr__(name, value)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _tables=self._tables)  # nothing in it ever changes
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_tables"}

    def describe(self) -> Sequence[Seat]:
        return [
            Seat(role, actions, float(table.min()), float(table.max()), payoffs=self.payoffs, game=self)
            for role, actions, table in zip(self.roles, self.actions, self.payoffs, strict=True)
        ]

    @functools.cached_property
    def symmetric(self) -> bool:
        count = len(self.payoffs)
        if count == 1 or len(set(self.actions)) > 1:
            return False
        own = self.payoffs[0]
        return all(np.array_equal(np.swapaxes(self.payoffs[seat], 0, seat), own) for seat in range(1, count)) and all(
            np.array_equal(np.swapaxes(own, one, other), own) for one, other in itertools.pairwise(range(1, count))
        )

    @functools.cached_property
    def constant_sum(self) -> bool:
        rounding = 4 * len(self.payoffs) * np.finfo(float).eps * np.abs(self.payoffs).max()
        return len(self.payoffs) > 1 and bool(np.ptp(self.payoffs.sum(axis=0)) <= rounding)

    @functools.cached_property
    def cooperation(self) -> int | Sequence[int] | None:
        """The action that counts as cooperating, if one does; or each seat's, where they differ. It may be set."""
        actions = cooperative_actions(self.payoffs, self.symmetric)
        if actions and len(set(actions)) == 1:
            return actions[0]
        return actions

    def to_nashpy(self) -> "nashpy.Game":
        """The same game in nashpy, which holds two players and no names."""
        import nashpy

        if len(self.payoffs) != 2:
            raise InputError(f"nashpy holds games of two players, but {self.label} has {len(self.payoffs)}.")
        return nashpy.Game(*self.payoffs.copy())

    @property
    def facts(self) -> Mapping[str, Any]:
        return {} if self.cooperation is None else {"cooperation": self.cooperation}

    @property
    def field(self) -> tuple[str, ...]:  # type: ignore[override]
        return super().field if self.cooperation is None else ("classics", "learners", "uniform")

    def best_response_payoffs(self, frequencies: Profile) -> Profile:
        return expected_payoffs(self.payoffs, frequencies)

    @functools.cached_property
    def _tables(self) -> "FlatPayoffs":
        return FlatPayoffs(self.payoffs)

    def start(self, ledgers: Sequence[Ledger]) -> None:
        tables = self._tables
        self.paid, self.rows, self.faced = tables.paid, tables.rows, tables.faced
        self.n_cells, self.n_seats = self.payoffs[0].size, len(ledgers)
        # Counting rounds by their cell, and entering them only when asked, makes a round cheap at any size.
        self.cells = list(range(min(self.n_cells, PENDING)))
        self.counts = [0] * len(self.cells)
        self.swap_starts = [0, *itertools.accumulate(size * size for size in self.payoffs.shape[1:])]
        # For each seat, action played and other action: what the other would have earned in those rounds.
        self.swaps = np.zeros(self.swap_starts[-1])
        self.chances = np.zeros(self.n_cells if len(ledgers) > 2 else 0)
        for ledger, rewards in zip(ledgers, tables.rewards, strict=True):
            ledger.reveal(rewards)
            ledger.counts_plays = False

    def play(self, ledgers: Sequence[Ledger]) -> None:
        cell = 0
        for ledger in ledgers:
            cell = cell * ledger.n_sites + ledger.action
        slot = cell & (PENDING - 1)
        if self.cells[slot] != cell:
            self._enter(slot, ledgers)
            self.cells[slot] = cell
        self.counts[slot] += 1
        entry = cell * self.n_seats
        for ledger in ledgers:
            ledger.pay(self.paid[entry])
            row = self.rows[entry]
            ledger.show(row, row)
            entry += 1

    def _enter(self, slot: int, ledgers: Sequence[Ledger]) -> None:
        cell, count = self.cells[slot], float(self.counts[slot])
        self.counts[slot] = 0
        for seat in range(len(ledgers)):
            gains = ledgers[seat].gains
            size, row = len(gains), self.rows[cell * len(ledgers) + seat]
            played = self._tables.own[cell * len(ledgers) + seat]
            ledgers[seat].plays[played] += count
            source, target = seat * self.n_cells + row * size, self.swap_starts[seat] + played * size
            faced, swaps = self.faced[source : source + size], self.swaps[target : target + size]
            for action in range(size):
                gain = count * faced[action]
                gains[action] += gain
                swaps[action] += gain

    def settle(self, ledgers: Sequence[Ledger]) -> None:
        for slot in range(len(self.counts)):
            if self.counts[slot] > 0:
                self._enter(slot, ledgers)

    def measure_swaps(self, ledgers: Sequence[Ledger]) -> None:
        # A player swaps what it chooses, not what noise makes of that. So noise's part is taken out of each row.
        for seat in range(len(ledgers)):
            plays = ledgers[seat].plays
            gains = ledgers[seat].gains
            from_noise = (1 - ledgers[seat].fidelity) / len(plays)
            regret = 0.0
            for chosen in range(len(plays)):
                if plays[chosen] > 0 or from_noise > 0:
                    first = self.swap_starts[seat] + chosen * len(plays)
                    earned = self.swaps[first + chosen] - from_noise * gains[chosen]
                    best = earned
                    for action in range(len(plays)):
                        best = max(best, self.swaps[first + action] - from_noise * gains[action])
                    regret += best - earned
            ledgers[seat].swap_regret = regret

    def prospect(self, ledgers: Sequence[Ledger]) -> None:
        for seat in range(len(ledgers)):
            self.chances[0], profiles = 1.0, 1
            for other in range(len(ledgers) - 1, -1, -1):
                if other != seat:
                    shares = ledgers[other].shares
                    for action in range(len(shares) - 1, -1, -1):
                        for profile in range(profiles):
                            self.chances[action * profiles + profile] = self.chances[profile] * shares[action]
                    profiles *= len(shares)
            prospects = ledgers[seat].prospects
            for action in range(len(prospects)):
                first, mean = seat * self.n_cells + action, 0.0
                for profile in range(profiles):
                    mean += self.chances[profile] * self.faced[first + profile * len(prospects)]
                prospects[action] = mean


class FlatPayoffs:
    """A game's payoffs, laid out flat for play. A cell is a joint action; a row, the joint action of the others."""

    def __init__(self, payoffs: Floats) -> None:
        shape, cells = payoffs.shape[1:], np.arange(payoffs[0].size)
        strides = [int(np.prod(shape[seat + 1 :])) for seat in range(len(shape))]
        faced = [np.moveaxis(table, seat, -1).reshape(-1, shape[seat]) for seat, table in enumerate(payoffs)]
        self.paid = _flat(np.moveaxis(payoffs, 0, -1))  # by cell and seat
        self.faced = _flat(np.concatenate([table.ravel() for table in faced]))  # by seat, row and action
        layout = list(zip(strides, shape, strict=True))
        self.own = _flat(np.stack([cells // step % size for step, size in layout], 1))  # by cell and seat
        self.rows = _flat(np.stack([cells // (step * size) * step + cells % step for step, size in layout], 1))
        self.rewards = [scaled(table) for table in faced]


def _flat(array: Floats | Ints) -> Any:
    """A memory view, which the interpreter indexes several times as fast as an array."""
    flat = array.flatten()
    read_only(flat)
    return flat.data


def scaled(payoffs: Floats) -> Floats:
    """The payoffs moved and stretched to [0, 1], as a constant table. Equal ones all become 0.5."""
    span = np.ptp(payoffs)
    rewards = np.array((payoffs - payoffs.min()) / span if span > 0 else np.full(payoffs.shape, 0.5), order="C")
    read_only(rewards)
    return rewards


def expected_payoffs(payoffs: Floats, profile: Profile) -> Profile:
    """For each seat, the expected payoff of each action against the others' mixed strategies."""
    expected = []
    for seat, table in enumerate(payoffs):
        table = np.moveaxis(table, seat, 0)
        for other in reversed(range(len(payoffs))):
            if other != seat:
                table = table @ profile[other]
        expected.append(table)
    return tuple(expected)


def _aligned(table: Any, like: Any) -> Any:
    """A DataFrame with its rows and columns in the order of another's."""
    if set(table.index) != set(like.index) or set(table.columns) != set(like.columns):
        raise InputError("row and column name different actions; give both tables the same labels.")
    return table.loc[like.index, like.columns]
