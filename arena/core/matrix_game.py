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
from arena.core.joint_actions import FlatPayoffs, JointActionCounts, by_others
from arena.core.ledger import Ledger
from arena.core.numerics import Floats, read_only
from arena.core.payoff_checks import MAX_ACTIONS, MAX_PAYOFFS, action_names, as_payoffs, distinct_names, two_tables
from arena.core.seat import Seat
from arena.errors import InputError
from arena.specs.parametrized import as_spec

if TYPE_CHECKING:
    import nashpy

MAX_PAYOFFS_IN_LABEL = 64


class MatrixGame(Game, compiled=True):
    """A game given by its payoffs: `payoffs[seat][actions...]`.

    `row` and `column` are the two players' tables, as lists, arrays or DataFrames; without `column` the game is
    zero-sum, unless `row` has a pair in each cell or is a `nashpy.Game`. `actions` holds a list of names for each
    seat. For more players, use `MatrixGame.of`.
    """

    hindsight = True
    _is_snapshot = True  # its payoffs and names never change
    MAX_ACTIONS = MAX_ACTIONS
    MAX_PAYOFFS = MAX_PAYOFFS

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
        self.payoffs = payoffs
        self.name = name
        count = len(payoffs)
        usual = ["row", "column"] if count == 2 else [f"player{seat + 1}" for seat in range(count)]
        self.roles = distinct_names("roles", usual if roles is None else roles, count)
        self.actions = action_names(actions, self.roles, payoffs.shape[1:])
        if payoffs.size > MAX_PAYOFFS_IN_LABEL:
            shape = "x".join(map(str, payoffs.shape[1:]))
            self.name = name or f"matrix {shape} #{hashlib.sha256(payoffs.data).hexdigest()[:8]}"
            self._spec = as_spec("matrix", {})
        elif count == 2:
            self._spec = as_spec("matrix", {"row": payoffs[0], "column": payoffs[1]})
        else:
            self._spec = as_spec("matrix", {"payoffs": payoffs})

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("payoffs", "actions", "roles") and name in vars(self):
            raise InputError(f"The {name} of a game cannot be changed; make another arena.MatrixGame.")
        if name == "cooperation":
            vars(self).pop("_fixed_seats", None)
        super().__setattr__(name, value)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _flat_payoffs=self._flat_payoffs, _rewards=self._rewards)  # which never change
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_flat_payoffs", "_rewards")}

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
        seats_agree = all(np.array_equal(np.swapaxes(self.payoffs[seat], 0, seat), own) for seat in range(1, count))
        neighbours = itertools.pairwise(range(1, count))
        return seats_agree and all(np.array_equal(np.swapaxes(own, one, other), own) for one, other in neighbours)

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

    def _rules_key(self) -> str:
        return f"{self.payoffs.shape} {hashlib.sha256((self.payoffs + 0.0).data).hexdigest()}"

    @functools.cached_property
    def _flat_payoffs(self) -> FlatPayoffs:
        return FlatPayoffs(self.payoffs)

    @functools.cached_property
    def _rewards(self) -> list[Floats]:
        """For each seat, the rewards by the others' joint action and its own."""
        return [scaled(by_others(self.payoffs, seat)) for seat in range(len(self.payoffs))]

    def start(self, ledgers: Sequence[Ledger]) -> None:
        self.paid = self._flat_payoffs.paid
        self.rows = self._flat_payoffs.rows
        self.n_seats = len(ledgers)
        self.counts = JointActionCounts(self._flat_payoffs, self.payoffs.shape[1:])
        for ledger, rewards in zip(ledgers, self._rewards, strict=True):
            ledger.reveal(rewards)
            ledger.counts_plays = False

    def play(self, ledgers: Sequence[Ledger]) -> None:
        cell = 0
        for ledger in ledgers:
            cell = cell * ledger.n_sites + ledger.action
        self.counts.add(cell, ledgers)
        entry = cell * self.n_seats
        for ledger in ledgers:
            ledger.pay(self.paid[entry])
            row = self.rows[entry]
            ledger.show(row, row)
            entry += 1

    def settle(self, ledgers: Sequence[Ledger]) -> None:
        self.counts.enter_all(ledgers)

    def update_swap_regret(self, ledgers: Sequence[Ledger]) -> None:
        for seat in range(len(ledgers)):
            ledgers[seat].swap_regret = self.counts.swap_regret(seat, ledgers[seat])

    def update_deviation_payoffs(self, ledgers: Sequence[Ledger]) -> None:
        for seat in range(len(ledgers)):
            self.counts.update_deviation_payoffs(seat, ledgers)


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
