"""Reads tables of payoffs as people save them: bytes to text, text to a grid, the grid to labels and numbers."""
