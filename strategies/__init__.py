"""The built-in strategies, a folder for each family. Importing this registers them, and gives their classes."""

import importlib
import pkgutil

_FAMILIES = [importlib.import_module(module.name) for module in pkgutil.walk_packages(__path__, f"{__name__}.")]


for _family in _FAMILIES:  # `memory_one` and its like are the strategies, not their modules
    for _name, _value in vars(_family).items():
        if not _name.startswith("_") and getattr(_value, "__module__", None) == _family.__name__:
            globals()[_name] = _value
