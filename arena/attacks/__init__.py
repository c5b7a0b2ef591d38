"""Finds the adversary that does best against a player, and the parameters that do best against a field."""
