"""The notation for games and players, their parameters, and the registry of their names."""
