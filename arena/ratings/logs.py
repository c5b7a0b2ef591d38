"""What the rows of a log say: who met whom, and how each match ended."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from arena.core.numerics import Floats, Ints
from arena.errors import InputError
from arena.inputs.csv.grid import INVISIBLE
from arena.inputs.csv.log_columns import USUAL_COLUMNS, split_words
from arena.inputs.csv.log_rows import Log
from arena.ratings.match_results import MAX_WITH_INTERVALS, OFTEN, MatchResults, check_all_played, summarise
from arena.ratings.square_tables import MEANINGS, ROUNDING, TOTALS, Cells, Reading

DRAWN = {"d", "draw", "drawn", "drew", "t", "tie", "tied", "tie (bothbad)", "=", "1/2-1/2", "½-½", "½"}
RESULTS = (
    dict.fromkeys(["w", "win", "won", "true", "yes", "1-0"], 1.0)
    | dict.fromkeys(["l", "loss", "lose", "lost", "false", "no", "0-1"], 0.0)
    | dict.fromkeys(DRAWN, 0.5)
)
_TWO_SCORES = re.compile(r"(\d+(?:\.\d+)?) ?[-–:] ?(\d+(?:\.\d+)?)")
SAY_WHICH = 'say which with --cells (in Python, cells="..."): win_rates, percent or margins'


@dataclass(frozen=True, eq=False)
class _Rows:
    """A log, with each row's players as numbers and its count of games."""

    log: Log
    player: Ints
    opponent: Ints
    games: Floats

    @property
    def are_single_games(self) -> bool:
        """Whether no row sums up several games, which would hide their spread."""
        return bool(self.games.max() <= 1)

    def name(self, column: int) -> str:
        """A column's heading, quoted for a message."""
        return repr(self.log.header.names[column])

    def score(self, own: Floats, other: Floats) -> MatchResults:
        """The results of rows with a score for each player."""
        return MatchResults(self.player, self.opponent, own, other, self.games)

    def count(self, wins: Floats, losses: Floats, draws: Floats | None = None) -> MatchResults:
        """The results of rows that count games. A win pays 1, and a draw half."""
        games = np.concatenate([wins, losses, np.zeros(len(wins)) if draws is None else draws])
        own = np.repeat([1, 0, 0.5], len(wins))
        return MatchResults(np.tile(self.player, 3), np.tile(self.opponent, 3), own, 1 - own, games)


@dataclass(frozen=True, eq=False)
class _Interpretation:
    """The results, and how the columns were read. A mean payoff of several games shows no spread."""

    results: MatchResults
    how: str
    has_spread: bool = True


def read_log(log: Log, cells: Cells | None) -> Reading:
    """The results in a log. `cells` says what a single column of results holds."""
    if not log.rows:
        raise InputError("the log has a header, but no match.")
    players, player, opponent = _number_players(log)
    rows = _Rows(log, player, opponent, _count_games(log))
    interpretation = _interpret(rows, cells)
    results = interpretation.results
    note = f"The log was read with {interpretation.how}."
    games = log.header.find("games")
    if games is not None:
        note += f" {rows.name(games)} counts each row's games."
    if results.is_mirrored():
        results = results.halve()
        note += " Every match is listed from both sides, and counts once."
    plays_alone = len(players) == 1 and (results.games > 0).any()
    if not plays_alone:
        check_all_played(results, players)
    pairs = summarise(results, players, interpretation.has_spread)
    if pairs.errors is None:
        note += f" Intervals need {OFTEN} known outcomes for most pairs, and at most {MAX_WITH_INTERVALS} players."
    return Reading(pairs, note)


