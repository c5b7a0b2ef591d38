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
