"""The classics of the prisoner's dilemma."""
