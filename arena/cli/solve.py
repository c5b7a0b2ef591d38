"""`arena solve`."""

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.game_view import show_game
from arena.cli.options import Json
from arena.core.matrix_game import MatrixGame
from arena.core.seat import Seat

if TYPE_CHECKING:
    from arena.equilibria.correlated import Correlated
    from arena.equilibria.solution import Solution

MAX_SHOWN = 100  # equilibria, or actions in one of them
MAX_NAMED = 12  # continua, or equilibria in a sentence
MAX_CORRELATED_CELLS = 400  # unless they are asked for


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A spec, or a .csv, .tsv or .nfg file.")],
    correlated: Annotated[bool, typer.Option("--correlated", help="Find correlated equilibria at any size.")] = False,
    json: Json = False,
) -> None:
    """Find a game's Nash equilibria, and the correlated equilibria with the best welfare."""
    from arena.equilibria.solution import solve

    solution = solve(game)
    joint = {}
    if correlated or _is_small(solution):
        joint = {"correlated": solution.correlated, "coarse_correlated": solution.coarse_correlated}
    if json:
        _print_json(solution, joint)
        return
    show_game(solution.game)
    output.say([_summarise(solution), *_describe_value(solution)])
    _show_equilibria(solution)
    for kind, best in joint.items():
        _show_correlated(kind.replace("_", " "), best, solution.game.seats)


def _is_small(solution: "Solution") -> bool:
    game = solution.game
    return isinstance(game, MatrixGame) and len(game.seats) > 1 and game.payoffs[0].size <= MAX_CORRELATED_CELLS


def _print_json(solution: "Solution", joint: dict[str, "Correlated"]) -> None:
    seats = solution.game.seats
    output.as_json(
        game=solution.game.label,
        roles=[seat.role for seat in seats],
        actions=[list(seat.options) for seat in seats],
        equilibria=solution.equilibria,
        payoffs=[solution.expected(profile) for profile in solution.equilibria],
        values=solution.values,
        complete=solution.complete,
        method=solution.method,
        sources=solution.sources,
        continua=solution.continua,
        components=solution.components,
        **{kind: vars(best) for kind, best in joint.items()},
    )


def _summarise(solution: "Solution") -> str:
    count = len(solution.equilibria)
    noun = "equilibrium" if count == 1 else "equilibria"
    if not solution.complete:
        return f"{solution.game.label}: {count:,} {noun}, {solution.method}. There may be others."
    origin = solution.method
    from_nashpy = solution.sources.count("nashpy")
    if from_nashpy == count:
        origin = f"from nashpy, confirmed {solution.method}"
    elif from_nashpy:
        origin = f"{from_nashpy:,} from nashpy and {count - from_nashpy:,} more {solution.method}"
    if solution.continua == []:
        return f"{solution.game.label}: {count:,} {noun}, {origin}. There is no other."
    others = "Every other lies in a continuum that some of them span."
    return f"{solution.game.label}: {count:,} extreme {noun}, {origin}. {others}"


def _describe_value(solution: "Solution") -> list[str]:
    if not solution.values:
        return []
    pairs = zip(solution.values, solution.game.seats, strict=True)
    shares = [f"{_format_payoffs([value], [seat])} for the {seat.role}" for value, seat in pairs]
    return [f"The value is {' and '.join(shares)}."]


def _show_equilibria(solution: "Solution") -> None:
    seats = solution.game.seats
    rows = []
    for number, profile in enumerate(solution.equilibria[:MAX_SHOWN]):
        chances = solution.exact[number] if solution.exact else profile
        strategies = [_format_strategy(seat.options, chances[index]) for index, seat in enumerate(seats)]
        payoffs = _format_payoffs(solution.expected(profile) or (), seats)
        rows.append([str(number), *strategies, payoffs, solution.sources[number]])
    if rows:
        print()
        output.grid(["#", *(seat.role for seat in seats), "payoffs", "source"], rows)
    if len(solution.equilibria) > MAX_SHOWN:
        output.say([f"--json lists the other {len(solution.equilibria) - MAX_SHOWN:,} too."])
    sentences = _describe_continua(solution)
    if sentences:
        output.say(["", *sentences])


def _describe_continua(solution: "Solution") -> list[str]:
    continua = solution.continua or []
    sentences = [
        f"Equilibria {_list_numbers(members)} span a continuum: every mixture of them is an equilibrium."
        for members in continua[:MAX_NAMED]
    ]
    if len(continua) > MAX_NAMED:
        sentences.append(f"--json lists all {len(continua):,} continua.")
    alone = [members[0] for members in solution.components or () if len(members) == 1]
    if len(alone) == len(solution.equilibria) == 1:
        return sentences
    if len(alone) == 1:
        sentences.append(f"Equilibrium {alone[0]} stands alone.")
    elif alone:
        sentences.append(f"Equilibria {_list_numbers(alone)} each stand alone.")
    return sentences


def _list_numbers(numbers: Sequence[int]) -> str:
    if len(numbers) > MAX_NAMED:
        return f"{', '.join(map(str, numbers[:MAX_NAMED]))} and {len(numbers) - MAX_NAMED:,} more"
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


def _show_correlated(kind: str, best: "Correlated", seats: Sequence[Seat]) -> None:
    output.heading(f"The best {kind} equilibrium pays {_format_payoffs(best.payoffs, seats)}")
    cells = zip(itertools.product(*(seat.options for seat in seats)), best.distribution.flat, strict=True)
    rows = [[*actions, f"{chance:.4g}"] for actions, chance in cells if chance > 0]
    output.grid([*(seat.role for seat in seats), "chance"], rows, [False] * len(seats) + [True])


def _format_strategy(actions: Sequence[str], chances: Iterable[Fraction | float]) -> str:
    pairs = zip(actions, chances, strict=True)
    used = [f"{action}:\N{NO-BREAK SPACE}{_format_chance(chance)}" for action, chance in pairs if chance > 0]
    if len(used) > MAX_SHOWN:
        return f"{', '.join(used[:MAX_SHOWN])} and {len(used) - MAX_SHOWN:,} more"
    return ", ".join(used)


def _format_chance(chance: Fraction | float) -> str:
    if isinstance(chance, Fraction) and chance.denominator < 10**7:
        return str(chance)
    return f"{float(chance):.4g}"


def _format_payoffs(payoffs: Sequence[float], seats: Sequence[Seat]) -> str:
    """Payoffs to a millionth of their seats' ranges."""
    spans = [seat.span for seat in seats]
    digits = [6 - math.floor(math.log10(span or 1)) for span in spans]
    return ", ".join(f"{round(payoff, count):z.15g}" for payoff, count in zip(payoffs, digits, strict=False))
