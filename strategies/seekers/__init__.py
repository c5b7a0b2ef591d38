"""Learners that pick several sites at once."""
