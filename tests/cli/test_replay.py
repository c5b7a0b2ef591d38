"""`arena replay`."""


def test_replay_shows_lies(arena):
    assert arena("replay hide_and_seek 'lying_hider(budget=3)' exp3m --rounds 40")[1].count("(a lie)") == 3
