"""Games from CSV and TSV tables."""

import json
import re
from pathlib import Path

import numpy as np

import arena
from arena import MatrixGame

from ..limits import check_size
from ..symmetry import make_symmetric, reveal_symmetry
from .one_number import may_be_symmetric

# A whole phrase of a title, so that "asymmetric" and "not zero-sum" say nothing.
_DECLARATION = re.compile(r"(an? )?(?P<kind>symmetric|(symmetric )?zero[- ]?sum)( game)?", re.I)


@arena.register_reader(".csv", ".tsv", ".txt")
def read_csv(path: Path) -> MatrixGame:
    """The game in a table. One that has a number in each cell and may be symmetric must say what it is."""
    return _read_game(path, symmetric=False, zero_sum=False)


@arena.register(examples=['table("examples/games/dilemma.csv", symmetric=True)'])
def table(path: str | Path, symmetric: bool = False, zero_sum: bool = False) -> MatrixGame:
    """The game in a CSV or TSV file, with a say in how one number in each cell is read.

    The number is the row player's payoff. With `zero_sum=True` the column player gets its negative. With
    `symmetric=True` the column player has the same table, for its own action against the other's.
    """
    if symmetric and zero_sum:
        raise arena.InputError("table: choose symmetric=True or zero_sum=True, not both.")
    return _read_game(Path(str(path)), symmetric, zero_sum)


def _read_game(path: Path, symmetric: bool, zero_sum: bool) -> MatrixGame:
    contents = arena.read_table(path)
    try:
        game = _build_game(contents)
        has_one_number = contents.cells.ndim == 2
        if has_one_number and not (symmetric or zero_sum):
            kind = _find_declared_kind((*contents.above, contents.corner))
            if kind is None and may_be_symmetric(game, contents.corner):
                raise arena.InputError(_describe_doubt(path))
            symmetric = kind == "symmetric"
        if zero_sum and not game.constant_sum:
            raise arena.InputError("The table gives every player's payoffs, and they are not zero-sum.")
        if symmetric:
            return make_symmetric(game, mirror=has_one_number)
        return reveal_symmetry(game)
    except arena.InputError as error:
        raise arena.InputError(f"In {path}: {error}") from None


def _build_game(contents: arena.Table) -> MatrixGame:
    labels = (contents.rows, contents.columns, *contents.further_labels)
    shape = contents.cells.shape[: len(labels)]
    actions = [names or [str(action) for action in range(size)] for names, size in zip(labels, shape, strict=True)]
    if contents.cells.ndim == 2:
        return MatrixGame(contents.cells, actions=actions)
    check_size(shape, "The game")
    return MatrixGame.of(np.moveaxis(contents.cells, -1, 0), actions=actions)


def _find_declared_kind(lines: tuple[str, ...]) -> str | None:
    """What the texts above the table and in its corner say it is: "symmetric", "zero-sum" or nothing."""
    phrases = re.split(r"[,;:.()#]| - ", ",".join(lines))
    matches = [_DECLARATION.fullmatch(phrase.strip()) for phrase in phrases]
    kinds = {match["kind"].casefold() for match in matches if match}
    if not kinds:
        return None
    return "symmetric" if kinds == {"symmetric"} else "zero-sum"


def _describe_doubt(path: Path) -> str:
    quoted = json.dumps(path.as_posix(), ensure_ascii=False)
    return (
        "With one number in each cell, this could be a symmetric game, such as a dilemma, or a zero-sum one. Write "
        '"symmetric" or "zero-sum" on a line above the table, or name the game as '
        f"table({quoted}, symmetric=True) or table({quoted}, zero_sum=True), or write a pair such as (3, 0) in each "
        "cell."
    )
