"""Who meets whom, in which blocks, and what has been played."""
