"""Matches that are stepped from outside, as environments of Gymnasium and PettingZoo."""
