"""What the arena's own compiler passes extend."""

from numba.core.compiler_machinery import FunctionPass


class Pass(FunctionPass):
    """Numba declares the constructor of a pass abstract, though none needs one of its own."""

    def __init__(self) -> None:
        super().__init__()
