r"""`\nabla^2` is read as the Hessian, but some authors write it for the trace of that."""

from dataclasses import replace

from chalkproof.documents.model import Section, Words
from chalkproof.formulas.errors import Clash
from chalkproof.formulas.reading import Reading
from chalkproof.formulas.syntax import Chain, is_mark, scripts

DOUBT = r"$\nabla^2$ is taken for the Hessian, and may be the Laplacian"


def with_laplacian_doubt(reading: Reading, chain: Chain, position: int, section: Section) -> Reading:
    """The link must not fail if it sets a number, or 0, beside the operator."""
    trees = [side.tree for side in chain.sides[position : position + 2] if side.tree]
    is_zero = chain.signs[position].name == "eq" and any(tree.text == "0" for tree in trees)
    if not (is_zero or isinstance(reading.error, Clash) and reading.error.broadcast):
        return reading
    scripted = (scripts(node) for tree in trees for node in tree.walk())
    has_operator = any(is_mark(base, "\\nabla") and above.text == "2" for base, _, above in scripted)
    if not has_operator or _speaks_of_hessians(section):
        return reading
    return replace(reading, doubts=(*reading.doubts, DOUBT))


def _speaks_of_hessians(section: Section) -> bool:
    parts = (part for paragraph in section.paragraphs for part in paragraph.parts)
    words = " ".join((section.title, *(part.text for part in parts if isinstance(part, Words)))).lower()
    return "hessian" in words and "laplacian" not in words
