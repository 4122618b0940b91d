"""Prove statements for all sizes, by a normal form for indexed sums, named lemmas and Z3."""

from derive.prover.kernel import Proof, Unfinished, contradictory, defined_nowhere, prove

__all__ = ["Proof", "Unfinished", "contradictory", "defined_nowhere", "prove"]
