"""The columns of a log of matches, by their usual names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import InputError

# Words for the two sides that only a match has. The others below may stand in the table of a game too.
MATCH_SIDES = {"home": "away", "white": "black", "winner": "loser"}
SIDES = (
    {*MATCH_SIDES, "1", "a", "one", "row", "first", "left", "own", "for", "winning"},
    {*MATCH_SIDES.values(), "2", "b", "two", "column", "col", "second", "right", "against", "losing"}
    | {"opponent", "opp", "rival", "other", "visitor", "visiting"},
)
PLAYERS = {"player", "p", "team", "model", "agent", "bot", "strategy", "engine", "name", "id"}
FILLERS = {"of", "num", "number", "no", "total", "mean", "avg", "average", "final", "s"}
KINDS = {
    "payoff": {"payoff", "payoffs", "reward", "return", "points", "pts", "goals"},
    "score": {"score", "scores"},
    "result": {"result", "outcome"},
    "margin": {"margin", "lead"},
    "rate": {"winrate", "win rate", "win ratio", "win share", "win fraction", "win probability", "win prob", "rate"}
    | {"win %", "wins %", "win percent", "win percentage", "win pct", "win rate %", "winrate %", "%", "pct"},
    "wins": {"wins", "won", "win", "games won", "w"},
    "losses": {"losses", "lost", "loss", "games lost", "l"},
    "draws": {"draws", "drawn", "draw", "ties", "tie", "tied", "d"},
    "games": {"games", "matches", "n", "count", "played", "games played", "matches played", "n games", "n matches"},
}
USUAL_COLUMNS = (
    "A log has the columns player, opponent and score; or player, opponent, score and opponent_score; or winner and "
    "loser; or player, opponent, games and win_rate."
)


@dataclass(frozen=True)
class Header:
    """The `names` of the columns, and the `places` of those that are understood, by kind and side (0 or 1)."""

    names: tuple[str, ...]
    places: dict[tuple[str, int], int]

    def find(self, kind: str, side: int = 0) -> int | None:
        """The place of a column, if there is one."""
        return self.places.get((kind, side))


def split_words(name: str) -> list[str]:
    """The words and numbers of a name such as "HomeTeam" or "player_1", in lower case."""
    return re.findall(r"[^\W\d_]+|\d+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def read_header(names: Sequence[str]) -> Header | None:
    """The header of a log, or None if the names are not a log's."""
    words = [split_words(name) for name in names]
    counts_from_zero = any("0" in name_words and len(name_words) > 1 for name_words in words)
    if counts_from_zero:  # player_0 and player_1
        renumbered = {"0": "1", "1": "2"}
        words = [[renumbered.get(word, word) for word in name_words] for name_words in words]
    has_loser = any("loser" in name_words for name_words in words)
    columns: dict[tuple[str, int], list[int]] = {}
    for place, name_words in enumerate(words):
        if key := _classify(name_words, has_loser):
            columns.setdefault(key, []).append(place)
    has_outcome = has_loser or any(kind not in ("player", "games", "draws", "losses") for kind, _ in columns)
    has_players = ("player", 0) in columns and ("player", 1) in columns
    if not has_players or not (has_outcome or ["opponent"] in words):
        return None
    return Header(tuple(names), {key: _choose(places, names, words) for key, places in columns.items()})


def _classify(words: list[str], has_loser: bool) -> tuple[str, int] | None:
    """A column's kind and side."""
    if not has_loser and "winner" in words and set(words) <= {"winner", *PLAYERS}:
        return "winner", 0
    side = 1 if SIDES[1] & set(words) else 0
    rest = " ".join(word for word in words if word not in SIDES[0] | SIDES[1] | PLAYERS | FILLERS)
    if not rest:
        is_player = bool(set(words) - {"id", "p"} - FILLERS) and not {"for", "against"} & set(words)
        return ("player", side) if is_player else None
    return next(((kind, side) for kind, spellings in KINDS.items() if rest in spellings), None)


def _choose(places: list[int], names: Sequence[str], words: list[list[str]]) -> int:
    """Of columns that mean the same, the one that says so most plainly: "player" before "player_id" or "home"."""
    places = [place for place in places if "id" not in words[place]] or places
    places = [place for place in places if {*PLAYERS, "opponent"} & set(words[place])] or places
    if len(places) > 1:
        raise InputError(
            f"the columns {names[places[0]]!r} and {names[places[1]]!r} mean the same; keep one. {USUAL_COLUMNS}"
        )
    return places[0]
