"""Say a step again in notation that can be calculated with, where its own reading settles nothing."""
