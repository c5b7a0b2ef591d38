"""`arena rate`."""

import json
from pathlib import Path


def test_rate_ranks_a_table_from_elsewhere(arena):
    Path("table.csv").write_text(";a;b;c\na;;1;1\nb;0;;1\nc;0;0;\n")
    assert [row["player"] for row in json.loads(arena("rate table.csv --by elo --json")[1])["leaderboard"]] == list(
        "abc"
    )
