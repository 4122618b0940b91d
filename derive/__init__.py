"""The symbolic engine: typed terms, a prover, an independent evaluator and SymPy derivations."""
