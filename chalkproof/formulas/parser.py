"""Recursive descent from tokens to the untyped tree."""

from collections.abc import Callable
from dataclasses import replace

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.syntax import EMPTY, Node, is_mark, joined, scripts
from chalkproof.formulas.tokenizer import MAX_DEPTH, tokenize
from chalkproof.formulas.tokens import LAYOUT, Token, cut, raw_spelling, trimmed, with_double_bars

MAX_FACTORS = 100
MAX_DIGITS = 300
MAX_SCRIPTS = 8

SIGNS = frozenset(("+", "-", "\\pm", "\\mp"))
BARS = frozenset(("|", "\\|"))
MARKS = words.BIG_OPERATORS | words.INFIX_MARKS | words.OTHER_MARKS
CONNECTIVES = {"\\land": "and", "and": "and", "with": "and", "\\lor": "or", "or": "or"}
JOINERS = CONNECTIVES | words.IMPLICATIONS
ENDS_PRODUCT = frozenset(("", ",", ";", *SIGNS, *JOINERS, *words.CLOSING, *words.RELATIONS))
GROUPS = {
    **{(opening, closing): opening + closing for opening in "([" for closing in ")]"},
    ("\\{", "\\}"): "{}",
    ("\\langle", "\\rangle"): "<>",
    ("\\lfloor", "\\rfloor"): "floor",
    ("\\lceil", "\\rceil"): "ceil",
    ("|", "|"): "||",
    ("\\|", "\\|"): "\\Vert",
}


def parse(text: str) -> Node:
    """The tree of one expression or relation."""
    return parse_tokens(tokenize(text))


def parse_tokens(tokens: list[Token], depth: int = 0) -> Node:
    tokens = [token for token in tokens if token.text not in LAYOUT]
    if not tokens:
        raise Unreadable("an expression is missing")
    if len(tokens) == 1 and tokens[0].kind == "name":
        return Node("name", tokens[0].text, (), (tokens[0].start, tokens[0].end))
    doubled = with_double_bars(tokens)
    if len(doubled) < len(tokens):
        try:
            return _Parser(doubled, depth).whole()
        except Unreadable:
            if depth > 2:  # a second try at every level would take exponential time
                raise
    return _Parser(tokens, depth).whole()


