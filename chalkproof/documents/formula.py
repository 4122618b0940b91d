"""Turn the expanded tokens of a formula into `Math`."""

from chalkproof.documents.cleaning import Cleaner
from chalkproof.documents.expansion import RUNAWAY
from chalkproof.documents.model import Math, Place
from chalkproof.documents.overlays import final_slide, numbered
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, is_command

MAX_FORMULA_TOKENS = 20_000
ENVIRONMENTS = (
    *("equation", "align", "alignat", "flalign", "eqnarray", "gather", "multline"),
    *("displaymath", "dmath", "IEEEeqnarray"),
)


def make_formulas(tokens: list[Token], place: Place, display: bool, environment: str = "") -> list[Math]:
    """One formula, or several where `\\intertext` breaks it."""
    error = "a macro in it never ends" if any(token.text == RUNAWAY for token in tokens) else ""
    if len(tokens) > MAX_FORMULA_TOKENS:
        error = error or f"it is longer than {MAX_FORMULA_TOKENS:,} tokens"
    if error:
        return [unreadable(place, display, error)]
    stream = Stream(tokens := numbered(tokens))
    environment = environment or _open_environment(stream)
    if environment in ("alignat", "IEEEeqnarray"):
        stream.argument()
    cleaner = Cleaner(stream, final_slide(tokens), is_one_line=environment == "multline")
    return [
        Math(text, display or bool(environment), place, starts, ends, environment, tuple(cleaner.labels))
        for text, starts, ends in (_spell(row, place) for row in cleaner.runs())
        if text.strip("{} \t\n")
    ]


def unreadable(place: Place, display: bool, error: str) -> Math:
    return Math("", display, place, (), (), error=error)


def _open_environment(stream: Stream) -> str:
    """Take away an environment that is all of the formula, as in `$$\\begin{align} ... \\end{align}$$`."""
    marks = [at for at, token in enumerate(stream.pending) if not is_blank(token.text)]
    written = "".join(stream.pending[at].text for at in reversed(marks[-5:]))
    name = written.removeprefix("\\begin{").partition("}")[0]
    size = 5 if name.endswith("*") else 4
    ending = "".join(stream.pending[at].text for at in reversed(marks[:size]))
    if name.rstrip("*") not in ENVIRONMENTS or ending != f"\\end{{{name}}}" or len(marks) < 2 * size:
        return ""
    stream.pending = stream.pending[marks[size - 1] + 1 : marks[-size]]
    return name.rstrip("*")


def _spell(tokens: list[Token], place: Place) -> tuple[str, list[int], list[int]]:
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for token in tokens:
        text = token.text
        if text[0].isalpha() and pieces and is_command(pieces[-1]):
            pieces.append(" ")
            starts.append(starts[-1])
            ends.append(ends[-1])
        pieces.append(text)
        if token.source is place.source and token.is_literal:
            starts += range(token.start, token.end)
            ends += range(token.start + 1, token.end + 1)
        else:
            origin = token if token.source is place.source else place
            starts += [origin.start] * len(text)
            ends += [origin.end] * len(text)
    return "".join(pieces), starts, ends
