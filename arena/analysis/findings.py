"""What the tables show, in plain sentences."""

from collections.abc import Sequence

import pandas as pd

from arena.analysis.matches import has_liar, summary
from arena.ratings import cycles
from arena.ratings.board import ANY_ROLE
from arena.ratings.pairs import PairBoard
from arena.ratings.ranking import Ranking
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import GameResult

MAX_NAMED = 4
KINDS = {
    "nash": "reached a Nash equilibrium",
    "correlated": "reached only a correlated equilibrium",
    "coarse_correlated": "reached only a coarse correlated equilibrium",
    "inconclusive": "could not be judged",
    "none": "did not reliably reach an equilibrium",
}
UNEVEN = "the players met different opponents, which may explain the order"


def named(labels: list[str]) -> str:
    """A few labels, as one would say them."""
    if len(labels) > MAX_NAMED:
        labels = [*labels[: MAX_NAMED - 1], f"{len(labels) - MAX_NAMED + 1} others"]
    *others, last = labels
    return f"{', '.join(others)} and {last}" if others else last


def scope(schedules: list[Schedule]) -> str:
    """The size and the settings of a tournament."""
    settings = schedules[0].settings
    players = {label for schedule in schedules for label in schedule.labels}
    matches = sum(len(schedule.seating) for schedule in schedules)
    length = {"fixed": "", "hidden": " (hidden from the players)", "geometric": " on average"}[settings.length]
    if settings.stop_early:
        length += " unless stopped early"
    parts = [
        _count(len(players), "player", "players"),
        f"{_count(matches, 'match', 'matches')} of {_count(settings.rounds, 'round', 'rounds')}{length}",
        _count(settings.repetitions, "repetition", "repetitions"),
    ]
    if settings.noise > 0:
        parts.append(f"noise {settings.noise:g}")
    if any(seat.expected for schedule in schedules for seat in schedule.seats):
        parts.append("expected feedback")
    return ", ".join([*parts, f"seed {settings.seed}"])


def _count(number: int, singular: str, plural: str) -> str:
    return f"{number:,} {singular if number == 1 else plural}"


def of_rankings(rankings: Sequence[Ranking], seats: int = 2) -> list[str]:
    """For each role and group of one game: who leads, how surely, and what would change that."""
    groups = max(ranking.board.group for ranking in rankings)
    sentences = []
    if groups > 1:
        sentences.append(
            f"The players form {groups:,} groups that never met, so each group is ranked on its own: "
            "scores against different opponents cannot be compared."
        )
    for ranking in rankings:
        board = ranking.board
        role = board.role if seats > 1 else ANY_ROLE
        place = ", ".join(_name_board(role, board.group if groups > 1 else None))
        opening = f"{place[0].upper()}{place[1:]}, " if place else ""
        sentences.append(opening + _describe_lead(ranking))
        if seats == 2:
            sentences += _describe_upsets(ranking) + _describe_cycle(ranking)
    return sentences


def _name_board(role: str, group: int | None) -> list[str]:
    parts = [] if group is None else [f"in group {group}"]
    if role != ANY_ROLE:
        parts.append(f"as {role}")
    return parts


def _describe_lead(ranking: Ranking) -> str:
    table = ranking.table
    first = table.iloc[0]
    meaning = ranking.method.meaning
    if isinstance(ranking.board, PairBoard):
        meaning = ranking.method.meaning_elsewhere or meaning
    score = f"{first.score:.4g} ({meaning})"
    if len(table) == 1:
        return f"{first.player} scores {score}."
    leaders = table.player[table["rank"] == 1].tolist()
    close = table.player[(table.best_rank.fillna(0) == 1) & (table["rank"] > 1)].tolist()
    verb = "leads" if len(leaders) == 1 else "share the lead"
    text = f"{named(leaders)} {verb} with {score}"
    if close:
        text += f", but chance could explain the lead over {named(close)}: the leaders are not separated"
    if not ranking.board.same_opponents:
        return f"{text}; {UNEVEN}."
    if not close and pd.notna(first.best_rank) and len(leaders) < len(table):
        return f"{text}, clearly ahead of the rest."
    return f"{text}."


def _describe_upsets(ranking: Ranking) -> list[str]:
    upsets = ranking.upsets()
    if not upsets:
        return []
    gone, *others = upsets
    text = f"The winner depends on the field: without {gone}, {upsets[gone]} would lead."
    if others:
        text += f" Removing {named(others)} would change the winner too."
    return [text]


def _describe_cycle(ranking: Ranking) -> list[str]:
    cycle = cycles.strongest(ranking.board)
    if not cycle:
        return []
    unit = "" if isinstance(ranking.board, PairBoard) else " a round"
    return [f"No ranking tells all: {cycle}, each by at least {cycle.margin:.3g}{unit}."]


def of_overall(table: pd.DataFrame, same_opponents: bool) -> list[str]:
    """Who may be first across the games."""
    leaders = table[(table["rank"] == 1) | (table.best_rank.fillna(0) == 1)]
    keys = [name for name in ("role", "group") if name in table]
    sentences = []
    for _, rows in leaders.groupby(keys, sort=False):
        first = rows.iloc[0]
        place = ", ".join(["Over all games", *_name_board(first.role, first.get("group"))])
        verb = "leads" if len(rows) == 1 else "lead, and are not separated"
        text = f"{place}, {named(rows.player.tolist())} {verb}"
        sentences.append(f"{text}." if same_opponents else f"{text}; {UNEVEN}.")
    return sentences


def of_verdicts(table: pd.DataFrame) -> list[str]:
    """How many matches reached which kind of equilibrium of the one-shot game."""
    if len(table) == 1:
        return [str(table.explanation.iloc[0])]
    counts = table.verdict.value_counts()
    if len(counts) == 1:
        matches = "both" if len(table) == 2 else f"all {len(table):,}"
        outcome = f"{matches} matches {KINDS[counts.index[0]]}"
    else:
        parts = [f"{counts[verdict]:,} {text}" for verdict, text in KINDS.items() if verdict in counts]
        outcome = f"of {len(table):,} matches, {'; '.join(parts)}"
    return [f"With average play judged in the one-shot game, not the repeated one: {outcome}."]


def of_lies(result: GameResult) -> list[str]:
    """The match in which lies made a player's belief most wrong."""
    if not has_liar(result):
        return []
    table = summary(result)
    error = (table.believed_payoff - table.payoff).abs()
    if not error.any():
        return []
    row = table.iloc[int(error.argmax())]
    value = "" if pd.isna(row.value) else f" (the game's value is {row.value:.3g})"
    return [
        f"Lies misled most where {row.player} met {row.opponent}: the {row.role} believed that it earned "
        f"{row.believed_payoff:.3g} a round, and earned {row.payoff:.3g}{value}."
    ]
