"""Game-theory tournaments at the speed of C, compared with Nash equilibria."""

import lazy_loader

from arena.version import VERSION as __version__  # noqa: F401

# `__init__.pyi` lists the public names. Many load pandas or SciPy, so each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
