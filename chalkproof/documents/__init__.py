"""Read Markdown, LaTeX and notebooks into sections of words and macro-expanded math."""
