"""A course: its notes, the Python evidence beside them, and how that evidence is run."""
