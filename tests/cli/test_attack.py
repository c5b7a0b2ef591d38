"""`arena attack`."""

import json


def test_attack_shows_each_players_adversary_with_its_spec(arena):
    status, out, _ = arena("attack prisoners_dilemma tit_for_tat row=cooperator --rounds 10")
    assert status == 0
    assert "It plays C for 9 rounds, then D once. No opponent does better." in out
    assert 'timed_machine(states="1 -> 0")' in out


def test_attack_prints_json(arena):
    _, out, _ = arena("attack prisoners_dilemma tit_for_tat --goal hurt --role row --rounds 10 --json")
    [row] = json.loads(out)["attacks"]
    assert (row["role"], round(row["victim_payoff"], 9), row["exact"]) == ("row", 0.9, True)


def test_a_saved_adversary_enters_a_tournament(arena):
    assert arena("attack prisoners_dilemma handshake --rounds 10 --out found.json")[0] == 0
    _, out, _ = arena("run prisoners_dilemma row=found.json column=handshake --rounds 10 --json")
    assert json.loads(out)["leaderboard"][0]["score"] == (3 + 1 + 8 * 5) / 10


def test_run_ranks_by_exploitability(arena):
    status, out, _ = arena("run prisoners_dilemma cooperator grudger --rounds 10 --by exploitability")
    assert (status, "The least exploitability is 0.1 a round, for grudger." in out) == (0, True)
