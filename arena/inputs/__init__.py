"""Turns what users give into games and players."""
