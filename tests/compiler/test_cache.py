import os
import time

from arena.compiler import cache


def test_only_machine_code_that_has_long_been_unused_is_pruned(tmp_path):
    days_unused = {"a" * 40: 31, "b" * 40: 29, "notes.txt": 400}
    for name, days in days_unused.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)
    cache.prune(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"b" * 40, "notes.txt"}
