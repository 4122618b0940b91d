"""The file that students fill in: each function's signature, its contract and the claims that test it."""

import textwrap

from chalkproof.grading.exercise import Exercise

HEADER = '''"""Write the functions below, and check them with `chalkproof grade` on this file.

Arguments are passed by position, and arrays are NumPy float64. Results may be lists, rows or columns.
A function must not change its arguments, nor depend on earlier calls.
"""

import numpy as np
'''


def starter_file(exercises: list[Exercise]) -> str:
    return "\n\n".join([HEADER, *map(_stub, exercises)])


def _stub(exercise: Exercise) -> str:
    paragraphs = [textwrap.fill(paragraph, 88) for paragraph in exercise.contract.split("\n\n")]
    claims = ", ".join(dict.fromkeys(rule.claim for rule in exercise.properties))
    text = "\n\n".join([*paragraphs, textwrap.fill(f"Tested against: {claims}.", 88, break_on_hyphens=False)])
    docstring = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    body = f'"""{docstring}\n"""\nraise NotImplementedError\n'
    return f"def {exercise.signature}:\n{textwrap.indent(body, '    ')}"
