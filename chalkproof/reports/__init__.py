"""What `chalkproof report` writes: the verdict on each claim, as Markdown, JSON and a site."""
