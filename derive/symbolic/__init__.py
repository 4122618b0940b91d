"""Translate between terms and SymPy expressions. No text is ever parsed."""

from derive.symbolic.from_sympy import FromSympy, from_sympy
from derive.symbolic.to_sympy import ToSympy, to_sympy
from derive.symbolic.vocabulary import Untranslatable

__all__ = ["FromSympy", "ToSympy", "Untranslatable", "from_sympy", "to_sympy"]
