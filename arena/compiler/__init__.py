"""Turns plain objects into memory, and their methods into machine code. `docs/architecture.md` explains how."""
