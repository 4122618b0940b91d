"""Split a display into chains of relations, with their side remarks and the implications between them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.ambiguities import ambiguity_in
from chalkproof.formulas.errors import UNCLEAR_COMMA, Unreadable
from chalkproof.formulas.layout import (
    Clause,
    clauses_of,
    cut_at,
    flattened,
    introduction,
    is_relation,
    relates,
    side_by_side,
)
from chalkproof.formulas.parser import parse, parse_tokens
from chalkproof.formulas.rows import statements_of
from chalkproof.formulas.signs import COMPARISON, RELATION
from chalkproof.formulas.syntax import (
    Chain,
    Node,
    Side,
    Sign,
    is_group,
    is_mark,
    items,
    joined,
    names,
    scripts,
)
from chalkproof.formulas.tokenizer import tokenize
from chalkproof.formulas.tokens import Token, trimmed

# Words by which a remark may make a formula conditional, or deny it.
RESTRICTS = re.compile(
    r"\b(if|for|when|whenever|where|with|unless|provided|assum\w*|as|at|only|subject|such|approx\w*|on|a\.s"
    r"|is|are|has|have|not|no|false|wrong|fails?|because|since|some|then|exists?"
    r"|up to|plus|minus)\b"
)


def split(text: str, remarks: bool = True) -> list[Chain]:
    """Without `remarks`, a range or membership after a comma stays a chain of its own."""
    return list(_split(text, remarks))


@lru_cache(maxsize=512)
def _split(text: str, remarks: bool) -> list[Chain]:
    try:
        tokens = flattened(tokenize(text))
    except Unreadable as error:
        return [_unread(text, error)]
    chains: list[Chain] = []
    for statement in (part for whole in statements_of(tokens) for part in side_by_side(whole)):
        chains += _implication(statement, text) or _with_remarks(clauses_of(statement), text, remarks)
    doubt = ambiguity_in(text)
    return [replace(chain, doubt=chain.doubt or doubt) for chain in chains] if doubt else chains


def proposition(chain: Chain) -> Node:
    """The whole chain as one tree."""
    for side in chain.sides:
        if side.tree is None:
            raise Unreadable(side.error, side.span)
    trees = chain.trees
    signs = [sign.name for sign in chain.signs]
    if signs and signs[0] in ("or", *words.IMPLICATIONS.values()):
        links = [joined("logic", trees[k : k + 2], sign) for k, sign in enumerate(signs)]
        return joined("logic", links, "and")
    return joined("relation", trees, " ".join(signs))


def condition_on(sign: Sign) -> str:
    r"""What is set over a sign, if it may restrict the link, as in `\overset{x \ge 0}{=}`."""
    said = re.sub(r"\\\w*ref\{[^{}]*\}", "", sign.label)
    has_relation = re.search(rf"\w.*(?:{RELATION.pattern}|\\perp).*\w", said)
    return sign.label if sign.name != "to" and (has_relation or RESTRICTS.search(said.lower())) else ""


def approaching(chain: Chain, approach: Node) -> Chain | None:
    """The chain with its last arrow read as a limit, if it ends in one and this says what tends to what."""
    if (
        approach.text != "to"
        or approach.children[0].kind != "name"
        or [s.name for s in chain.signs[-1:]] != ["to"]
    ):
        return None
    return replace(chain, signs=(*chain.signs[:-1], replace(chain.signs[-1], approach=approach)))


def _unread(text: str, error: Unreadable) -> Chain:
    sign = COMPARISON.search(text)
    start, end = sign.span() if sign else (len(text), len(text))
    left, right = Side((0, start), None, error.message), Side((end, len(text)), None, error.message)
    return Chain((left, right), (Sign("eq", (start, end)),)) if sign else Chain((left,))


def _implication(tokens: list[Token], text: str) -> list[Chain]:
    pieces, cuts = cut_at(tokens, lambda token: token.text in words.IMPLICATIONS)
    if not cuts:
        pieces, cuts = cut_at(tokens, lambda token: token.text in ("or", "\\lor"))
        if not cuts or not all(map(relates, pieces)):
            return []
        pieces, cuts = [pieces[0], [token for token in tokens if token.start >= cuts[0].end]], cuts[:1]
    sides, conditions, doubts = [], [], []
    for piece, cut in zip(pieces, [cuts[0], *cuts], strict=True):
        chains = _implication(piece, text) or _with_remarks(clauses_of(piece), text, remarks=True)
        conditions += [condition for chain in chains for condition in chain.conditions]
        doubts += [
            chain.doubt for chain in chains if chain.doubt and not is_stated(chain.doubt, chains, text)
        ]
        sides.append(_conjunction(chains, cut))
    signs = tuple(Sign(words.IMPLICATIONS.get(t.text, "or"), (t.start, t.end), t.label) for t in cuts)
    if signs[0].name == "or" and not _are_clear_alternatives(*sides):
        sides[0] = replace(sides[0], tree=None, error=UNCLEAR_COMMA)
    return [Chain(tuple(sides), signs, tuple(dict.fromkeys(conditions)), " ".join(doubts))]


def _are_clear_alternatives(first: Side, second: Side) -> bool:
    """A comma means "and" only if the alternatives have the same subjects: `x = 0, y = 1 or x = 1, y = 0`."""
    if len(second.chains) == 1 and [sign.name for sign in second.chains[0].signs] == ["or"]:
        second = second.chains[0].sides[0]
    alternatives = (first.chains, second.chains)
    if all(chain.lead for chains in alternatives for chain in chains[1:]):
        return True
    left, right = ([chain.sides[0].tree for chain in chains] for chains in alternatives)
    return left == right


def is_stated(doubt: str, chains: list[Chain], text: str) -> bool:
    """Is the doubt only that one of these chains might be a condition on another?"""
    return any(doubt == text[slice(*chain.span)] for chain in chains)


def _conjunction(chains: list[Chain], beside: Token) -> Side:
    if not chains:
        return Side((beside.start, beside.start), None, "a side of the implication is not in this formula")
    span = (chains[0].span[0], chains[-1].span[1])
    try:
        return Side(span, joined("logic", [proposition(chain) for chain in chains], "and"), "", tuple(chains))
    except Unreadable as error:
        return Side(span, None, error.message, tuple(chains))


def _chain(tokens: list[Token]) -> Chain:
    pieces, cuts = cut_at(tokens, is_relation)
    for at in range(len(cuts), 0, -1):  # A sign may be written again where the formula goes on.
        is_repeated = (
            at == len(cuts) or cuts[at].text == cuts[at - 1].text and cuts[at].start > cuts[at - 1].end
        )
        if is_repeated and trimmed(pieces[at - 1]) and not trimmed(pieces[at]):
            del pieces[at], cuts[at - 1]
    signs = tuple(Sign(words.RELATIONS[token.text], (token.start, token.end), token.label) for token in cuts)
    ends = [tokens[0].start, *(token.end for token in cuts)]
    chain = Chain(tuple(_side(piece, end) for piece, end in zip(pieces, ends, strict=True)), signs)
    if signs and signs[-1].name == "to" and signs[-1].label:
        with suppress(Unreadable):
            return approaching(chain, parse(signs[-1].label)) or chain
    return chain


def _side(tokens: list[Token], start: int) -> Side:
    if not tokens:
        return Side((start, start), None, "a side is not in this formula")
    span = (tokens[0].start, tokens[-1].end)
    try:
        return Side(span, parse_tokens(tokens))
    except Unreadable as error:
        return Side(span, None, error.message)


def _with_remarks(clauses: list[Clause], text: str, remarks: bool) -> list[Chain]:
    statement = _Statement(text, remarks)
    for clause in clauses:
        statement.add(clause)
    conditions, chains = tuple(statement.conditions), statement.chains
    chains = [_mapping(chain, before, text) for before, chain in zip([None, *chains], chains, strict=False)]
    return [replace(chain, conditions=conditions, doubt=statement.doubt) for chain in chains]


def _mapping(chain: Chain, before: Chain | None, text: str) -> Chain:
    r"""`f: x \mapsto y`, and `x \mapsto y` after the signature of `f`, define `f(x)`."""
    arrow = next((k for k, sign in enumerate(chain.signs[:2]) if "mapsto" in text[slice(*sign.span)]), None)
    named = chain if arrow else before
    if arrow is None or named is None or [sign.name for sign in named.signs[:2]] != ["colon", "to"]:
        return chain
    name, point = named.sides[0].tree, chain.sides[arrow].tree
    if name is None or point is None:
        return chain
    bracket = point if is_group(point, "()") else Node("group", "()", (point,), point.span)
    head = replace(chain.sides[arrow], tree=Node("product", "", (name, bracket), name.span))
    signs = (replace(chain.signs[arrow], name="define"), *chain.signs[arrow + 1 :])
    return replace(chain, sides=(head, *chain.sides[arrow + 1 :]), signs=signs)


@dataclass(slots=True)
class _Statement:
    """Sorts clauses into chains, conditions and asides. `role` is what the last words introduced."""

    text: str
    remarks: bool
    chains: list[Chain] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)
    doubt: str = ""
    role: str = ""

    def add(self, clause: Clause) -> None:
        said = [token for token in clause.before if token.kind in ("text", "name") or introduction(token)]
        lead = " ".join(token.label or token.text for token in said)
        if self._approach(clause.tokens, lead):
            return
        introduced = introduction(said[-1]) if said else ""
        if introduced != "and" and (said or not self.chains):
            self.role = introduced
        if not (introduced and clause.tokens):
            self._aside(lead)
        tokens = clause.tokens
        if lead.strip("( ") == "using" and relates(tokens):
            self.doubt = self.doubt or lead
        if tokens and self.chains and not said and "\\\\" in clause.gaps and "," not in clause.gaps:
            self.doubt = (
                self.text[tokens[0].start : tokens[-1].end] + " …"
            )  # it may be a factor of the row above
        is_bracketed = (
            bool(self.chains) and len(tokens) > 2 and tokens[0].text + tokens[-1].text in ("()", "[]")
        )
        if is_bracketed and (tokens[1].kind == "text" or tokens[1].label):
            self._aside(self.text[tokens[0].start : tokens[-1].end])
        elif is_bracketed and _is_number(tokens[1:-1]):
            return  # the number of an equation
        elif tokens:
            is_aside = is_bracketed and relates(tokens[1:-1]) and not relates(tokens)
            self._formula(_chain(tokens[1:-1] if is_aside else tokens), lead, is_aside)

    def _approach(self, tokens: list[Token], lead: str) -> bool:
        """Take a remark such as "as n tends to infinity" for the arrow before it."""
        if not self.chains or lead.strip(", ") not in ("", "as", "for", "when") or not tokens:
            return False
        is_bracketed = tokens[0].text + tokens[-1].text == "()"
        tree = _side(tokens[1:-1] if is_bracketed else tokens, 0).tree if lead or is_bracketed else None
        limit = tree and approaching(self.chains[-1], tree)
        self.chains[-1:] = [limit or self.chains[-1]]
        return bool(limit)

    def _aside(self, said: str) -> None:
        self.doubt = said if RESTRICTS.search(said.lower()) else self.doubt

    def _formula(self, chain: Chain, lead: str, is_aside: bool) -> None:
        if self.remarks and not self.role and _opens_with_a_case(chain):
            self.conditions.append(proposition(Chain(chain.sides[:2], chain.signs[:1])))
            chain = Chain(chain.sides[2:], chain.signs[2:])
        written = self.text[slice(*chain.span)]
        follows = bool(self.chains and self.chains[-1].signs)
        if self.remarks and (self.role or follows and (is_aside or _is_range(chain, self.chains[-1]))):
            try:
                condition = proposition(chain)
            except Unreadable:
                self.doubt = written
                return
            self.conditions.append(Node("forall", "", (condition,)) if self.role == "forall" else condition)
        elif follows and _names_a_reason(chain, lead):
            return
        elif follows and (not chain.signs or lead.startswith("(")):
            self.doubt = self.doubt or written
        else:
            may_restrict = self.remarks and follows and not lead and _is_bound(chain)
            is_qualified = (
                "\\exists" in written or self.remarks and any(s.name == "colon" for s in chain.signs)
            )
            self.doubt = self.doubt or (written if may_restrict else f"{written} …" if is_qualified else "")
            self.chains.append(replace(chain, lead=lead))


def _is_number(tokens: list[Token]) -> bool:
    """As `2.1`, `3-4`, `ii` and `*` are. `a + b` may be a factor."""
    has_name = any(token.kind == "name" for token in tokens)
    is_term = any(token.text in ("+", "^") or token.text == "-" and has_name for token in tokens)
    return len(tokens) <= 3 and not relates(tokens) and not is_term


def _opens_with_a_case(chain: Chain) -> bool:
    """As in `x > 0: |x| = x`."""
    case = Chain(chain.sides[:2], chain.signs[:1])
    has_colon = [sign.name == "colon" for sign in chain.signs[:3]] == [False, True, False]
    return has_colon and all(side.tree for side in case.sides) and _is_bound(case)


def _names_a_reason(chain: Chain, lead: str) -> bool:
    """As the `f` of a remark "convexity of `f`"."""
    tree = chain.sides[0].tree
    return not chain.signs and lead.endswith(" of") and tree is not None and scripts(tree)[0].kind == "name"


def _is_range(chain: Chain, before: Chain) -> bool:
    """Is it plainly a side condition: a membership, a list of values, or a bound on an index?"""
    signs, last = [sign.name for sign in chain.signs], chain.sides[-1].tree
    if signs == ["in"] and before.signs[0].name != "in" or signs == ["eq"] and last and _is_listing(last):
        return True
    nodes = [node for tree in before.trees for node in tree.walk()]
    indices = {name for node in nodes for name in names(scripts(node)[1])}
    trees = chain.trees
    is_indexed = any(tree.kind == "name" and tree.text in indices for tree in trees)
    return is_indexed and bool(signs) and "eq" not in signs


def _is_listing(node: Node) -> bool:
    return len(items(node)) > 1 and any(
        item.kind == "number" or is_mark(item, "\\dots") for item in items(node)
    )


def _is_bound(chain: Chain) -> bool:
    """An inequality on a bare name, such as `x > 0`, may be a statement or a condition on the one before."""
    trees = chain.trees
    bare = [tree.children[0] if tree.kind == "group" else tree for tree in trees]
    is_inequality = all(sign.name in ("ne", "lt", "le", "gt", "ge") for sign in chain.signs)
    return is_inequality and any(scripts(item)[0].kind == "name" for tree in bare for item in items(tree))
