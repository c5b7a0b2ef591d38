"""The wheel holds everything, and the imports point one way."""

import ast
import graphlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import arena

ROOT = Path(__file__).parents[1]
FOLDERS = {"arena": "arena", "strategies": "arena/strategies", "games": "arena/games"}
LAYERS = [
    {"version", "errors", "notes"},
    {"specs"},
    {"core"},
    {"compiler"},
    {"bots"},
    {"inputs"},
    {"engine"},
    {"scheduling"},
    {"parallel", "storage"},
    {"session"},
    {"evaluator", "environments"},
    {"equilibria", "ratings", "exports"},
    {"attacks"},
    {"analysis"},
    {"evolution"},
    {"figures"},
    {"report"},
    {"results"},
    {"run_files"},
    {"api"},
    {"cli", "__main__"},
]


def imports(file):
    """What a file imports when it runs, in its functions too."""
    tree = ast.parse(file.read_text("utf-8"))
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_runs_beside_a_users_strategies_file(tmp_path):
    build = pytest.importorskip("setuptools.build_meta")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {
        f"{home}/{file.relative_to(tmp_path / name).as_posix()}"
        for name, home in FOLDERS.items()
        for file in (tmp_path / name).rglob("*.*")
    }
    subprocess.run(
        [sys.executable, "-P", "-c", f"import {build.__name__} as b; b.build_wheel('.')"], cwd=tmp_path, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    (work := tmp_path / "work").mkdir()
    for name in ("strategies.py", "games.py"):
        (work / name).write_text("raise SystemExit('imported by mistake')")
    script = "import arena; print(arena.tournament('chicken', ['constant(1)']).matches.payoff[0], arena.games.__file__)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=work, env=environment, text=True)
    assert printed.startswith(f"-10.0 {tmp_path / 'site'}")


def test_the_core_imports_only_from_its_own_or_a_lower_layer():
    level = {name: height for height, names in enumerate(LAYERS) for name in names}
    for file in set((ROOT / "arena").rglob("*.py")) - {ROOT / "arena" / "__init__.py"}:
        own = file.relative_to(ROOT / "arena").parts[0].removesuffix(".py")
        for name in imports(file):
            assert not name.startswith("arena.") or level.get(name.split(".")[1], 99) <= level[own], f"{file}: {name}"


def test_no_modules_import_each_other_in_a_circle():
    files = {".".join(file.relative_to(ROOT).with_suffix("").parts): file for file in ROOT.glob("arena/**/*.py")}
    graph = {}
    for module, file in files.items():
        names = set(imports(file))
        graph[module] = (names | {name.rpartition(".")[0] for name in names}) & files.keys()
    assert "arena.engine.match" in graph["arena.engine.loop"]
    graphlib.TopologicalSorter(graph).prepare()  # which raises at a circle, and names it


def test_plug_ins_import_only_public_names():
    public = {"arena", *(f"arena.{name}" for name in arena.__all__)}
    for file in [*ROOT.glob("strategies/**/*.py"), *ROOT.glob("games/**/*.py")]:
        assert {name for name in imports(file) if name.startswith(("arena", "numba"))} <= public, file
