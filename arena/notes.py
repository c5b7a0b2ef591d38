"""What a run has to tell beside its results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MAX_NAMED = 40


@dataclass(frozen=True)
class Note:
    """A sentence, with what kind of event it tells."""

    kind: Literal["interpreted", "one core", "left out", "dropped"]
    text: str

    def __str__(self) -> str:
        return self.text


def interpreted(label: str, reason: object) -> Note:
    """The note on a player or a game that is not compiled."""
    return Note("interpreted", f"{label} is interpreted: {reason}.")


@dataclass(frozen=True)
class LeftOut:
    """A player that does not play in a `game` (None: in any), or a file or class that is no entry."""

    name: str
    game: str | None
    reason: str


def describe_left_out(left_out: Sequence[LeftOut]) -> list[str]:
    """A sentence for each game and reason."""
    groups: dict[tuple[str | None, str], list[str]] = {}
    for entry in left_out:
        groups.setdefault((entry.game, entry.reason), []).append(entry.name)
    sentences = []
    for (game, reason), names in groups.items():
        who = f"Each of {list_names(names, MAX_NAMED)}" if len(names) > 1 else names[0]
        sentences.append(f"{who} sits out {game}: {reason}." if game else f"{who} is left out: {reason}.")
    return sentences


def list_names(names: Sequence[str], most: int) -> str:
    """The first names, and how many more there are."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return ", ".join(names)
