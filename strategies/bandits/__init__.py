"""Learners that need to see only their own payoff."""
