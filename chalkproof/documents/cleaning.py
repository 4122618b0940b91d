"""Take out of a formula what only changes its looks, and keep what a reader sees of it."""

import re
from collections.abc import Iterator
from itertools import accumulate

from chalkproof.documents.expansion import MAX_TOKENS_PER_DOCUMENT, TooMuchWork
from chalkproof.documents.overlays import shows, take_overlay
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, split, text_of
from chalkproof.documents.unicode import SCRIPTS, SECOND_FORMS, as_latex, script_as_latex
from chalkproof.formulas.signs import RELATION, SIGN

# How many arguments go with a command that is dropped, and how many come before the one that is kept.
_DROPPED = {
    **dict.fromkeys(split(r"\pause\nonumber\notag\qedhere\xspace\relax\protect\allowbreak\displaybreak"), 0),
    **dict.fromkeys(split(r"\tiny\scriptsize\footnotesize\small\normalsize\large\Large\strut"), 0),
    **dict.fromkeys(split(r"\mathstrut\nobreak\boldmath\onslide\global\long\noindent\delimsize"), 0),
    **dict.fromkeys(split(r"\phantomsection\unboldmath\hdashline"), 0),
    **dict.fromkeys(
        split(r"\color\vphantom\vspace\tikzmark\noalign\includegraphics"),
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
_POINTS = {"pt": 1, "mm": 2.85, "cm": 28.5, "in": 72, "em": 10, "ex": 4.3, "mu": 10 / 18}
_BOXES = ("\\mbox", "\\hbox", "\\text")
_TEXT_BOXES = ("\\colorbox", "\\fcolorbox")
_FRAMES = ("\\boxed", "\\fbox", "\\framebox", "\\underline")
_STRIKES = ("\\cancel", "\\bcancel", "\\xcancel", "\\sout")
_EMPTY = re.compile(r"(?>(?:\\(?:[hv]?phantom|hspace\*?) ?\{.*\}|\\q?quad|\\[ ,;:]|[~\s])*)")
_SUM = re.compile(r"[^-+].*[-+]", re.DOTALL)
_ENDS_A_FACTOR = re.compile(r"[\w.)\]}]+|\\(?:cdot|times|alpha|beta|eta|gamma|lambda)")
_STARTS_A_FACTOR = re.compile(r"\w+|\(|\\(?:cdot|times)")
_QUALIFIES = re.compile(
    rf"{RELATION.pattern}|\b(?:if|for|when|only|provided|assuming|unless|since|because|wrong|false|not)\b",
    re.IGNORECASE,
)


class Cleaner:
    """`remarks` holds the tags and footnotes that wait for the end of their row. `last` was just shown."""

    def __init__(self, stream: Stream, slide: int, is_one_line: bool) -> None:
        self.stream, self.slide, self.is_one_line = stream, slide, is_one_line
        self.labels: list[str] = []
        self.remarks: list[Token] = []
        self.last = ""
        self.typed = {token.text for token in stream.pending if not token.text.isascii()}

    def runs(self) -> Iterator[list[Token]]:
        stream = self.stream
        kept: list[Token] = []
        depth = 0
        while stream:
            token = stream.pop()
            depth += (token.text == "\\begin") - (token.text == "\\end")
            if stream.work > MAX_TOKENS_PER_DOCUMENT:
                raise TooMuchWork(token)
            if token.text in ("\\intertext", "\\shortintertext"):
                stream.argument()
                if not _starts_with_an_operator(stream):
                    yield kept
                    kept = []
            elif self.remarks and token.text == "\\\\" and not depth:
                stream.push([*self.remarks, token])
                self.remarks = []
            elif token.text == "\\\\" and self.is_one_line and stream.next_shown() == "-":
                kept += [token, *token.making(["\\quad"])]  # indented, so that it starts no new statement
            elif token.text[0] == "\\" and (inside := self._replacement(token)) is not None:
                is_script = bool(kept) and kept[-1].text in ("^", "_")
                stream.push([*token.making("{"), *inside, *token.making("}")] if is_script else inside)
            elif not token.text.isascii():
                kept += self._from_unicode(token)
            elif token.text[0] != "%":
                kept.append(token)
                self.last = self.last if is_blank(token.text) else token.text
            if self.remarks and not stream:
                stream.push(self.remarks)
                self.remarks = []
        yield kept

    def _replacement(self, token: Token) -> list[Token] | None:
        """What is seen of a command that only decorates, or None for any other command."""
        stream, name = self.stream, token.text
        if name == "\\label":
            self.labels.append(text_of(stream.argument()))
            return []
        if name in ("\\tag", "\\footnote"):
            return self._remark(token)
        if name in ("\\phantom", "\\hphantom"):
            return token.making(
                ["\\quad"] if len(text_of(stream.argument()).strip("{}0123456789.")) > 1 else []
            )
        if name in (*_FRAMES, *_STRIKES) and (marked := self._marked(token)) is not None:
            return marked
        if name in ("\\textbf", "\\textit", "\\emph"):
            take_overlay(stream)
        if name in ("\\hspace", "\\mspace"):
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
        if name == "\\onslide" and stream.take("*"):
            return self._alternative("\\only")
        if name in ("\\only", "\\alt", "\\temporal", "\\invisible"):
            return self._alternative(name)
        if name not in _DROPPED and name not in _UNWRAPPED:
            return None
        take_overlay(stream)
        if name in _TAKES_OPTION:
            stream.option()
        for _ in range(_DROPPED.get(name) or _UNWRAPPED.get(name, 0)):
            stream.argument()
        if name == "\\onslide" and stream.peek() == "{" or name in _UNWRAPPED:
            return [each for each in stream.argument() if each.text != "$" or name not in _TEXT_BOXES]
        return []

    def _remark(self, command: Token) -> list[Token]:
        """A tag is dropped, unless it may restrict or deny its row."""
        self.stream.take("*")
        take_overlay(self.stream)
        inside = self.stream.argument()
        if _QUALIFIES.search(text_of(inside)):
            self.remarks += [*command.making(["\\quad", "\\text", "{", "("]), *inside, *command.making(")}")]
        return []

    def _marked(self, command: Token) -> list[Token] | None:
        """An empty frame is a blank to fill in. A struck sign is denied, and a struck statement withdrawn.

        A power or a multiple of a frame is one of all that it holds.
        """
        stream = self.stream
        if stream.peek() != "{":
            return None
        opening = stream.pending[-1]
        inside, closing = stream.argument_with_end()
        if command.text in _FRAMES and _EMPTY.fullmatch(text_of(inside)):
            return command.making(["\\_", "\\_"])
        if command.text in _STRIKES and SIGN.fullmatch(text_of(inside)):
            return [*command.making(["\\not"]), *inside]
        depths = accumulate((each.text in "{([") - (each.text in "})]") for each in inside)
        outside = (each.text for each, depth in zip(inside, depths, strict=True) if not depth)
        if command.text in _STRIKES and any(map(SIGN.fullmatch, outside)):
            return command.making(["\\quad"])
        if command.text == "\\boxed" and not SIGN.search(text_of(inside)) and self._is_a_factor(inside):
            return [*command.making("("), *inside, *(closing or opening).making(")")]
        stream.push([opening, *inside, closing] if closing and closing is not opening else [opening])
        return None

    def _is_a_factor(self, framed: list[Token]) -> bool:
        following = self.stream.next_shown()
        is_sum = _SUM.match(text_of(framed).strip())
        return following == "^" or bool(
            is_sum and (_ENDS_A_FACTOR.fullmatch(self.last) or _STARTS_A_FACTOR.fullmatch(following))
        )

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

    def _root(self, sign: Token) -> list[Token]:
        """A typed root sign covers all of the number or the bracket after it."""
        stream, inside = self.stream, []
        if stream.peek() == "(":
            depths = accumulate((each.text == "(") - (each.text == ")") for each in reversed(stream.pending))
            size = next((count for count, depth in enumerate(depths, 1) if not depth), 0)
            inside = [stream.pop() for _ in range(size)]
        else:
            while re.match(r"\.?\d", "".join(each.text for each in stream.pending[:-3:-1])):
                inside += stream.argument()
        stream.push([*sign.making("{"), *inside, *inside[-1].making("}")] if inside else [])
        return sign.making(["\\sqrt"])

    def _from_unicode(self, token: Token) -> list[Token]:
        if is_blank(token.text):
            return [] if token.text[0] == "%" else [token._replace(text=" ")]
        if token.text == "√":
            return self._root(token)
        if token.text in SECOND_FORMS and SECOND_FORMS[token.text][0] in self.typed:
            return token.making(SECOND_FORMS[token.text][1:])
        if not SCRIPTS.match(token.text):
            return token.making(split("".join(map(as_latex, token.text))))
        while SCRIPTS.fullmatch(token.text + self.stream.peek()) and self.stream:
            following = self.stream.pop()
            token = token._replace(text=token.text + following.text, end=following.end)
        return token.making(split(script_as_latex(token.text)))


def _starts_with_an_operator(stream: Stream) -> bool:
    """A minus may start a new equation instead."""
    row = text_of(stream.pending[:-200:-1]).partition("\\\\")[0]
    start = re.match(r"(?:[\s&]|\\q?quad)*([-+]|\\cdot\b|\\times)", row)
    return bool(start and (start[1] != "-" or not SIGN.search(row)))


def _space(length: str) -> list[str]:
    """A space of an em or more may part two formulas. So may one of unknown length."""
    written = re.fullmatch(rf"(\d*\.?\d+) ?({'|'.join(_POINTS)})", length)
    is_narrow = written and float(written[1]) * _POINTS[written[2]] < _POINTS["em"]
    return [] if length.startswith("-") else ["\\;"] if is_narrow else ["\\quad"]
