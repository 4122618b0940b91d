"""Turn the expanded tokens of a formula into `Math`, without what only changes its looks."""

import re
from collections.abc import Iterator

from chalkproof.documents.expansion import MAX_TOKENS_PER_DOCUMENT, RUNAWAY, TooMuchWork
from chalkproof.documents.model import Math, Place
from chalkproof.documents.overlays import final_slide, shows, take_overlay
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, is_command, split, text_of
from chalkproof.documents.unicode import SCRIPTS, as_latex, script_as_latex

MAX_FORMULA_TOKENS = 20_000
ENVIRONMENTS = (
    *("equation", "align", "alignat", "flalign", "eqnarray", "gather", "multline"),
    *("displaymath", "dmath", "IEEEeqnarray"),
)

# How many arguments go with a command that is dropped, and how many come before the one that is kept.
_DROPPED = {
    **dict.fromkeys(split(r"\pause\nonumber\notag\qedhere\xspace\relax\protect\allowbreak\displaybreak"), 0),
    **dict.fromkeys(split(r"\tiny\scriptsize\footnotesize\small\normalsize\large\Large\strut"), 0),
    **dict.fromkeys(split(r"\mathstrut\nobreak\boldmath\onslide\global\long\noindent\delimsize"), 0),
    **dict.fromkeys(split(r"\phantomsection\unboldmath\hdashline"), 0),
    **dict.fromkeys(
        split(
            r"\color\tag\phantom\vphantom\hphantom\vspace\mspace\tikzmark\footnote\noalign\includegraphics"
        ),
        1,
    ),
}
_UNWRAPPED = {
    **dict.fromkeys(
        split(r"\alert\uncover\visible\structure\action\boxed\Aboxed\ensuremath\smash\lefteqn"), 0
    ),
    **dict.fromkeys(
        split(r"\cancel\bcancel\xcancel\mathclap\mathllap\mathrlap\shoveleft\shoveright\bbox"), 0
    ),
    **dict.fromkeys(split(r"\textcolor\mathcolor\colorbox\cancelto\class\cssId\htmlClass\tikzmarknode"), 1),
    "\\fcolorbox": 2,
}
_TAKES_OPTION = frozenset(
    split(r"\color\textcolor\mathcolor\colorbox\smash\bbox\displaybreak\tikzmarknode\includegraphics")
)
_POINTS = {"pt": 1, "mm": 2.85, "cm": 28.5, "in": 72, "em": 10, "ex": 4.3}
_BOXES = ("\\mbox", "\\hbox", "\\text")
_TEXT_BOXES = ("\\colorbox", "\\fcolorbox")


def make_formulas(tokens: list[Token], place: Place, display: bool, environment: str = "") -> list[Math]:
    """One formula, or several where `\\intertext` breaks it."""
    error = "a macro in it never ends" if any(token.text == RUNAWAY for token in tokens) else ""
    if len(tokens) > MAX_FORMULA_TOKENS:
        error = error or f"it is longer than {MAX_FORMULA_TOKENS:,} tokens"
    if error:
        return [unreadable(place, display, error)]
    stream = Stream(tokens)
    environment = environment or _open_environment(stream)
    if environment in ("alignat", "IEEEeqnarray"):
        stream.argument()
    cleaner = _Cleaner(stream, final_slide(tokens))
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


class _Cleaner:
    def __init__(self, stream: Stream, slide: int) -> None:
        self.stream, self.slide = stream, slide
        self.labels: list[str] = []

    def runs(self) -> Iterator[list[Token]]:
        stream = self.stream
        kept: list[Token] = []
        while stream:
            token = stream.pop()
            if stream.work > MAX_TOKENS_PER_DOCUMENT:
                raise TooMuchWork(token)
            if token.text in ("\\intertext", "\\shortintertext"):
                stream.argument()
                yield kept
                kept = []
            elif token.text[0] == "\\" and (inside := self._replacement(token)) is not None:
                is_script = bool(kept) and kept[-1].text in ("^", "_")
                stream.push([*token.making("{"), *inside, *token.making("}")] if is_script else inside)
            elif not token.text.isascii():
                kept += self._from_unicode(token)
            elif token.text[0] != "%":
                kept.append(token)
        yield kept

    def _replacement(self, token: Token) -> list[Token] | None:
        """What is seen of a command that only decorates, or None for any other command."""
        stream, name = self.stream, token.text
        if name == "\\label":
            self.labels.append(text_of(stream.argument()))
            return []
        if name == "\\hspace":
            stream.take("*")
            return token.making(_space(text_of(stream.argument())))
        if name == "\\hfill":
            return token.making(["\\quad"])
        if name == "\\mathchoice":  # one form for each size of type
            return [
                each for each in [stream.argument() for _ in range(4)][0] if each.text != "\\displaystyle"
            ]
        if name in _BOXES:
            return self._bold_box(token)
        if name in ("\\only", "\\alt", "\\temporal", "\\invisible"):
            return self._alternative(name)
        if name not in _DROPPED and name not in _UNWRAPPED:
            return None
        if name == "\\tag":
            stream.take("*")
        take_overlay(stream)
        if name in _TAKES_OPTION:
            stream.option()
        for _ in range(_DROPPED.get(name) or _UNWRAPPED.get(name, 0)):
            stream.argument()
        if name == "\\onslide" and stream.peek() == "{" or name in _UNWRAPPED:
            return [each for each in stream.argument() if each.text != "$" or name not in _TEXT_BOXES]
        return []

    def _bold_box(self, box: Token) -> list[Token] | None:
        r"""`\mbox{\boldmath $x$}` is the old spelling of `\boldsymbol{x}`."""
        ahead = [token.text for token in reversed(self.stream.pending[-6:]) if not is_blank(token.text)]
        if ahead[:3] != ["{", "\\boldmath", "$"]:
            return None
        inside = (token for token in self.stream.argument() if token.text != "$")
        return [*box.making(["\\boldsymbol", "{"]), *inside, *box.making("}")]

    def _alternative(self, name: str) -> list[Token]:
        overlay = take_overlay(self.stream)
        choices = [self.stream.argument() for _ in range({"\\alt": 2, "\\temporal": 3}.get(name, 1))]
        is_on = shows(overlay or take_overlay(self.stream), self.slide)
        if name == "\\only":
            return choices[0] if is_on else []
        return choices[-2] if is_on and len(choices) > 1 else choices[-1]

    def _from_unicode(self, token: Token) -> list[Token]:
        if is_blank(token.text):
            return [] if token.text[0] == "%" else [token._replace(text=" ")]
        if not SCRIPTS.match(token.text):
            return token.making(split("".join(map(as_latex, token.text))))
        while SCRIPTS.fullmatch(token.text + self.stream.peek()) and self.stream:
            following = self.stream.pop()
            token = token._replace(text=token.text + following.text, end=following.end)
        return token.making(split(script_as_latex(token.text)))


def _space(length: str) -> list[str]:
    """A space of an em or more may part two formulas. So may one of unknown length."""
    written = re.fullmatch(rf"(\d*\.?\d+) ?({'|'.join(_POINTS)})", length)
    is_narrow = written and float(written[1]) * _POINTS[written[2]] < _POINTS["em"]
    return [] if length.startswith("-") else ["\\;"] if is_narrow else ["\\quad"]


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
