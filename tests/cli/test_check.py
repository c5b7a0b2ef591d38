"""`arena check`."""

import json
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("return random.choice('CD')", []),
        ("return theirs[0] if len(mine) < 150 else 'c'", ["legal"]),
        ("return os.urandom(1)[0] % 2", ["repeatable"]),
        ("time.sleep(0.03); return 0", ["fast enough"]),
    ],
)
def test_check_tells_what_is_wrong_with_a_bot(arena, body, failed):
    Path("bot.py").write_text(
        f"import os, random, time\ndef play(mine, theirs):\n    if not mine: return 0\n    {body}\n"
    )
    status, out, _ = arena("check bot.py --game prisoners_dilemma --json")
    assert [check["check"] for check in json.loads(out)["checks"] if check["passed"] is False] == failed
    assert status == len(failed)
