"""Prove statements for all sizes, by a normal form for indexed sums, named lemmas and Z3."""

from derive.prover.kernel import Proof, contradictory, defined_nowhere, prove, prove_within

__all__ = ["Proof", "contradictory", "defined_nowhere", "prove", "prove_within"]