def _number_players(log: Log) -> tuple[tuple[str, ...], Ints, Ints]:
    names = [name for side in (0, 1) for name in log.texts(log.header.places["player", side])]
    players = sorted(set(names))
    spellings: dict[str, str] = {}
    for player in players:
        other = spellings.setdefault(_simplify(player), player)
        if other != player:
            raise InputError(f"{other!r} and {player!r} may be one player; spell them alike, or rename one.")
    numbers = {player: number for number, player in enumerate(players)}
    first, second = np.array([numbers[name] for name in names]).reshape(2, -1)
    return tuple(players), first, second


def _simplify(name: str) -> str:
    """A name without what tells two spellings of it apart: case, width, invisible marks and a final stop."""
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold().rstrip(".,;")


def _check_range(log: Log, column: int, numbers: Floats, most: Floats | float, meaning: str) -> None:
    outside = (numbers < 0) | (numbers > most)
    if outside.any():
        row = int(outside.argmax())
        raise log.refuse(row, column, f"is {numbers[row]:g}, which does not fit {meaning}")


def _parse_counts(log: Log, column: int, most: Floats | float = np.inf) -> Floats:
    counts = log.numbers(column, counts=True)
    _check_range(log, column, counts, most, "a count of games")
    return counts


def _count_games(log: Log) -> Floats:
    column = log.header.find("games")
    if column is None:
        return np.ones(len(log.rows))
    games = _parse_counts(log, column)
    if len(games) > 2 and games[0] <= 1 and (np.diff(games) == 1).all():
        raise InputError(f"the column {log.header.names[column]!r} seems to number the rows, not count games; drop it.")
    return games


def _interpret(rows: _Rows, cells: Cells | None) -> _Interpretation:
    """By the first layout that the header fits."""
    header = rows.log.header
    if "loser" in split_words(header.names[header.places["player", 1]]):
        return _read_winners_and_losers(rows)
    for kind in ("payoff", "score", "result"):
        own = header.find(kind)
        other = header.find(kind, 1)
        if own is not None and other is not None:
            return _read_two_scores(rows, own, other, cells)
    wins = header.find("wins")
    if wins is not None and (_find_losses(rows) is not None or header.find("games") is not None):
        return _read_counts(rows, wins)
    for kind in ("rate", "result", "winner", "score", "payoff", "margin", "wins"):
        column = header.find(kind)
        if column is not None:
            return _read_one_column(rows, column, kind, cells)
    raise InputError(f"no column tells how the first player's matches ended. {USUAL_COLUMNS}")


def _read_winners_and_losers(rows: _Rows) -> _Interpretation:
    drawn = _flag_draws(rows.log)
    column = rows.log.header.find("wins")
    wins = rows.games if column is None else _parse_counts(rows.log, column)
    results = rows.count(wins * (1 - drawn), np.zeros(len(wins)), wins * drawn)
    return _Interpretation(results, "a winner and a loser in each row: a win pays 1")


def _flag_draws(log: Log) -> Floats:
    """1 for each row whose "winner" and "loser" drew, and 0 for the others."""
    draws_column = log.header.find("draws")
    if draws_column is not None:
        return _parse_flags(log, draws_column)
    result_column = log.header.find("result")
    if result_column is not None:
        return np.array([text.casefold() in DRAWN for text in log.texts(result_column)], float)
    return np.zeros(len(log.rows))


