- id: chalkproof
  name: chalkproof check
  description: Check the steps in lecture notes.
  entry: chalkproof check
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|ipynb)$
  # One call sees all the files, so citations between them resolve. It uses every core itself.
  require_serial: true
