"""Cut a formula into what TeX would show: spacing and invisible braces go, and commands take arguments."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.errors import Unreadable

MAX_LENGTH = 20_000
MAX_DEPTH = 40

LEXEME = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\(?:\s*\[-?[\d.]+\s*(?:pt|em|ex|mm|cm|in)\])?|\\[a-zA-Z]+|\\[\s\S]?"
    r"|\.\.\.+|[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+|:=|=:|<=|>=|\S"
)
ARGUMENTS = {"\\frac": 2, "\\binom": 2, "_": 1, "^": 1}
INFIX_FRACTIONS = {"\\over": "\\frac", "\\choose": "\\binom"}


@dataclass(slots=True)
class Token:
    """`kind` is name, number, text, environment or symbol. `side` says if a bar opens or closes."""

    kind: str
    text: str
    start: int
    end: int
    arguments: tuple[list[Token], ...] = ()
    side: str = ""
    label: str = ""


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"the formula is longer than {MAX_LENGTH} characters")
    return _Tokenizer(text, 0, len(text), 0).sequence("")


def raw_spelling(tokens: list[Token]) -> str:
    return " ".join(
        token.text + "".join(f"{{{raw_spelling(argument)}}}" for argument in token.arguments)
        for token in tokens
    )


class _Tokenizer:
    def __init__(self, text: str, start: int, stop: int, depth: int) -> None:
        self.text, self.at, self.stop, self.depth = text, start, stop, depth

    def peek(self) -> str:
        found = LEXEME.search(self.text, self.at, self.stop)
        return found.group() if found else ""

    def take(self, one_digit: bool = False) -> Token:
        found = LEXEME.search(self.text, self.at, self.stop)
        if not found:
            return Token("end", "", self.stop, self.stop)
        text, (start, self.at) = found.group(), found.span()
        if text[0] in "0123456789" or text[0] == "." and text[-1].isdigit():
            if one_digit:
                self.at = start + 1
                return Token("symbol" if text[0] == "." else "number", text[0], start, self.at)
            return Token("number", text.replace("{,}", "").replace("\\,", ""), start, self.at)
        text = "\\\\" if text.startswith("\\\\") else "..." if text.startswith("...") else text
        text = words.SYNONYMS.get(text) or (text if text.isascii() else _typed_greek(text))
        named = text in words.GREEK or text in words.FUNCTION_COMMANDS or text in words.OTHER_NAMES
        return Token("name" if named or text.isascii() and text.isalpha() else "symbol", text, start, self.at)

    def sequence(self, closer: str) -> list[Token]:
        """The tokens up to a closing brace, the end of an environment, or the end of the text."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep")
        tokens: list[Token] = []
        font, styled_from = "", 0
        while (token := self.take()).kind != "end" and not _closes(token.text):
            if token.text in words.DECLARATIONS:
                font, styled_from = words.DECLARATIONS[token.text], len(tokens)
            else:
                tokens += self.expand(token)
        if not token.text.startswith(closer) or token.text and not closer:
            raise Unreadable("its braces or environments do not match", (token.start, token.end))
        self.depth -= 1
        if font:
            tokens[styled_from:] = _in_font(font, tokens[styled_from:])
        return _joined_pairs(_infix_fraction(tokens))

    def argument(self) -> list[Token]:
        token = self.take(one_digit=True)
        while token.text in words.IGNORED:
            token = self.take(one_digit=True)
        if token.kind == "end" or _closes(token.text):
            raise Unreadable("a command lacks its argument", (token.start, token.end))
        if token.text == "{":
            return self.sequence("}")
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep")
        tokens = self.expand(token)
        self.depth -= 1
        return tokens

    def raw_argument(self) -> tuple[int, int]:
        token = self.take(one_digit=True)
        if token.text != "{":
            return token.start, token.end
        depth = 1
        while depth and (last := self.take()).kind != "end":
            depth += {"{": 1, "}": -1}.get(last.text, 0)
        if depth:
            raise Unreadable("its braces do not match", (token.start, token.end))
        return token.end, self.at - 1

    def expand(self, token: Token) -> list[Token]:
        text = token.text
        if token.kind != "symbol":
            return [token]
        if text in words.IGNORED:
            return []
        if text in ARGUMENTS:
            token.arguments = tuple(self.argument() for _ in range(ARGUMENTS[text]))
            token.end = self.at
            return [token] if token.arguments[0] or len(token.arguments) > 1 else []
        if text == "{":
            inside = self.sequence("}")
            return self.covering(token, inside) if len(inside) == 1 or self.peek() in ("^", "_") else inside
        if text in ("\\iint", "\\iiint"):
            return [replace(token, text="\\int") for _ in range(text.count("i"))]
        if text in words.SIZES:
            return self.sized(token)
        if text in words.SIDED_BARS:
            token.text, token.side = words.SIDED_BARS[text]
        elif text in words.FONTS or text in words.UPRIGHT:
            if self.peek() == "*":
                self.take()
            return self.covering(token, _in_font(text, self.argument()))
        elif text in words.ACCENTS:
            return self.covering(token, _accented(text, self.argument()))
        elif text in words.TEXTS:
            return self.text_mode(token)
        elif text.startswith("\\begin"):
            return [self.environment(token)]
        elif text == "\\sqrt":
            return [self.root(token)]
        elif text in words.TRANSPARENT or text in words.ANNOTATED:
            return self.unwrapped(token)
        elif text in ("\\overset", "\\underset"):
            return self.stacked(token)
        return [token]

    def covering(self, opening: Token, tokens: list[Token]) -> list[Token]:
        """Widen the tokens over the command around them, so that an edit of them keeps braces paired."""
        if tokens:
            tokens[0].start, tokens[-1].end = opening.start, self.at
        return tokens

    def sized(self, size: Token) -> list[Token]:
        if self.peek() == ".":
            self.take()
            return []
        side = words.SIZES[size.text]
        tokens = self.argument()
        for token in tokens[:1]:
            token.text = {"<": "\\langle", ">": "\\rangle"}.get(token.text, token.text)
            token.start, token.side = size.start, side or token.side
        return tokens

    def unwrapped(self, command: Token) -> list[Token]:
        inside = self.argument()
        if command.text in words.ANNOTATED and self.peek() in ("_", "^"):
            self.take()
            self.raw_argument()
        if command.text == "\\substack":
            inside = [replace(token, text=",") if token.text == "\\\\" else token for token in inside]
        return inside

    def stacked(self, command: Token) -> list[Token]:
        start, stop = self.raw_argument()
        base = self.argument()
        if len(base) == 1 and (base[0].text in words.RELATIONS or base[0].text in words.IMPLICATIONS):
            base[0].label = self.text[start:stop].strip()
            return self.covering(command, base)
        script = _Tokenizer(self.text, start, stop, self.depth).sequence("")
        sign = "^" if command.text == "\\overset" else "_"
        return self.covering(command, [*base, Token("symbol", sign, start, stop, (script,))])

    def root(self, token: Token) -> Token:
        degree: list[Token] = []
        if self.peek() == "[":
            self.take()
            while (part := self.take()).kind != "end" and part.text != "]":
                if part.text == "\\sqrt":
                    raise Unreadable("the degree of a root holds a root", (part.start, part.end))
                degree += self.expand(part)
        token.arguments = (self.argument(), degree) if degree else (self.argument(),)
        token.end = self.at
        return token

    def environment(self, token: Token) -> Token:
        name = token.text.partition("{")[2].rstrip("*} ")
        if name in ("aligned", "array", "gathered") and re.match(
            r"\[[tbc]\]", self.text[self.at : self.at + 3]
        ):
            self.at += 3
        if name in ("array", "alignat", "alignedat", "subarray"):
            self.raw_argument()
        inside = self.sequence("\\end")
        return Token("environment", name, token.start, self.at, (inside,))

    def text_mode(self, command: Token) -> list[Token]:
        """One word is a name. Anything longer is text, with any formulas between its dollar signs."""
        start, stop = self.raw_argument()
        content = self.text[start:stop]
        if re.fullmatch(r"[A-Za-z][\w-]*", content) and content.lower() not in words.JOINING_WORDS:
            font = "\\mathbf" if command.text == "\\textbf" and len(content) == 1 else "\\mathrm"
            kind, text = _word(font, content)
            return [Token(kind, text, command.start, self.at, label=content)]
        tokens = []
        for position, piece in enumerate(content.split("$")):
            if position % 2:
                tokens += _Tokenizer(self.text, start, start + len(piece), self.depth).sequence("")
            elif plain := " ".join(re.sub(r"\\[ ,;]|~", " ", piece).split()):
                kind = "symbol" if plain in (",", ".", ";") else "text"
                tokens.append(Token(kind, plain, start, start + len(piece)))
            start += len(piece) + 1
        return self.covering(command, tokens)


