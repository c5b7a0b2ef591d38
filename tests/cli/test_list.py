"""`arena list`."""

import subprocess
import sys
from pathlib import Path


def test_the_reference_page_is_up_to_date():
    script = "import sys; from arena.cli import main; main()"  # in a process where no test has registered anything
    written = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script, "list", "--markdown"], encoding="utf-8"
    )
    assert written == (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
