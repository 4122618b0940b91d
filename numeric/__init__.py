"""The algorithms of the lectures, on NumPy, SciPy and CVXPY."""
