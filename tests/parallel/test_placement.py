"""Where a match is played, and what the watchdog makes of what it sees."""

import pytest

from arena.engine.status import NO_SEAT, Position
from arena.inputs.players import resolve_players
from arena.parallel.placement import Place, place_match
from arena.parallel.watchdog import POLL, Watchdog
from arena.scheduling.settings import ExecutionOptions


@pytest.mark.parametrize(
    ("facts", "place"),
    [
        ("", Place.THREADS),
        ("has_python", Place.INTERPRETER),
        ("has_python has_contained", Place.CONTAINED),
        ("has_contained has_cluster", Place.CLUSTER),
        ("has_contained has_cluster has_person", Place.TERMINAL),
    ],
)
def test_a_match_is_played_in_the_first_place_that_it_needs(facts, place):
    names = ("has_person", "has_contained", "has_python", "has_cluster")
    assert place_match(**{name: name in facts.split() for name in names}) == place


def test_the_watchdog_counts_time_only_while_one_move_lasts():
    player = resolve_players("uniform")[0].player
    watchdog = Watchdog(ExecutionOptions(time_limit=3.5 * POLL), lambda position: [player][position.seat])
    between_moves = [Position(0, 0, 1, NO_SEAT)] * 9
    moving_on = [Position(0, 0, round_number, 0) for round_number in range(9)]
    stuck = [Position(0, 0, 9, 0)] * 5
    breaches = [watchdog.check(position, memory=0) for position in between_moves + moving_on + stuck]
    assert breaches[:-1] == [None] * 22 and breaches[-1].cause == "time"
