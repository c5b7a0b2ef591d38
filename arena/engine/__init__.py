"""Plays one batch of repetitions in this thread, in the interpreter or as machine code."""
