"""Property-test student code against the claims of a course."""
