"""Spreads batches over threads, processes and clusters."""
