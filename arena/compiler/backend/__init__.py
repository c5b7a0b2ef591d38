"""The only modules that import Numba. They are loaded when the cache lacks some machine code."""
