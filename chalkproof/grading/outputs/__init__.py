"""A gradebook as text, JSON, pages and grade sheets."""
