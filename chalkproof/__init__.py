"""Check the mathematics of a machine-learning course, and grade code against it."""
