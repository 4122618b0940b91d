"""Read running LaTeX text: words, formulas, references and comments."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from chalkproof.documents.expansion import Expander
from chalkproof.documents.formula import ENVIRONMENTS, MAX_FORMULA_TOKENS, make_formulas, unreadable
from chalkproof.documents.model import Document, Link, Paragraph, Place, Section
from chalkproof.documents.outline import Outline, keyword_passages
from chalkproof.documents.overlays import take_overlay
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import (
    Excerpt,
    Token,
    is_command,
    is_paragraph_break,
    split,
    text_of,
    tokenize,
)

_CLOSERS = {"\\(": "\\)", "\\[": "\\]"}
_REFERENCES = split(r"\ref\eqref\cref\Cref\autoref\nameref\vref")
_CITATIONS = split(r"\cite\citep\citet\citealp\citeauthor\parencite\textcite\autocite\footcite")
# Commands whose arguments are not text, by the number of those arguments.
_SILENT = {
    **dict.fromkeys(split(r"\nocite\includegraphics\vspace\hspace\color\textcolor\colorbox\index"), 1),
    **dict.fromkeys(split(r"\label\note\scalebox\column\parbox\raisebox\pageref\bibliography\todo"), 1),
    **dict.fromkeys(split(r"\phantom\hphantom\vphantom\st\xout\cancel\xcancel\bcancel\deleted"), 1),
    **dict.fromkeys(split(r"\bibliographystyle\pagestyle\thispagestyle\hypertarget\hyperlink\tikz\sout"), 1),
    **dict.fromkeys(split(r"\setlength\addtolength\setcounter\addtocounter\resizebox\rule\fcolorbox"), 2),
    **dict.fromkeys(split(r"\fontsize\multicolumn\setbeamercolor\setbeamertemplate"), 2),
}
_SPELLINGS = {
    **dict.fromkeys(("~", "&", "\\ ", "\\,", "\\;", "\\quad", "\\qquad", "\\\\", "\\newline", "\\\n"), " "),
    **dict.fromkeys(("\\ldots", "\\dots"), "…"),
    **{f"\\{character}": character for character in "%&_#${}"},
    **dict.fromkeys("{}", ""),
    "\\ss": "ß",
    "\\LaTeX": "LaTeX",
    "`": "'",
}
_ACCENTS = {"\\'": "\u0301", "\\`": "\u0300", '\\"': "\u0308", "\\^": "\u0302", "\\~": "\u0303"}
# Starts a token that no author can write, whose rest is Markdown that a page shows and no check reads.
_FOR_PAGES = "\\page "
_COMMENT_SIGNS = re.compile(r"(?m)^[ \t]*%+")


class TextReader:
    def __init__(self, outline: Outline, expander: Expander) -> None:
        self.outline, self.expander = outline, expander
        self._words: list[Token] = []
        self.commands: dict[str, Callable[[Token, Stream], None]] = {
            **dict.fromkeys(("$", *_CLOSERS), self._delimited_formula),
            **dict.fromkeys(_REFERENCES, self._reference),
            **dict.fromkeys(_CITATIONS, self._citation),
            **dict.fromkeys(_ACCENTS, self._accent),
            "\\hyperref": self._reference,
            "\\ensuremath": self._ensured_formula,
            "\\begin": lambda token, stream: self.begin(text_of(stream.argument()), token, stream),
            "\\end": lambda token, stream: self.end(text_of(stream.argument()), token, stream),
            "\\footnote": _footnote,
            "\\par": lambda *_: self.outline.end_paragraph(),
            "\\item": self._item,
            "\\replaced": _replaced,
            "\\begingroup": lambda *_: expander.open_group(),
            "\\endgroup": lambda *_: expander.close_group(),
        }

    @property
    def is_shown(self) -> bool:
        return True

    def read(self, tokens: list[Token]) -> None:
        stream = Stream(tokens)
        text = " "
        while token := self.expander.next(stream):
            previous, text = text, token.text
            if text in self.commands:
                self._flush()
                self.commands[text](token, stream)
            elif text in _SPELLINGS:
                if text == "\\\\" and stream.peek() == "[":
                    stream.option()
                elif text == "{":
                    self.expander.open_group(is_argument=previous == "}" or is_command(previous))
                elif text == "}":
                    self.expander.close_group()
                self._words.append(token._replace(text=_SPELLINGS[text]))
            elif text.startswith(_FOR_PAGES):
                self._show(text.removeprefix(_FOR_PAGES), token)
            elif text.startswith(("\\url{", "\\href{")):
                _web_link(token, stream)
            elif text[0] == "\\":
                _skip_arguments(text, stream)
            elif text[0] == "%":
                self._comment(token)
            elif is_paragraph_break(text):
                self._flush()
                self.outline.end_paragraph()
            else:
                self._words.append(token)
        self._flush()

    def as_heading(self, tokens: list[Token]) -> Paragraph:
        if not tokens:
            return Paragraph(())
        outline = Outline(Document(Section("document", "", tokens[0].place)))
        TextReader(outline, self.expander).read(tokens)
        return outline.as_heading()

    def _flush(self) -> None:
        words, self._words = self._words, []
        if words and self.is_shown:
            text = re.sub(r"\s+", " ", "".join(token.text for token in words)).replace("---", "—")
            text = unicodedata.normalize("NFC", text.replace("--", "–"))
            self.outline.words(text, _escaped(text), _spanning(words[0], words[-1]))

    def _show(self, markdown: str, token: Token) -> None:
        self._flush()
        if self.is_shown:
            self.outline.words("", markdown, token.place)

    def _comment(self, token: Token) -> None:
        self.outline.comment(token.text, token.place)
        if self.outline.hidden or not token.is_literal:
            return
        comment = Excerpt.of(token.source).cut(token.start, token.end)
        comment = replace(comment, text=_COMMENT_SIGNS.sub(lambda signs: " " * len(signs[0]), comment.text))
        for start, end in keyword_passages(comment.text):
            self._flush()
            with self.outline.hiding():
                TextReader(self.outline, self.expander).read(tokenize(comment.cut(start, end)))

    def _item(self, token: Token, stream: Stream) -> None:
        take_overlay(stream)
        self.outline.end_paragraph()
        self._show("- ", token)
        if label := stream.option():
            stream.push([*label, *token.making(" ")])

    def _accent(self, token: Token, stream: Stream) -> None:
        self._words.append(token._replace(text=text_of(stream.argument()) + _ACCENTS[token.text]))

    def _reference(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        targets = text_of(stream.option() if token.text == "\\hyperref" else stream.argument())
        for target in targets.split(",") if self.is_shown else ():
            self.outline.link(Link(target.strip(), "", token.place))

    def _citation(self, token: Token, stream: Stream) -> None:
        """A page shows its keys and notes. They are no words of the sentence that is checked."""
        take_overlay(stream)
        stream.take("*")
        first, second = stream.option(), stream.option()
        before, after = (None, first) if second is None else (first, second)
        cited = [*_spelled(stream.argument()).split(","), _spelled(after or [])]
        text = f"{_spelled(before or [])} {', '.join(filter(None, map(str.strip, cited)))}"
        self._show(_escaped(f"[{' '.join(text.split())}]"), token)

    def begin(self, name: str, token: Token, stream: Stream) -> None:
        plain = name.rstrip("*")
        if plain in (*ENVIRONMENTS, "math"):
            self._formula(
                token, stream, split(f"\\end{{{name}}}"), plain != "math", plain.removeprefix("math")
            )

    def end(self, name: str, token: Token, stream: Stream) -> None:
        self.outline.end_paragraph()

    def _ensured_formula(self, token: Token, stream: Stream) -> None:
        inside, last = stream.argument_with_end()
        if self.is_shown:
            place = _spanning(token, last or token)
            self.outline.formulas(make_formulas(self.expander.expand(inside), place, display=False))

    def _delimited_formula(self, token: Token, stream: Stream) -> None:
        if token.text == "$" and stream.peek() == "$":
            stream.pop()
            self._formula(token, stream, ("$", "$"), True)
        else:
            self._formula(token, stream, (_CLOSERS.get(token.text, "$"),), token.text == "\\[")

    def _formula(
        self, opener: Token, stream: Stream, closer: tuple[str, ...], display: bool, name: str = ""
    ) -> None:
        tokens, last = self._collect(stream, closer)
        if not self.is_shown:
            return
        if last:
            self.outline.formulas(make_formulas(tokens, _spanning(opener, last), display, name))
        else:
            fault = f"it is not closed by {''.join(closer)}"
            if len(tokens) > MAX_FORMULA_TOKENS:
                fault = f"it is longer than {MAX_FORMULA_TOKENS:,} tokens"
            self.outline.formulas([unreadable(opener.place, display, fault)])

    def _collect(self, stream: Stream, closer: tuple[str, ...]) -> tuple[list[Token], Token | None]:
        """The tokens of a formula, and the last of its closer. A paragraph ends one that stays open."""
        tokens: list[Token] = []
        depth = 0
        while token := self.expander.next(stream):
            ahead = (token.text, *(each.text for each in stream.pending[: -len(closer) : -1]))
            if ahead == closer and (depth <= 0 or closer != ("$",)):
                last = [token, *(stream.pop() for _ in closer[1:])][-1]
                return tokens, last if len(tokens) <= MAX_FORMULA_TOKENS else None
            if is_paragraph_break(token.text) and closer[0] != "\\end" or _ends_any_formula(token, stream):
                stream.push([token])
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens, None


def _footnote(token: Token, stream: Stream) -> None:
    take_overlay(stream)
    stream.option()
    _push_enclosed(" (", stream.argument(), ")", token, stream)


def _replaced(_: Token, stream: Stream) -> None:
    stream.option()
    new, _old = stream.argument(), stream.argument()
    stream.push(new)


def _web_link(token: Token, stream: Stream) -> None:
    command, _, address = token.text[:-1].partition("{")
    address = re.sub(r"\\(?=[#%&_])", "", address)
    shown, label = (_escaped(address), []) if command == "\\url" else ("", stream.argument())
    _push_enclosed(f"[{shown}", label, f"]({quote(address, safe=':/?#@&=+%,;')})", token, stream)


def _push_enclosed(opener: str, inside: list[Token], closer: str, token: Token, stream: Stream) -> None:
    last = inside[-1] if inside else token
    stream.push([*token.making([_FOR_PAGES + opener]), *inside, *last.making([_FOR_PAGES + closer])])


def _escaped(text: str) -> str:
    return re.sub(r"[\\*_<>\[\]#$|]", r"\\\g<0>", text)


def _spelled(tokens: list[Token]) -> str:
    """Without commands and comments."""
    texts = (token.text for token in tokens)
    return "".join(_SPELLINGS.get(text, "" if text[0] in "\\%" else text) for text in texts)


def _ends_any_formula(token: Token, stream: Stream) -> bool:
    if token.text == "\\end" and len(stream.pending) > 1:
        return stream.pending[-2].text in ("frame", "document", "proof", "itemize")
    return token.text in ("\\section", "\\subsection", "\\item")


def _spanning(first: Token, last: Token) -> Place:
    return Place(
        first.source, first.start, max(first.end, last.end) if first.source is last.source else first.end
    )


def _skip_arguments(command: str, stream: Stream) -> None:
    take_overlay(stream)
    if command in _SILENT:
        stream.take("*")
        stream.option()
        for _ in range(_SILENT[command]):
            stream.argument()
