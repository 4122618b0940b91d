"""Derivations that compute a result with SymPy, and have the prover confirm each step."""
