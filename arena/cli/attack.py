"""`arena attack`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.options import Effort, Json, Request
from arena.errors import InputError, note, printable

if TYPE_CHECKING:
    from arena.attacks.result import Attack

LONGEST_SPEC = 1_000  # that is printed
COLUMNS = [
    *("victim", "role", "payoff", "payoff_low", "payoff_high"),
    *("victim_payoff", "victim_payoff_low", "victim_payoff_high", "exact"),
]


def attack(
    game: Annotated[str, typer.Argument(metavar="GAME", help="The spec or file of a game of two seats.")],
    victims: Annotated[list[str], typer.Argument(metavar="[ROLE=]PLAYER...", help="Specs, groups, files or folders.")],
    goal: Annotated[
        str, typer.Option(help="exploit, to earn the most; or hurt, to hold the player lowest.")
    ] = "exploit",
    role: Annotated[str | None, typer.Option(help="The players' role. Default: the last that each can play.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="The length of a match.")] = 200,
    noise: Annotated[float, typer.Option(metavar="P", help="The chance that a move is replaced by another.")] = 0.0,
    length: Annotated[str, typer.Option(help="fixed, hidden from the players, or geometric.")] = "fixed",
    feedback: Annotated[str | None, typer.Option(help="bandit withholds all but a player's own payoff.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides every random draw.")] = 0,
    effort: Effort = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one move of a file.")] = 5.0,
    match_time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For all its moves in a match, as in arena run.")
    ] = None,
    memory_limit: Annotated[float, typer.Option(metavar="GB", help="For a match with a file.")] = 2.0,
    out: Annotated[Path | None, typer.Option(metavar="FILE.json", help="Save the adversary, as a player.")] = None,
    json: Json = False,
) -> None:
    """Find the adversary that does best against each player. Ctrl-C ends a search with the best so far."""
    import pandas as pd

    from arena.api import save
    from arena.attacks.attacker import Attacker
    from arena.attacks.posing import pose_problems
    from arena.scheduling.settings import ExecutionOptions, MatchSettings

    settings = MatchSettings(rounds, 1, seed, noise, length, feedback, points=1)  # type: ignore[arg-type]
    limits = ExecutionOptions(time_limit=time_limit, match_time_limit=match_time_limit, memory_limit=memory_limit)
    entries = Request(game, victims).entries
    if role and isinstance(entries, dict):
        raise InputError("Give the roles either with --role or as ROLE=PLAYER, not both.")
    attacks: list[Attack] = []
    with contextlib.redirect_stdout(sys.stderr):  # what a player prints is no result
        problems = pose_problems(game, {role: entries} if role else entries, goal, settings, effort, limits)  # type: ignore[arg-type]
        if out:
            _check_out(out, len(problems))
        for problem in problems:
            attacks.append(Attacker(problem).run())
            if attacks[-1].interrupted:
                note(f"Stopped. The adversary of {problem.victim.label} is the best so far.")
                break
    if out:
        note(f"The adversary is saved as {save(attacks[0].adversary, out)}, which any tournament can enter.")
    table = pd.DataFrame([vars(its) | {"adversary": _spec_of(its)} for its in attacks])
    if json:
        output.as_json(attacks=table)
        return
    aim = "earns most" if goal == "exploit" else "leaves each player least"
    output.heading(f"{attacks[0].game}: the adversary that {aim}, in payoff per round")
    output.table(table[COLUMNS])
    print()
    for its in attacks:
        _explain(its)


def _check_out(out: Path, n_victims: int) -> None:
    """Now, so that no search is made in vain."""
    if n_victims > 1:
        raise InputError(f"--out saves one adversary, but there are {n_victims} players; attack one at a time.")
    if out.suffix.lower() != ".json" or not out.parent.is_dir():
        raise InputError(f"Cannot save the adversary as {out}: name a .json file in a folder that exists.")


def _explain(attack: "Attack") -> None:
    output.say([f"Against {attack.victim}: {attack.description} {attack.verdict}"], "• ")
    spec = _spec_of(attack)
    print(f"  {printable(spec)}" if spec and len(spec) <= LONGEST_SPEC else "  It has no short spec; --out saves it.")


def _spec_of(attack: "Attack") -> str | None:
    from arena.core.strategy import Strategy

    return repr(attack.adversary) if isinstance(attack.adversary, Strategy) else None