class _Parser:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        self.tokens = [*tokens, Token("end", "", tokens[-1].end, tokens[-1].end)]
        self.at, self.depth, self.bar, self.inside = 0, depth, "", ""

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def unexpected(self) -> Unreadable:
        token = self.next
        if token.kind == "end":
            return Unreadable("the expression ends too early", (token.start, token.end))
        what = f'the text "{token.text}"' if token.kind == "text" else f"`{token.text}`"
        return Unreadable(f"{what} is not understood here", (token.start, token.end))

    def whole(self) -> Node:
        node = self.conditioned()
        if self.next.kind != "end":
            raise self.unexpected()
        return node

    def separated(self, kind: str, name: Callable[[Token], str | None], read: Callable[[], Node]) -> Node:
        found, separator = [read()], ""
        while (following := name(self.next)) and separator in ("", following):
            separator = following
            self.take()
            found.append(read())
        return joined(kind, found, separator)

    def conditioned(self) -> Node:
        return self.separated("list", lambda t: {"|": "\\mid", "\\|": "\\Vert"}.get(t.text), self.parameters)

    def parameters(self) -> Node:
        return self.separated("list", lambda token: ";" if token.text == ";" else None, self.listed)

    def listed(self) -> Node:
        return self.separated("list", lambda token: "," if token.text == "," else None, self.logic)

    def logic(self) -> Node:
        node = self.separated("logic", lambda token: words.IMPLICATIONS.get(token.text), self.junction)
        if node.text in words.IMPLICATIONS.values() and len(node.children) > 2:
            raise Unreadable("a chain of implications is read only outside brackets", node.span)
        return node

    def junction(self) -> Node:
        return self.separated("logic", lambda token: CONNECTIVES.get(token.text), self.relation)

    def relation(self) -> Node:
        if self.next.text == ":" and self.tokens[self.at + 1].text in ("", ","):
            token = self.take()
            return Node("mark", ":", (), (token.start, token.end))
        sides, signs = [self.sum()], []
        while self.next.text in words.RELATIONS:
            signs.append(words.RELATIONS[self.take().text])
            sides.append(self.sum())
        return joined("relation", sides, " ".join(signs))

    def sum(self) -> Node:
        terms = [self.term()]
        while self.next.text in SIGNS:
            terms.append(self.term())
        return joined("sum", terms)

    def term(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep")
        if self.next.text in SIGNS:
            sign, body = self.take(), self.term()
            node = Node("signed", sign.text, (body,), (sign.start, body.span[1]))
        else:
            node = self.product()
        self.depth -= 1
        return node

    def product(self) -> Node:
        factors: list[Node] = []
        while True:
            token = self.next
            if token.text == "-" and factors and _wants_operand(factors[-1]):
                factors.append(self.term())
            elif token.text in ENDS_PRODUCT or token.text in BARS and not self.opens_bars(factors):
                break
            elif token.kind == "number" and factors and factors[-1].kind == "number":
                raise self.unexpected()
            else:
                factors.append(self.scripted(self.atom()))
            if len(factors) > MAX_FACTORS:
                raise Unreadable(f"a product has more than {MAX_FACTORS} factors")
        if not factors:
            raise self.unexpected()
        return self.evaluated(joined("product", factors))

    def evaluated(self, node: Node) -> Node:
        """A bar with a subscript, as in `f'(x)|_{x=0}`, makes a group that has no opening bracket."""
        for _ in range(MAX_SCRIPTS if self.next.text == "|" else 0):
            if self.next.text == "|" and self.inside != "|" and self.tokens[self.at + 1].text == "_":
                node = self.scripted(Node("group", ".|", (node,), (node.span[0], self.take().end)))
        return node

    def opens_bars(self, factors: list[Node]) -> bool:
        bar = self.next
        if bar.side:
            return bar.side == "open"
        if len(factors) == 1 and is_mark(factors[0], "\\cdot"):
            return False  # the dot stands for an argument
        if not factors or _wants_operand(factors[-1]):
            return True
        if self.bar == bar.text or self.tokens[self.at + 1].text == "_":
            return False
        depth = 0
        for position in range(self.at + 1, len(self.tokens)):
            token = self.tokens[position]
            depth += (token.text in words.OPENING) - (token.text in words.CLOSING)
            if depth < 0 or depth == 0 and token.text == bar.text:
                return depth == 0
        return False

    def atom(self) -> Node:
        token = self.next
        span = (token.start, token.end)
        if token.text in words.OPENING or token.text in BARS:
            return self.group()
        if token.kind == "number" and len(token.text) > MAX_DIGITS:
            raise Unreadable(f"a number has more than {MAX_DIGITS} digits", span)
        if token.kind in ("name", "number"):
            node = Node(token.kind, token.text, (), span)
        elif token.kind == "environment":
            node = self.environment(token)
        elif token.kind == "text" and (self.inside or self.tokens[self.at + 1].text in ("(", "", ",", "_")):
            node = Node("name", f"\\text{{{token.text}}}", (), span)
        elif token.text == "." and (self.inside or self.depth > 1):
            node = Node("mark", "\\cdot", (), span)
        elif token.text in MARKS:
            node = Node("mark", token.text, (), span)
        elif token.text in ("\\frac", "\\binom", "\\sqrt"):
            kind = {"\\frac": "frac", "\\binom": "binomial", "\\sqrt": "root"}[token.text]
            node = Node(kind, "", tuple(self.inner(argument) for argument in token.arguments), span)
        else:
            raise self.unexpected()
        self.take()
        return node

    def inner(self, tokens: list[Token]) -> Node:
        return parse_tokens(tokens, self.depth)

    def group(self) -> Node:
        opening, outer = self.take(), (self.bar, self.inside)
        self.inside = opening.text
        self.bar = opening.text if opening.text in BARS and not opening.side else ""
        inside = self.sum() if opening.text in BARS else self.conditioned()
        self.bar, self.inside = outer
        if (opening.text, self.next.text) not in GROUPS:
            raise self.unexpected()
        closing = self.take()
        if opening.text == "(" and is_mark(inside, "*", "\\dagger"):  # the tag of an expression
            return Node("name", f"({inside.text})", (), (opening.start, closing.end))
        return Node("group", GROUPS[opening.text, closing.text], (inside,), (opening.start, closing.end))

    def scripted(self, base: Node) -> Node:
        first = self.at
        while self.next.text in ("_", "^", "'", "!", "\\%"):
            token = self.take()
            if self.at - first > MAX_SCRIPTS:
                raise Unreadable(f"a factor has more than {MAX_SCRIPTS} scripts", (token.start, token.end))
            span = (base.span[0], token.end)
            if token.text == "!" and base.kind == "factorial":
                raise Unreadable("a double factorial is not read", span)
            if token.text == "!":
                base = Node("factorial", "", (base,), span)
            elif token.text == "\\%":
                base = Node("frac", "", (base, Node("number", "100", (), (token.start, token.end))), span)
            else:
                base = _with_script(base, token.text == "_", self.script(token), span)
        return base

    def script(self, token: Token) -> Node:
        """A script that is no expression, such as the plus of `x^+`, is a mark."""
        tokens = token.arguments[0] if token.arguments else [token]
        try:
            return self.inner(tokens)
        except Unreadable:
            if any(part.arguments for part in tokens):
                raise
        text = raw_spelling(tokens) or "{}"
        return Node("mark", text if text.strip("' ") else "'" * len(tokens), (), (token.start, token.end))

    def environment(self, token: Token) -> Node:
        rows = [row for row in cut(token.arguments[0], "\\\\") if trimmed(row)]
        span = (token.start, token.end)
        if not rows or not token.text.endswith(("cases", "matrix", "array")):
            raise self.unexpected()
        if token.text.endswith("cases"):
            return Node("cases", "", tuple(node for row in rows for node in self.case(trimmed(row))), span)
        cells = [
            tuple(
                self.inner(trimmed(cell)) if trimmed(cell) else Node("number", "0", (), span)
                for cell in cut(row, "&")
            )
            for row in rows
        ]
        return Node("matrix", token.text, tuple(Node("list", ",", row, span) for row in cells), span)

    def case(self, row: list[Token]) -> tuple[Node, Node]:
        ends = (k for k, token in enumerate(row) if token.text in ("&", "\\quad") or token.kind == "text")
        split = next(ends, len(row))
        value, condition = trimmed(row[:split]), trimmed(row[split:])
        while condition and condition[0].text.lower().strip(",;: ") in (
            "",
            "if",
            "for",
            "when",
            "&",
            "\\quad",
        ):
            condition = condition[1:]
        said = raw_spelling(condition).lower().replace(" ", "")
        if "otherwise" in said or said.strip(".,") in ("else", "o.w", "o/w", "elsewhere"):
            return self.inner(value), EMPTY
        return self.inner(value), self.inner(condition)


def _wants_operand(factor: Node) -> bool:
    base = scripts(factor)[0]
    if base.kind == "mark":
        return not is_mark(base, "\\dots", "\\vdots", "\\top")
    return base.kind == "name" and base.text in words.FUNCTION_COMMANDS


def _with_script(base: Node, lower: bool, script: Node, span: tuple[int, int]) -> Node:
    core, below, above = scripts(base)
    if lower and below == EMPTY:
        return Node("script", "", (core, script, above), span)
    if not lower and above == EMPTY:
        return Node("script", "", (core, below, script), span)
    if not lower and is_mark(script, "'") and above.kind == "mark" and above.text.startswith("'"):
        return Node("script", "", (core, below, replace(above, text=above.text + "'")), span)
    return Node("script", "", (base, script, EMPTY) if lower else (base, EMPTY, script), span)
