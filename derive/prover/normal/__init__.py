"""The normal form: polynomials in indexed sums, and the guarded rules that build them."""
