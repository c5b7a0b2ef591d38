"""`arena solve`."""

import itertools
import math
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli import output
from arena.cli.output import Json

if TYPE_CHECKING:
    from arena.equilibria.solution import Solution

MAX_SHOWN = 100  # equilibria, or actions in one of them
MAX_CORRELATED_CELLS = 400  # unless they are asked for


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A spec, or a .csv, .tsv or .nfg file.")],
    correlated: Annotated[bool, typer.Option("--correlated", help="Find correlated equilibria at any size.")] = False,
    json: Json = False,
) -> None:
    """Find a game's Nash equilibria, and the correlated equilibria with the best welfare."""
    from arena.equilibria.solution import solve
    from arena.interfaces.matrix import MatrixGame

    solution = solve(game)
    solved, seats = solution.game, solution.game.seats
    is_small = isinstance(solved, MatrixGame) and len(seats) > 1 and solved.payoffs[0].size <= MAX_CORRELATED_CELLS
    joint = {kind: getattr(solution, kind) for kind in ("correlated", "coarse_correlated") if correlated or is_small}
    if json:
        return output.as_json(
            game=solved.label,
            roles=[seat.role for seat in seats],
            actions=[list(seat.options) for seat in seats],
            equilibria=solution.equilibria,
            payoffs=[solution.expected(profile) for profile in solution.equilibria],
            values=solution.values,
            complete=solution.complete,
            method=solution.method,
            **{kind: vars(found) for kind, found in joint.items()},
        )
    _show_equilibria(solution)
    for kind, found in joint.items():
        output.heading(f"The best {kind.replace('_', ' ')} equilibrium pays {_numbers(found.payoffs, seats)}")
        cells = zip(itertools.product(*(seat.options for seat in seats)), found.distribution.flat, strict=True)
        rows = [[*actions, f"{chance:.4g}"] for actions, chance in cells if chance > 0]
        output.grid([*(seat.role for seat in seats), "chance"], rows, [False] * len(seats) + [True])


def _show_equilibria(solution: "Solution") -> None:
    seats, count = solution.game.seats, len(solution.equilibria)
    found = f"{count:,} {'extreme ' * (solution.complete and count > 1)}{'equilibrium' if count == 1 else 'equilibria'}"
    whole = "There is no other" + (" that is not a mixture of these." if count > 1 else ".")
    output.say(
        [f"{solution.game.label}: {found}, {solution.method}. {whole if solution.complete else 'There may be others.'}"]
    )
    if solution.values:
        output.say(
            [
                "The value is "
                + " and ".join(
                    f"{_numbers([value], [seat])} for the {seat.role}"
                    for value, seat in zip(solution.values, seats, strict=True)
                )
                + "."
            ]
        )
    rows = []
    for number, profile in enumerate(solution.equilibria[:MAX_SHOWN]):
        shares: Any = solution.exact[number] if solution.exact else profile
        strategies = [_strategy(seat.options, own) for seat, own in zip(seats, shares, strict=True)]
        rows.append([str(number), *strategies, _numbers(solution.expected(profile) or (), seats)])
    if rows:
        print()
        output.grid(["#", *(seat.role for seat in seats), "payoffs"], rows)
    if count > MAX_SHOWN:
        output.say([f"--json lists the other {count - MAX_SHOWN:,} too."])


def _strategy(actions: Any, shares: Any) -> str:
    used = [
        f"{action}:\N{NO-BREAK SPACE}{share if getattr(share, 'denominator', 10**9) < 10**7 else f'{float(share):.4g}'}"
        for action, share in zip(actions, shares, strict=True)
        if share > 0
    ]
    return ", ".join(used[:MAX_SHOWN]) + f" and {len(used) - MAX_SHOWN:,} more" * (len(used) > MAX_SHOWN)


def _numbers(values: Any, seats: Any) -> str:
    """Payoffs to a millionth of their seats' ranges."""
    digits = [6 - math.floor(math.log10(seat.high - seat.low or 1)) for seat in seats]
    return ", ".join(f"{round(value, count):z.15g}" for value, count in zip(values, digits, strict=False))
