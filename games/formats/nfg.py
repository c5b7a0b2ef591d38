"""Gambit's `.nfg` format for games in normal form."""

import contextlib
import math
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

import arena

from ..limits import MAX_ACTIONS, MAX_PAYOFFS, MAX_PLAYERS, check_size

Item = TypeVar("Item")

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s,{}"]+', re.DOTALL)
# Gambit takes only printable ASCII with single inner spaces, and misreads some backslashes. The rest is spelt as
# <U+00E9>, and so is a < that would look like the start of such a spelling.
_UNWRITABLE = re.compile(r"[^ -~]|\\|\A | \Z|(?<= ) |<(?=U\+)")
_SPELT = re.compile(r"<U\+((?:10|[0-9A-F])?[0-9A-F]{4})>")
_NUMBER = re.compile(r"[-+]?(?:\d{1,400}/\d{1,400}|(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)")


@arena.register_reader(".nfg")
def read_nfg(path: Path) -> arena.MatrixGame:
    """A game of any number of players, given by a list of payoffs or of outcomes."""
    tokens = _Tokens(arena.read_text(path))
    try:
        tokens.take("NFG", "NFG, as in Gambit's files of games in normal form")
        tokens.take("1", "the version 1")
        tokens.take("[RD]", "R or D")
        tokens.take_text()
        roles = tokens.take_list(tokens.take_text, MAX_PLAYERS, "players")
        actions = tokens.take_list(lambda: _read_actions(tokens), MAX_PLAYERS, "players")
        shape = [len(names) for names in actions]
        if not roles or len(roles) != len(shape):
            raise arena.InputError(f"there are {len(roles)} players, and actions for {len(shape)}; list each player's.")
        check_size(shape)
        if tokens.next.startswith('"'):
            tokens.take_text()
        read = _read_outcomes if tokens.next == "{" else _read_payoffs
        profiles = read(tokens, math.prod(shape), len(roles))
        tokens.take("", f"the end of the file after {len(profiles):,} profiles")
        payoffs = profiles.reshape(*reversed(shape), len(roles)).T  # the first player's action changes fastest
        return arena.MatrixGame.of(
            payoffs, actions=[_make_distinct(names) for names in actions], roles=_make_distinct(roles)
        )
    except arena.InputError as error:
        raise arena.InputError(f"In {path}, {error}") from None


def write_nfg(game: object, path: str | os.PathLike[str]) -> None:
    """Save a game in normal form, or whatever `arena.game` turns into one. It reads back bit for bit."""
    game = arena.game(game)
    if not isinstance(game, arena.MatrixGame):
        raise arena.InputError(f"{game.label} has no table of payoffs, so it cannot be written as .nfg.")
    header = [
        f"NFG 1 R {_quote(game.label)} {_write_names(game.roles)}",
        f"{{ {' '.join(map(_write_names, game.actions))} }}",
        '""',
    ]
    profiles = game.payoffs.T.reshape(-1, len(game.roles))
    lines = (" ".join(np.format_float_positional(payoff, trim="-") for payoff in profile) for profile in profiles)
    try:
        with Path(path).open("w", encoding="utf-8", newline="\n") as file:
            print(*header, sep="\n", file=file)
            file.writelines(f"{line}\n" for line in lines)
    except OSError as error:
        raise arena.InputError(f"Cannot write {path}: {error.strerror}.") from None


class _Tokens:
    """Words, braces and quoted texts, with one of look-ahead. Commas count as spaces."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._matches = _TOKEN.finditer(source)
        self.next = ""
        self._advance()

    def _advance(self) -> str:
        token = self.next
        self._match = next(self._matches, None)
        self.next = self._match[0] if self._match else ""
        return token

    def _unexpected(self, wanted: str) -> arena.InputError:
        before = self._source[: self._match.start()] if self._match else self._source.rstrip()
        in_words = {"": "the end of the file", '"': "a quotation mark that is never closed"}
        token = in_words.get(self.next, repr(self.next[:40]))
        line = len((before + ".").splitlines())
        return arena.InputError(f"line {line} has {token}; expected {wanted}.")

    def take(self, pattern: str, wanted: str) -> str:
        if not re.fullmatch(pattern, self.next, re.DOTALL | re.IGNORECASE):
            raise self._unexpected(wanted)
        return self._advance()

    def take_text(self) -> str:
        quoted = self.take('".*"', 'a text in straight quotes, as "Player 1"')
        text = re.sub(r'\\(["\\])', r"\1", quoted[1:-1])
        return _SPELT.sub(lambda match: chr(int(match[1], 16)), text)

    def take_integer(self, low: int, high: int, what: str) -> int:
        if not (self.next.isdecimal() and len(self.next) < 20 and low <= int(self.next) <= high):
            raise self._unexpected(f"{what}, from {low} to {high:,}")
        return int(self._advance())

    def take_payoff(self) -> float:
        token = self.next.replace("−", "-")
        number = math.nan
        if _NUMBER.fullmatch(token):
            above, slash, below = token.partition("/")
            with contextlib.suppress(ArithmeticError):
                number = int(above) / int(below) if slash else float(token)
        if not math.isfinite(number):
            raise self._unexpected("a payoff for each player in each profile, such as -2, 0.5 or 1/3")
        self._advance()
        return number

    def take_list(self, read: Callable[[], Item], most: int, what: str) -> list[Item]:
        self.take("{", f"{{ to open the {what}")
        items: list[Item] = []
        while self.next != "}":
            if len(items) == most:
                raise self._unexpected(f"}} after at most {most:,} {what}")
            items.append(read())
        self._advance()
        return items


def _read_actions(tokens: _Tokens) -> list[str]:
    if tokens.next == "{":
        return tokens.take_list(tokens.take_text, MAX_ACTIONS, "actions")
    return [""] * tokens.take_integer(1, MAX_ACTIONS, "a number of actions")


def _read_payoffs(tokens: _Tokens, profiles: int, players: int) -> arena.Floats:
    return np.fromiter((tokens.take_payoff() for _ in range(profiles * players)), float).reshape(profiles, players)


def _read_outcomes(tokens: _Tokens, profiles: int, players: int) -> arena.Floats:
    def read_outcome() -> list[float]:
        tokens.take("{", "{ to open an outcome, or } to close the list")
        tokens.take_text()
        payoffs = [tokens.take_payoff() for _ in range(players)]
        tokens.take("}", f"}} after an outcome's {players} payoffs")
        return payoffs

    outcomes = np.array([[0.0] * players, *tokens.take_list(read_outcome, MAX_PAYOFFS // players, "outcomes")])
    return outcomes[[tokens.take_integer(0, len(outcomes) - 1, "each profile's outcome") for _ in range(profiles)]]


def _make_distinct(names: list[str]) -> list[str]:
    """Gambit allows empty and repeated names. Those are numbered from 1, as it shows them."""
    names = [name or str(number) for number, name in enumerate(names, 1)]
    return names if len(set(names)) == len(names) else [f"{name} #{number}" for number, name in enumerate(names, 1)]


def _quote(text: str) -> str:
    text = _UNWRITABLE.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)
    return '"' + text.replace('"', '\\"') + '"'


def _write_names(names: Sequence[str]) -> str:
    return f"{{ {' '.join(map(_quote, _make_distinct(list(names))))} }}"