def _closes(text: str) -> bool:
    return text == "}" or text.startswith("\\end") and text.endswith("}")


def _typed_greek(character: str) -> str:
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character[0], ""))
    if not found:
        return character
    letter = found[2].lower().replace("lamda", "lambda")
    return "\\" + (letter if found[1] == "SMALL" else letter.capitalize())


def _word(font: str, word: str) -> tuple[str, str]:
    command = "\\" + word
    if command in words.BIG_OPERATORS and word not in ("sum", "prod", "int") or word == "arg":
        return "symbol", command
    if command in words.FUNCTION_COMMANDS:
        return "name", command
    if word.lower() in words.JOINING_WORDS:
        return "text", word
    return "name", f"{font}{{{word}}}" if len(word) == 1 else f"\\operatorname{{{word}}}"


def _in_font(font: str, tokens: list[Token]) -> list[Token]:
    if font not in words.UPRIGHT:
        return [_lettered(font, token) for token in tokens]
    merged: list[Token] = []
    run: list[Token] = []
    for token in [*tokens, Token("end", "", 0, 0)]:
        if token.text.isalnum() and token.kind in ("name", "number") and (run or token.kind == "name"):
            run.append(token)
            continue
        if run:
            kind, text = _word("\\mathrm", "".join(part.text for part in run))
            merged.append(Token(kind, text, run[0].start, run[-1].end))
        merged.append(token)
        run = []
    return merged[:-1]


