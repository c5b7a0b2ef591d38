"""What holds for any library of opponents, whether or not one is installed."""

import subprocess
import sys

import pytest

import arena

WITHOUT_LIBRARIES = """
import sys, arena
arena.tournament("prisoners_dilemma", "classics", 1, 1, engine="python")
assert not {"axelrod", "pyspiel"} & set(sys.modules)
sys.modules.update(axelrod=None, pyspiel=None)
for spec in ("axelrod:all", "roshambo:greenberg"):
    try:
        arena.tournament("prisoners_dilemma", spec)
    except arena.InputError as error:
        print(error)
"""


@pytest.mark.slow
def test_a_library_is_imported_only_on_use_and_a_missing_one_gives_the_install_command():
    done = subprocess.run([sys.executable, "-c", WITHOUT_LIBRARIES], capture_output=True, text=True, check=True)
    commands = [line.partition("run: ")[2] for line in done.stdout.splitlines()]
    assert commands == ['pip install ".[axelrod]"', 'pip install ".[roshambo]"']


class Patient(arena.Strategy):
    longest: int

    def fits(self, seat):
        return None if seat.rounds <= self.longest else "the match is too long"

    def act(self):
        return 0


@pytest.fixture
def library():
    arena.register_library("own")(
        lambda name: [Patient(longest=n, name=f"own:{n}") for n in (1, 2, 3) if name in ("all", str(n))]
    )


def test_members_of_a_collection_that_do_not_fit_sit_out_with_one_note(library):
    results = arena.tournament("chicken", ["own:all", "own:3"], 3, 1)
    assert set(results.matches.player) == {"own:3"}
    assert list(results.notes) == ["Each of own:1, own:2 sits out chicken: the match is too long."]


@pytest.mark.parametrize("spec", ["own:all", "own:1"])
def test_a_spec_of_which_nobody_fits_is_refused(library, spec):
    with pytest.raises(arena.InputError, match=f"{spec} fits no seat of chicken. As row: the match is too long"):
        arena.tournament("chicken", [spec, "uniform"], 4, 1)
