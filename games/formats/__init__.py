"""The files that games are read from."""
