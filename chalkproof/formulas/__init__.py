"""From the LaTeX of one formula to untyped syntax, and from there to typed terms."""
