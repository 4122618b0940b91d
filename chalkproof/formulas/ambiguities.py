"""Spellings that are read one way, and that some authors mean in another."""

import re

# Each spelling, with what else in the formula shows that it is meant as it is read.
_SPELLINGS = tuple(
    (re.compile(spelling), re.compile(settled))
    for spelling, settled in (
        # A thousand, or a decimal comma.
        (r"(?<![\d}])[1-9]\d{0,2}\{,\}(?!\d00)\d{3}(?![\d{])", r"\d\.\d|\{,\}\d00|\{,\}\d{3}\{,\}"),
        # A multiple of Euler's number, or a power of ten.
        (r"(?<![\d.])[2-9]e-\d+", r"e\^|\\exp|\\l[no]"),
        # A column, or a binomial coefficient.
        (
            r"\\begin\{pmatrix\}[^&\\]*\\\\[^&\\]*\\end\{pmatrix\}(?=.*(?:(?<!\\)!|\\binom)|\s*=\s*[1-9]\d*\W*$)",
            r"\\top",
        ),
        # An argument, or the exponent of the physics package.
        (r"\\(?:sin|cos|tan|log|ln)h?\[\d\](?=[({])", r"(?!)"),
    )
)


def ambiguity_in(text: str) -> str:
    found = (
        match[0]
        for spelling, settled in _SPELLINGS
        if (match := spelling.search(text)) and not settled.search(text)
    )
    return next(found, "")
