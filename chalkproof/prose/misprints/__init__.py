"""Faults that show in how a formula is written, so that they are found in definitions too."""
