"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.storage import experiment_file

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```python|^arena ", page.read_text("utf-8"), re.MULTILINE)],
    ids=lambda page: page.name,
)
def test_every_example_runs(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("run_page.py"), page], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()[-3000:]


def test_every_link_leads_to_a_file():
    for page in [*PAGES, *ROOT.glob("reports/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.mark.parametrize("file", sorted(ROOT.glob("reports/*.toml")), ids=lambda file: file.name)
def test_the_experiment_of_every_study_still_plays(file):
    if re.search("axelrod:|roshambo:", file.read_text("utf-8")):
        assert experiment_file.read(file)["players"]
    else:
        assert len(arena.experiment(file, rounds=3, repetitions=1, engine="python").leaderboard())
