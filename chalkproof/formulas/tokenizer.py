"""Cut a formula into what TeX would show: spacing and invisible braces go, and commands take arguments."""

import re
from dataclasses import replace

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.lexemes import DECIMAL_COMMA, LEXEME
from chalkproof.formulas.tokens import (
    Token,
    accented,
    in_font,
    infix_fraction,
    joined_pairs,
    outside_brackets,
    typed_greek,
    with_angle_brackets,
    word_of,
)

MAX_LENGTH = 20_000
MAX_DEPTH = 40

_SPACES = ("~", "\\;", "\\ ", "\\,", "\\:", "\\enspace")
_STAR_AND_ORDER = re.compile(r"\*?(?:\[(\d)\])?")
_END_OF_ROW = re.compile(r"[\s.,&]*(?:$|\\\\|\\end)")
_ARITHMETIC = re.compile(r"(?:[\d\s.+=<>/-]|\\%)*(?:[\d+=<>/-]|\\%)[\s.]*")
_WORD_OF_ARITHMETIC = re.compile(
    r"\W*(?:hundred|thousand|[mb]illion|per ?cent|degrees?|squared|cubed|factorial|times|plus|minus"
    r"|divided by|mod(?:ulo)?(?: \w+)?)\W*|\+ ?\w.*"
)
_CAPTION = re.compile(r"\\(?:times|uparrow|downarrow)(?![a-z])")  # a size, or a pointer to words
_WORD_IN_BRACES = re.compile(r"\s*\{[A-Za-z]{2,}\}")
ARGUMENTS = {"\\frac": 2, "\\binom": 2, "_": 1, "^": 1}


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"the formula is longer than {MAX_LENGTH} characters")
    return _Tokenizer(text, 0, len(text), 0).sequence("")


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
            comma = "." if "{" in text and re.fullmatch(DECIMAL_COMMA, text) else ""
            return Token("number", text.replace("{,}", comma).replace("\\,", ""), start, self.at)
        if len(text) > 1 and text[0].isalpha():
            is_optimum = text.endswith(("min", "max"))
            word = re.sub(r"\\.\s*", " ", text)
            return Token(*(("symbol", f"\\{word}") if is_optimum else ("text", word)), start, self.at)
        text = "\\\\" if text.startswith("\\\\") else "..." if text.startswith("...") else text
        text = "\\quad" if text not in words.IGNORED and text.startswith(_SPACES) else text
        text = words.SYNONYMS.get(text) or (text if text.isascii() else typed_greek(text))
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
            tokens[styled_from:] = in_font(font, tokens[styled_from:])
        return with_angle_brackets(joined_pairs(infix_fraction(tokens)))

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
            return self.function(token) if text in words.FUNCTION_COMMANDS else [token]
        if text in words.IGNORED or text in words.END_MARKS and _END_OF_ROW.match(self.text, self.at):
            return []
        if text == "\\qty":  # The physics package sizes the brackets after it, and shows braces too.
            return self.bracketed(token) if self.peek() == "{" else []
        if text == "\\mathop" and _WORD_IN_BRACES.match(self.text, self.at, self.stop):
            return self.text_mode(token)
        if text in words.USUAL_MACROS:
            return self.usual(token)
        if text in words.DERIVATIVE_MACROS:
            return [self.derivative(token)]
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
            if text == "\\lvert" and "\\rvert" not in self.text:
                token.side = ""  # It is the bar of a condition.
        elif text in words.FONTS or text in words.UPRIGHT:
            if self.peek() == "*":
                self.take()
            return self.covering(token, in_font(text, self.argument()))
        elif text in words.ACCENTS:
            return self.covering(token, accented(text, self.argument()))
        elif text in words.TEXTS:
            return self.text_mode(token)
        elif text.startswith("\\begin"):
            return [self.environment(token)]
        elif text == "\\sqrt":
            return [self.root(token)]
        elif text in words.TRANSPARENT or text in words.ANNOTATED:
            return self.unwrapped(token)
        elif text == "\\xrightarrow":
            return [self.arrow(token)]
        elif text in ("\\overset", "\\underset"):
            return self.stacked(token)
        return [token]

    def function(self, name: Token) -> list[Token]:
        r"""In `\exp{a + b}` the author sees a bracket and the reader none, so neither reading is taken."""
        if self.peek() != "{":
            return [name]
        opening = self.take()
        inside = self.expand(opening)
        outside = outside_brackets(inside)
        is_sum = {"+", "-"}.intersection(outside[1:]) and not {"|", "\\|"}.intersection(outside)
        return [name, *([opening] if is_sum else []), *inside]

    def bracketed(self, command: Token) -> list[Token]:
        inside = self.argument()
        return [replace(command, text="("), *inside, Token("symbol", ")", self.at - 1, self.at)]

    def usual(self, macro: Token) -> list[Token]:
        """A macro that nothing defined, in the meaning that nearly all who define it give it."""
        meaning = words.USUAL_MACROS[macro.text]
        if macro.text == "\\N" and self.peek() in ("(", "\\left"):
            meaning = "\\mathcal{N}"
        before, takes, after = meaning.partition("#")
        opening = _made(before, macro.start, macro.end)
        if takes:
            return [*opening, *self.argument(), *_made(after, self.at - 1, self.at)]
        return self.function(opening[0]) if meaning.startswith("\\operatorname") else opening

    def derivative(self, macro: Token) -> Token:
        r"""The fraction for `\pdv[2]{f}{x}` or `\pdv{x}`. The packages differ on several variables."""
        options = _STAR_AND_ORDER.match(self.text, self.at, self.stop)
        assert options
        self.at, order = options.end(), f"^{options[1]}" if options[1] else ""
        operand = self.argument()
        operand, variable = (operand, self.argument()) if self.peek() == "{" else ([], operand)
        if not _is_one_variable(variable) or self.peek() in ("{", "["):
            raise Unreadable(f"`{macro.text}` is read with one variable only", (macro.start, self.at))
        if {"+", "-"}.intersection(outside_brackets(operand)):
            start, end = operand[0].start, operand[-1].end
            operand = [*_made("(", start, start), *operand, *_made(")", end, end)]
        sign, end = words.DERIVATIVE_MACROS[macro.text], self.at
        top = [*_made(sign + order, macro.start, macro.end), *operand]
        bottom = [*_made(sign, macro.start, macro.end), *variable, *_made(order, end, end)]
        return replace(macro, text="\\frac", end=end, arguments=(top, bottom))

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
        if command.text in words.ANNOTATED and self.peek() == "\\limits":
            self.take()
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
        is_operator = any(token.text in words.BIG_OPERATORS for token in base)
        if not is_operator and _CAPTION.search(self.text, start, stop):
            return self.covering(command, base)
        script = _Tokenizer(self.text, start, stop, self.depth).sequence("")
        sign = "^" if command.text == "\\overset" else "_"
        return self.covering(command, [*base, Token("symbol", sign, start, stop, (script,))])

    def arrow(self, command: Token) -> Token:
        below = re.compile(r"\s*\[([^\]]*)\]").match(self.text, self.at, self.stop)
        self.at = below.end() if below else self.at
        label = (below[1] if below else "") + " " + self.text[slice(*self.raw_argument())]
        return Token("symbol", "\\to", command.start, self.at, label=label.strip())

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
        takes_option = name in ("aligned", "array", "gathered") or token.text.endswith("matrix*}")
        if takes_option and re.match(r"\[[tbclr]\]", self.text[self.at : self.at + 3]):
            self.at += 3
        if name in ("array", "alignat", "alignedat", "subarray"):
            self.raw_argument()
        inside = self.sequence("\\end")
        return Token("environment", name, token.start, self.at, (inside,))

    def text_mode(self, command: Token) -> list[Token]:
        """One word is a name. Anything longer is text, with any formulas between its dollar signs."""
        start, stop = self.raw_argument()
        content = self.text[start:stop]
        if bold := re.fullmatch(r"\\bf ?([A-Za-z])", content):
            return [Token("name", f"\\mathbf{{{bold[1]}}}", command.start, self.at)]
        if _ARITHMETIC.fullmatch(content) and not re.search(r"--|^ +- +$", content):
            return self.covering(command, _Tokenizer(self.text, start, stop, self.depth).sequence(""))
        content = "const" if content.strip() == "const." else content
        content = content.strip() if f"\\{content.strip()}" in words.BIG_OPERATORS - {"\\sum"} else content
        if re.fullmatch(r"[A-Za-z][\w-]*", content) and content.lower() not in words.JOINING_WORDS:
            font = "\\mathbf" if command.text == "\\textbf" and len(content) == 1 else "\\mathrm"
            kind, text = word_of(font, content)
            return [Token(kind, text, command.start, self.at, label=content)]
        tokens = []
        for position, piece in enumerate(content.split("$")):
            if position % 2:
                tokens += _Tokenizer(self.text, start, start + len(piece), self.depth).sequence("")
            elif plain := " ".join(re.sub(r"\\[ ,;]|~", " ", piece).split()):
                kind = (
                    "symbol" if plain in (",", ".", ";") or _WORD_OF_ARITHMETIC.fullmatch(plain) else "text"
                )
                tokens.append(Token(kind, plain, start, start + len(piece)))
            start += len(piece) + 1
        return self.covering(command, tokens)


def _closes(text: str) -> bool:
    return text == "}" or text.startswith("\\end") and text.endswith("}")


def _made(text: str, start: int, end: int) -> list[Token]:
    """The tokens of a text that the author did not type, all at one place."""
    return [replace(token, start=start, end=end) for token in tokenize(text)]


def _is_one_variable(tokens: list[Token]) -> bool:
    """A power may be the order of the derivative."""
    powers = (token.arguments[0] for token in tokens if token.text == "^")
    has_order = any(each.kind == "number" for power in powers for each in power[:1])
    return bool(tokens) and not has_order and all(token.text in ("_", "^", "'") for token in tokens[1:])
