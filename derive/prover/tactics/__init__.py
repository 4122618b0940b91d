"""Ways to settle a proposition in normal form."""