def _lettered(font: str, token: Token) -> Token:
    """A font goes inside any accents, so that both orders of the two commands give one name."""
    accents = re.match(r"(?:\\(?:hat|bar|tilde|dot|vec)\{)*", token.text)
    assert accents
    depth = accents.group().count("{")
    core = token.text[accents.end() : len(token.text) - depth]
    if token.kind == "name" and core.startswith("\\mathrm{") and font == "\\mathbf":
        core = core[len("\\mathrm{") : -1]
    is_letter = token.kind == "name" and (len(core) == 1 or core in words.GREEK)
    if not is_letter and (token.kind, token.text) not in (("number", "1"), ("number", "0")):
        return token
    command = "\\boldsymbol" if font == "\\mathbf" and core in words.GREEK else font
    return replace(token, kind="name", text=f"{accents.group()}{command}{{{core}}}{'}' * depth}")


def _accented(accent: str, tokens: list[Token]) -> list[Token]:
    if not tokens:
        return []
    first, scripts = tokens[0], tokens[1:]
    if first.kind == "name" and all(token.text == "_" for token in scripts):
        return [replace(first, text=f"{accent}{{{first.text}}}"), *scripts]
    return [Token("name", f"{accent}{{{raw_spelling(tokens)}}}", first.start, tokens[-1].end)]


def _infix_fraction(tokens: list[Token]) -> list[Token]:
    for position, token in enumerate(tokens):
        if token.text in INFIX_FRACTIONS:
            halves = (tokens[:position], tokens[position + 1 :])
            return [Token("symbol", INFIX_FRACTIONS[token.text], tokens[0].start, tokens[-1].end, halves)]
    return tokens


PAIRS = {
    ("\\arg", "\\min"): "\\argmin",
    ("\\arg", "\\max"): "\\argmax",
    ("\\not", "="): "\\ne",
    ("\\not", "\\in"): "\\notin",
    (":", "="): ":=",
    ("\\cdot", "\\cdot"): "\\dots",
    (".", "."): "\\dots",
    ("\\dots", "."): "\\dots",
}


def _joined_pairs(tokens: list[Token]) -> list[Token]:
    """Join the signs that are typed in two pieces, and a brace with the rows of cases that it opens."""
    joined: list[Token] = []
    for position, token in enumerate(tokens):
        previous = joined[-1].text if joined else ""
        if (previous, token.text) in PAIRS:
            joined[-1] = Token("symbol", PAIRS[previous, token.text], joined[-1].start, token.end)
        elif previous == "\\{" and token.kind == "environment" and not _followed_by(tokens, position, "\\}"):
            joined[-1] = replace(token, text="cases", start=joined[-1].start)
        else:
            joined.append(token)
    return joined


def _followed_by(tokens: list[Token], position: int, text: str) -> bool:
    return position + 1 < len(tokens) and tokens[position + 1].text == text
