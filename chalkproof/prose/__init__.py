"""Check the formulas of notes that were not written for the checker."""
