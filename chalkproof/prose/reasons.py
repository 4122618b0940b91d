"""The relations that a display gives in its margin as the reason for a link."""

import re
from collections.abc import Iterator

_REASON = re.compile(
    r"\b(?:since|because|using|as)\b(?! [a-z]{2})(.{3,120}?)(?=\\\\|\\end\b|\\label|$)", re.DOTALL
)
_WORDS = re.compile(r"\\(?:text\w*|mbox)\s*\{[^{}$]*\}")


def reasons_in(formula: str) -> Iterator[str]:
    r"""The formula of each remark such as `\text{since } b = 2` or `\text{(because $x > 0$)}`."""
    for remark in _REASON.finditer(formula):
        said = remark[1].strip()
        if inline := re.fullmatch(r"\$([^$]+)\$[\s.,)}]*", said):
            yield inline[1]
        elif said.startswith("}") and not _WORDS.search(body := _unclosed(said[1:])):
            yield body


def _unclosed(text: str) -> str:
    """Without the bracket and the full stop that end the remark."""
    text = re.sub(r"(?:[\s.,]|\\[,;]|\\text\{\W*\})*$", "", text)
    return text.removesuffix(")").removesuffix("\\right") if text.count(")") > text.count("(") else text
