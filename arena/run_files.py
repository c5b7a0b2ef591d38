"""Writes the files beside a stored run, which `storage.folder.EXPORTS` names."""

from pathlib import Path

from arena import exports
from arena.analysis import recorded
from arena.errors import note
from arena.results import Results
from arena.storage import experiment_file
from arena.storage.run import Run

MAX_EXPORTED = 1_000_000  # recorded numbers, which is about as many rows as a spreadsheet holds


def write_run_files(results: Results, folder: Path, with_report: bool) -> None:
    """Write them anew. None is left that tells of an earlier run."""
    tables = {"leaderboard": results.leaderboard(), "matches": results.matches, "faults": results.faults}
    for name, table in tables.items():
        exports.export(table, folder / f"{name}.csv")
    _write_recorded(results.run, folder / "recorded.csv")
    _write_experiment(results.run, folder / "experiment.toml")
    if with_report:
        results.report(folder / "report.html")
    else:
        (folder / "report.html").unlink(missing_ok=True)


def _write_recorded(run: Run, file: Path) -> None:
    if sum(result.recorded.size for result in run.games) > MAX_EXPORTED:
        file.unlink(missing_ok=True)
        note(f"The recorded values are too many for {file}; arena.load gives them.")
    elif run.games[0].schedule.recording.names:
        exports.export(recorded.all_names(run.games), file)


def _write_experiment(run: Run, file: Path) -> None:
    experiment = run.experiment.moved(Path(), file.parent)
    if not experiment_file.holds(file, experiment):
        with exports.replacing(file) as draft:
            draft.write_text(experiment_file.format_experiment(experiment), "utf-8", "backslashreplace")
