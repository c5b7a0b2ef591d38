"""Refuses a log of matches where a game is expected.

`log_columns` accepts many more headers, but some of those, such as player1,player2,payoff1,payoff2, head a game too.
"""

import itertools
import re

from arena.errors import InputError
from arena.inputs.csv.grid import Line
from arena.inputs.csv.log_columns import MATCH_SIDES
from arena.inputs.csv.numbers import is_word

ADVICE = "If the rows are matches between players, rank those with `arena rate`."
_LOG = (
    "each row seems to be a match between two players, so this is no game. To rank the players, use `arena rate`. (A "
    "game has labels for its rows and columns, or a row for each outcome under action1,action2,payoff1,payoff2.)"
)
_SIDES = (*MATCH_SIDES.items(), ("player", "opponent"), ("team", "opponent"))
_OF_MATCHES = {"winner", "win", "wins", "won", "result", "games", "matches", "match", "date", "round", "goals", "team"}
_OF_GAMES = re.compile(r"pay[- ]?off|profit|utilit|action|strateg", re.I)


def is_log_header(header: list[str]) -> bool:
    """Whether the header names the two sides of a match, and neither actions nor payoffs."""
    words = _words(header)
    return any(words.issuperset(sides) for sides in _SIDES) and not any(map(_OF_GAMES.search, header))


def check_not_winners(lines: list[Line]) -> None:
    """Refuse a log that holds only names, such as each match's winner and loser."""
    has_only_names = all(is_word(cell) for line in lines for cell in line.cells)
    if len(lines) > 1 and has_only_names and (is_log_header(lines[0].cells) or "winner" in _words(lines[0].cells)):
        raise InputError(_LOG)


def check_not_log(header: list[str], columns: list[list[str]]) -> None:
    """Refuse a list whose header, or whose first two columns, say that players met in pairs."""
    tells_matches = bool(_words(header) & _OF_MATCHES)
    if is_log_header(header) or _are_pairings(columns, tells_matches):
        raise InputError(_LOG)


def _words(header: list[str]) -> set[str]:
    return set(re.findall(r"[a-z]+", " ".join(header).casefold()))


def _are_pairings(columns: list[list[str]], tells_matches: bool) -> bool:
    """Whether two neighbouring columns draw from one field of players, in which nobody meets itself."""
    for first, second in itertools.pairwise(columns[:4]):
        field = {*first, *second}
        if not set(first) & set(second) or any(one == other for one, other in zip(first, second, strict=True)):
            continue
        if all(map(is_word, field)) and len(field) > 2:
            return True
        if all(map(str.isdecimal, field)) and (tells_matches or _is_round_robin(first, second, len(columns))):
            return True
    return False


def _is_round_robin(first: list[str], second: list[str], width: int) -> bool:
    """Whether all of three or more players met, in more rows than a grid of payoffs would look so by chance."""
    players = len({*first, *second})
    pairs = set(map(frozenset, zip(first, second, strict=True)))
    return players > 2 and len(pairs) == players * (players - 1) // 2 and len(first) >= max(6, width + 1)
