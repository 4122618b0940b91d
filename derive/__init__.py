"""The symbolic engine: typed terms, a prover, an independent evaluator and SymPy derivations.

The names in `__init__.pyi` take and return SymPy expressions. Each is imported on first use, as SymPy loads
slowly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