def _parse_flags(log: Log, column: int) -> Floats:
    flags = {"1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "false": 0.0, "no": 0.0}
    texts = [text.casefold() for text in log.texts(column)]
    for row, text in enumerate(texts):
        if text not in flags:
            raise log.refuse(row, column, f"is {text!r}; write 1 or 0")
    return np.array([flags[text] for text in texts])


def _read_two_scores(rows: _Rows, own: int, other: int, cells: Cells | None) -> _Interpretation:
    names = f"{rows.name(own)} and {rows.name(other)}"
    if cells is None and not rows.are_single_games:
        raise InputError(
            f"with a count of games, {names} may be mean payoffs or wins; say which with --cells (cells=)."
        )
    if cells == "wins":
        return _Interpretation(
            rows.count(_parse_counts(rows.log, own), _parse_counts(rows.log, other)), f"{names} as counts of wins"
        )
    if cells not in (None, "payoffs"):
        raise InputError(f"the columns {names} can be payoffs or wins, but not {cells}.")
    results = rows.score(rows.log.numbers(own), rows.log.numbers(other))
    return _Interpretation(results, f"{names} as payoffs, of which the higher wins", rows.are_single_games)


def _find_losses(rows: _Rows) -> int | None:
    header = rows.log.header
    return header.places.get(("losses", 0), header.find("wins", 1))


def _read_counts(rows: _Rows, column: int) -> _Interpretation:
    log = rows.log
    has_games = log.header.find("games") is not None
    wins = _parse_counts(log, column, rows.games if has_games else np.inf)
    draws_column = log.header.find("draws")
    draws = np.zeros(len(wins)) if draws_column is None else _parse_counts(log, draws_column)
    losses_column = _find_losses(rows)
    losses = rows.games - wins - draws if losses_column is None else _parse_counts(log, losses_column)
    if has_games:
        excess = (losses < 0) | (wins + losses + draws > rows.games)
        if excess.any():
            raise log.refuse(int(excess.argmax()), column, "and the other counts add up to more than the games")
        draws = rows.games - wins - losses
    return _Interpretation(rows.count(wins, losses, draws), f"{rows.name(column)} as counts of wins")


def _read_one_column(rows: _Rows, column: int, kind: str, cells: Cells | None) -> _Interpretation:
    if kind == "winner" or (kind != "rate" and not rows.log.has_numbers(column) and _is_words(rows.log, column)):
        return _read_words(rows, column, kind)
    numbers = rows.log.numbers(column)
    cells = cells or _infer_cells(rows, numbers, column, kind)
    if cells == "margins":
        return _Interpretation(
            rows.score(numbers, -numbers), f"{rows.name(column)} as the margin", rows.are_single_games
        )
    if cells == "payoffs":
        partners = _find_partners(rows)
        if partners is None:
            raise InputError(
                f"{rows.name(column)} lacks the opponents' payoffs; add a column opponent_score, or {SAY_WHICH}."
            )
        how = f"{rows.name(column)} as payoffs, pairing the two players' rows in their order"
        return _Interpretation(rows.score(numbers, numbers[partners]), how, rows.are_single_games)
    if cells == "wins":
        return _read_wins(rows, column)
    _check_range(rows.log, column, numbers, TOTALS[cells], MEANINGS[cells])
    shares = numbers / TOTALS[cells]
    if rows.are_single_games and np.isin(shares, [0, 0.5, 1]).all():
        return _Interpretation(rows.score(shares, 1 - shares), f"{rows.name(column)} as a win, a draw or a loss")
    results = rows.count(rows.games * shares, rows.games * (1 - shares))
    return _Interpretation(results, f"{rows.name(column)} as {MEANINGS[cells]}")


def _read_wins(rows: _Rows, column: int) -> _Interpretation:
    """Wins out of the row's games; without those, the losses are in the opponent's own rows."""
    if rows.log.header.find("games") is not None:
        return _read_counts(rows, column)
    if _find_partners(rows) is None:
        raise InputError(
            f"{rows.name(column)} counts wins, but nothing counts the losses; add a column losses or games."
        )
    wins = _parse_counts(rows.log, column)
    return _Interpretation(rows.count(wins, np.zeros(len(wins))), f"{rows.name(column)} as counts of wins")


def _infer_cells(rows: _Rows, numbers: Floats, column: int, kind: str) -> Cells:
    """What a single column of numbers holds."""
    if kind == "rate":
        return "percent" if numbers.max() > 1 else "win_rates"
    if kind == "margin":
        return "margins"
    if kind == "wins":
        return "win_rates" if numbers.max() <= 1 else "wins"
    partners = _find_partners(rows)
    if partners is not None and kind == "payoff":
        return "payoffs"
    if np.isin(numbers, [0, 0.5, 1]).all():
        return "win_rates"
    if np.isin(numbers, [-1, 0, 1]).all():
        return "margins"
    are_shares = numbers.min() >= 0 and numbers.max() <= 1
    if partners is None and are_shares and kind != "payoff":
        return "win_rates"
    if partners is not None and kind == "score":
        totals = numbers + numbers[partners]
        if are_shares and np.allclose(totals, 1, atol=ROUNDING):
            return "win_rates"
        are_percent = numbers.min() >= 0 and np.allclose(totals, 100, atol=100 * ROUNDING)
        return "percent" if are_percent else "payoffs"
    raise InputError(
        f"{rows.name(column)} does not tell who won. Write 1, 0.5 or 0; add a column opponent_score; or {SAY_WHICH}."
    )


def _find_partners(rows: _Rows) -> Ints | None:
    """For each row, the one that shows the same match from the other side, if all have one."""
    forward = np.lexsort((rows.opponent, rows.player))
    backward = np.lexsort((rows.player, rows.opponent))
    is_mirrored = (rows.player[forward] == rows.opponent[backward]) & (rows.opponent[forward] == rows.player[backward])
    if not is_mirrored.all():
        return None
    partners = np.empty_like(forward)
    partners[forward] = backward
    return partners


def _is_words(log: Log, column: int) -> bool:
    """Whether a column is not just numbers with a slip among them."""
    texts = log.texts(column)
    return 2 * sum(bool(re.fullmatch(r"[-+]?[\d.,]+%?", text)) for text in texts) < len(texts)


def _read_words(rows: _Rows, column: int, kind: str) -> _Interpretation:
    log = rows.log
    texts = [text.casefold() for text in log.texts(column)]
    readings = [_parse_names(log, texts), _parse_sides(log, texts)]
    if kind != "winner":
        readings.insert(0, np.array([RESULTS.get(text, np.nan) for text in texts]))
    shares = min(readings, key=lambda reading: np.isnan(reading).sum())
    if not np.isnan(shares).any():
        return _Interpretation(rows.score(shares, 1 - shares), f"{rows.name(column)} as a win, a draw or a loss")
    scores = [match.groups() for match in map(_TWO_SCORES.fullmatch, texts) if match]
    if len(scores) == len(texts):
        own, other = np.array(scores, float).T
        return _Interpretation(rows.score(own, other), f"{rows.name(column)} as two payoffs, of which the higher wins")
    row = int(np.isnan(shares).argmax())
    cure = "the winner's name or draw" if kind == "winner" else "win, draw or loss"
    raise log.refuse(row, column, f"is {log.texts(column)[row]!r}; write {cure} in every row")


def _parse_names(log: Log, texts: list[str]) -> Floats:
    """The first player's share in each row, where the text is the winner's name; else NaN."""
    players, opponents = (log.texts(log.header.places["player", side]) for side in (0, 1))
    shares = []
    for text, player, opponent in zip(texts, players, opponents, strict=True):
        names = {player.casefold(): 1.0, opponent.casefold(): 0.0}
        shares.append(names.get(text, 0.5 if text in DRAWN else np.nan))
    return np.array(shares)


def _parse_sides(log: Log, texts: list[str]) -> Floats:
    """The same, where the text names the winner's column, as "model_a", "home" or "H" do."""
    spellings = []
    for side in (0, 1):
        name = log.header.names[log.header.places["player", side]]
        words = [word for word in split_words(name) if not word.isdigit()]
        spellings.append({name.casefold(), *words, *(word[0] for word in words)})
    shares = dict.fromkeys(DRAWN, 0.5)
    shares |= dict.fromkeys(spellings[0] - spellings[1], 1.0)
    shares |= dict.fromkeys(spellings[1] - spellings[0], 0.0)
    return np.array([shares.get(text, np.nan) for text in texts])
