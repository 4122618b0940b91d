"""What `numeric` raises. Each message names the cause."""


class InputError(ValueError):
    """An argument is outside what the algorithm is defined for."""


class NotSeparableError(InputError):
    """No plane separates the data, so there is no hard margin."""


class SolverError(ArithmeticError):
    """The problem has an answer, but floating point did not reach it."""
