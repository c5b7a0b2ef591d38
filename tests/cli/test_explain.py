"""`arena explain`."""

import json


def test_every_listed_name_can_be_explained(arena):
    listed = json.loads(arena("list --json")[1])
    for entry in listed["games"] + listed["strategies"] + listed["libraries"]:
        status, out, _ = arena(f"explain {entry['name']}")
        assert status == 0
        assert entry["summary"]
        assert entry["summary"] in out
