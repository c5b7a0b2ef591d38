"""Learners that choose among experts."""
