"""`arena evolve`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import output
from arena.cli.options import Json, Request, with_request
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.evolution.evolve import Evolution
    from arena.results import Results


@with_request
def evolve(
    request: Request,
    process: Annotated[str, typer.Option(help="replicator or moran.")] = "replicator",
    generations: Annotated[float | None, typer.Option(help="How long the population evolves.")] = None,
    start: Annotated[list[str] | None, typer.Option(metavar="PLAYER=SHARE", help="A first share; repeat it.")] = None,
    mutation: Annotated[float, typer.Option(help="The chance that a newborn is a random player.")] = 0.0,
    population: Annotated[int | None, typer.Option(help="Moran: the number of members.")] = None,
    selection: Annotated[float | None, typer.Option(help="Moran: the weight of payoffs in fitness.")] = None,
    graph: Annotated[str | None, typer.Option(help="Moran: members live on a cycle, star or grid.")] = None,
    populations: Annotated[int | None, typer.Option(help="Moran: how many evolve. Default: 1,000.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Save the figure as .png, .svg or .pdf.")] = None,
    json: Json = False,
) -> None:
    """Let a population of a tournament's players evolve, by replicator dynamics or the Moran process."""
    from arena.evolution.evolve import EvolutionSettings

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot save the figure as {plot}: its name must end in .png, .svg or .pdf.")
    settings = EvolutionSettings(
        process=process,  # type: ignore[arg-type]
        generations=generations,
        start=dict(map(_parse_share, start)) if start else None,
        mutation=mutation,
        population=population,
        selection=selection,
        graph=graph,
        repetitions=populations,
        seed=request.seed or 0,
    )
    if request.is_stored:
        request = dataclasses.replace(request, seed=None)  # the seed is for the evolution alone
    results = request.play_or_load()
    if len(results.games) > 1:
        raise InputError(f"Evolution needs one game, but there are {len(results.games)}; name one.")
    evolution = results.evolve(**vars(settings))
    if plot:
        _save_figure(evolution, plot)
    if json:
        invasion = {} if evolution.invasion is None else {"invasion": evolution.invasion.to_dict("index")}
        output.as_json(outcome=evolution.outcome, shares=evolution.shares, faults=results.faults, **invasion)
    else:
        _show_outcome(results, evolution, process)


def _parse_share(text: str) -> tuple[str, float]:
    label, _, share = text.rpartition("=")
    try:
        return label, float(share)
    except ValueError:
        raise InputError(f"--start takes PLAYER=SHARE, as in tit_for_tat=0.1, not {label or share!r}.") from None


def _save_figure(evolution: "Evolution", path: Path) -> None:
    from arena import figures
    from arena.exports import replacing

    with replacing(path) as draft:
        figures.evolution(evolution).savefig(draft, format=path.suffix[1:].lower())


def _show_outcome(results: "Results", evolution: "Evolution", process: str) -> None:
    output.say([results.scope()])
    size = f" with {evolution.population:,} members" if evolution.population else ""
    generations = evolution.shares.generation.max()
    output.heading(f"{results.games[0]}: {process}{size}, after {generations:,.6g} generations")
    outcome = evolution.outcome
    if "undecided" in outcome:
        outcome = outcome.drop(columns=["low", "high"])
    output.table(outcome)
