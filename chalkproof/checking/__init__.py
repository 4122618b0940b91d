"""From files of notes to verdicts and findings. `run.check_paths` is the entry, and `results` its answer."""
