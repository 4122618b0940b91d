"""The operations and constants that terms and SymPy both have, under each one's name."""

import sympy as sp
from sympy.matrices.expressions.diagonal import DiagMatrix, DiagonalOf

from derive.symbolic.vectors import Dot


class Untranslatable(ValueError):
    """One language has no counterpart for part of a formula in the other."""


CONSTANTS = {"pi": sp.pi, "e": sp.E, "infinity": sp.oo}
SCALAR_FUNCTIONS = {
    "exp": sp.exp,
    "log": sp.log,
    "abs": sp.Abs,
    "sign": sp.sign,
    "sin": sp.sin,
    "cos": sp.cos,
    "arctan": sp.atan,
    "floor": sp.floor,
    "ceil": sp.ceiling,
    "factorial": sp.factorial,
    "gamma": sp.gamma,
    "erf": sp.erf,
    "binomial": sp.binomial,
    "max": sp.Max,
    "min": sp.Min,
}
MATRIX_FUNCTIONS = {
    "transpose": sp.Transpose,
    "inverse": sp.Inverse,
    "trace": sp.Trace,
    "det": sp.Determinant,
    "hadamard": sp.HadamardProduct,
    "diag": DiagMatrix,
    "diagonal_of": DiagonalOf,
    "dot": Dot,
}
RELATIONS = {"eq": sp.Eq, "ne": sp.Ne, "lt": sp.Lt, "le": sp.Le, "gt": sp.Gt, "ge": sp.Ge}
CONNECTIVES = {"and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies, "iff": sp.Equivalent}
PROPERTIES = {
    "symmetric": sp.Q.symmetric,
    "invertible": sp.Q.invertible,
    "positive_definite": sp.Q.positive_definite,
    "orthogonal": sp.Q.orthogonal,
    "diagonal": sp.Q.diagonal,
}
