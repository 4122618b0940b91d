"""Run students' code in confined processes.

`session` is the judge's side. `launcher` is a clean interpreter that forks a `child` for each submission.
"""
