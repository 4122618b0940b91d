"""The symbolic engine: typed terms, a prover, an independent evaluator and SymPy derivations.

The names below take and return SymPy expressions. Each is imported on first use, as SymPy loads slowly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "derivations.result": ("Derivation", "DerivationError"),
    "derivations.recurrences": ("unroll",),
    "derivations.pascal": ("solve_pascal",),
    "derivations.sums": ("closed_form", "limit"),
    "derivations.optima": ("gradient", "hessian", "stationary_point", "minimiser", "newton_step"),
    "derivations.duality": ("Constraint", "Duality", "lagrange"),
    "derivations.statements": ("prove",),
    "symbolic.vectors": ("Dot", "MatrixSum", "Vectors"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"derive.{home}"), name)
    raise AttributeError(f"module 'derive' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
