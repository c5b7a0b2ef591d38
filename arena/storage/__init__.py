"""Stored runs and experiment files."""
