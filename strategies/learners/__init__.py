"""Learners that see the others' moves, or what every action would have earned."""
