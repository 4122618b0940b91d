"""Split a display into chains of relations, with their side remarks and the implications between them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.parser import LAYOUT, SIGNS, parse_tokens, trimmed
from chalkproof.formulas.syntax import Chain, Node, Side, Sign, is_mark, items, joined, names, scripts
from chalkproof.formulas.tokens import Token, tokenize

OPERATORS = SIGNS | words.INFIX_MARKS
ROW_ENVIRONMENTS = ("align", "split", "gather", "eqnarray", "multline", "equation", "array")
QUANTIFIER = re.compile(r"(for )?(all|any|each|every)")
CONDITION = re.compile(r"for|if|when|whenever|where|with|provided( that)?|such that|given|assuming")
RESTRICTS = re.compile(
    r"\b(if|for|when|whenever|where|with|unless|provided|assum\w*|as|at|only|subject|such|approx\w*|on|a\.s)\b"
)


def split(text: str, remarks: bool = True) -> list[Chain]:
    """Without `remarks`, a range or membership after a comma stays a chain of its own."""
    try:
        tokens = _flattened(tokenize(text))
    except Unreadable as error:
        return [_unread(text, error)]
    chains: list[Chain] = []
    for statement in _statements(tokens):
        chains += _implication(statement, text) or _with_remarks(_clauses(statement), text, remarks)
    return chains


def proposition(chain: Chain) -> Node:
    """The whole chain as one tree."""
    for side in chain.sides:
        if side.tree is None:
            raise Unreadable(side.error, side.span)
    trees = [side.tree for side in chain.sides if side.tree]
    signs = [sign.name for sign in chain.signs]
    if signs and signs[0] in ("or", *words.IMPLICATIONS.values()):
        links = [joined("logic", trees[k : k + 2], sign) for k, sign in enumerate(signs)]
        return joined("logic", links, "and")
    return joined("relation", trees, " ".join(signs))


def _unread(text: str, error: Unreadable) -> Chain:
    sign = re.search(r"[=<>]|\\[lg]eq?\b", text)
    start, end = sign.span() if sign else (len(text), len(text))
    left, right = Side((0, start), None, error.message), Side((end, len(text)), None, error.message)
    return Chain((left, right), (Sign("eq", (start, end)),)) if sign else Chain((left,))


def _outermost(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    """Each token, and whether it is outside all brackets."""
    depth = 0
    for token in tokens:
        depth += token.text in words.OPENING
        yield token, depth == 0
        depth = max(0, depth - (token.text in words.CLOSING))


def _cut(tokens: list[Token], at: Callable[[Token], bool]) -> tuple[list[list[Token]], list[Token]]:
    pieces: list[list[Token]] = [[]]
    cuts = []
    for token, outside in _outermost(tokens):
        if outside and at(token):
            pieces.append([])
            cuts.append(token)
        else:
            pieces[-1].append(token)
    return pieces, cuts


def _flattened(tokens: list[Token]) -> list[Token]:
    flat: list[Token] = []
    for token, outside in _outermost(tokens):
        rows = outside and token.kind == "environment" and token.text.startswith(ROW_ENVIRONMENTS)
        flat += _flattened(token.arguments[0]) if rows else [token]
    return flat


def _is_relation(token: Token) -> bool:
    return token.text in words.RELATIONS


def _relates(tokens: list[Token]) -> bool:
    return any(outside and _is_relation(token) for token, outside in _outermost(tokens))


def _is_sign(token: Token) -> bool:
    return token.text in words.RELATIONS or token.text in words.IMPLICATIONS


def _statements(tokens: list[Token]) -> list[list[Token]]:
    """Group the rows: one that starts with a sign or an operator goes on from the one before."""
    statements: list[list[Token]] = []
    rows, breaks = _cut(tokens, lambda token: token.text == "\\\\")
    for row, before in zip(rows, [None, *breaks], strict=True):
        shown = trimmed(row)
        if shown and statements and before and _goes_on(statements[-1], row, shown):
            statements[-1] += [before, *row]
        elif shown:
            statements.append(row)
    return statements


def _goes_on(above: list[Token], row: list[Token], shown: list[Token]) -> bool:
    last = next(token for token in reversed(above) if token.text not in LAYOUT)
    if _is_sign(shown[0]) or _is_sign(last) or last.text in OPERATORS:
        return True
    if shown[0].text in OPERATORS and (shown[0].text != "-" or not _relates(above)):
        return True
    if shown[0].kind == "text" or shown[0].text == "\\forall":
        return _introduction(shown[0]) in ("forall", "if")
    return not _relates(shown) and last.text not in (",", ".", ";")


def _introduction(token: Token) -> str:
    """What a word between formulas does to the formula after it."""
    said = token.text.lower().strip("(),;:. ")
    if token.text == "\\forall" or QUANTIFIER.fullmatch(said):
        return "forall"
    return "if" if CONDITION.fullmatch(said) else "and" if said in ("and", "\\land") else ""


def _implication(tokens: list[Token], text: str) -> list[Chain]:
    pieces, cuts = _cut(tokens, lambda token: token.text in words.IMPLICATIONS)
    if not cuts:
        pieces, cuts = _cut(tokens, lambda token: token.text in ("or", "\\lor"))
        if not cuts or not all(map(_relates, pieces)):
            return []
        pieces, cuts = [pieces[0], [token for token in tokens if token.start >= cuts[0].end]], cuts[:1]
    sides, conditions, doubts = [], [], []
    for piece, cut in zip(pieces, [cuts[0], *cuts], strict=True):
        chains = _implication(piece, text) or _with_remarks(_clauses(piece), text, remarks=True)
        conditions += [condition for chain in chains for condition in chain.conditions]
        doubts += [
            chain.doubt for chain in chains if chain.doubt and not is_stated(chain.doubt, chains, text)
        ]
        sides.append(_conjunction(chains, cut))
    signs = tuple(Sign(words.IMPLICATIONS.get(t.text, "or"), (t.start, t.end), t.label) for t in cuts)
    return [Chain(tuple(sides), signs, tuple(dict.fromkeys(conditions)), " ".join(doubts))]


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


@dataclass(slots=True)
class _Clause:
    """Formulas that belong together, and the words or punctuation before them."""

    tokens: list[Token] = field(default_factory=list)
    before: list[Token] = field(default_factory=list)


def _clauses(tokens: list[Token]) -> list[_Clause]:
    clauses = [_Clause()]
    leader = last = clauses[0]
    for clause in _fragments(tokens):
        gaps = [token.text for token in clause.before]
        first = clause.tokens[0] if clause.tokens else None
        if (
            first
            and "\\\\" in gaps
            and (_is_sign(first) or first.text in OPERATORS)
            and _relates(leader.tokens)
        ):
            last = leader
            last.tokens += clause.tokens
        elif first and last.tokens and _joins(last.tokens, gaps, clause.tokens):
            last.tokens += [*(token for token in clause.before if token.text == ","), *clause.tokens]
        else:
            clauses.append(last := clause)
            leader = leader if _relates(leader.tokens) else clause
    return [clause for clause in clauses if clause.tokens or clause.before]


def _fragments(tokens: list[Token]) -> list[_Clause]:
    fragments = [_Clause()]
    for position, (token, outside) in enumerate(_outermost(tokens)):
        following = tokens[position + 1].text if position + 1 < len(tokens) else ""
        is_aside = token.kind == "name" and token.label and following in ("", "\\\\", ".")
        is_aside = is_aside and not fragments[-1].tokens and len(fragments) > 1
        is_gap = token.text in LAYOUT or token.text in (",", ";", ".", "?", "\\forall", "\\land")
        is_words = token.kind == "text" and (following != "(" or _introduction(token))
        if token.text == ":" and any(_introduction(gap) == "forall" for gap in fragments[-1].before):
            is_gap = True
        if not (outside and (is_gap or is_words or is_aside)):
            fragments[-1].tokens.append(token)
        elif fragments[-1].tokens:
            fragments.append(_Clause([], [token]))
        else:
            fragments[-1].before.append(token)
    return fragments


def _joins(left: list[Token], gaps: list[str], right: list[Token]) -> bool:
    """Do two fragments make one formula, although these gaps stand between them?"""
    if any(gap not in LAYOUT and gap != "," for gap in gaps):
        return False
    if "," in gaps:
        if "\\dots" in (left[-1].text, right[0].text) or not _relates(left) and gaps == [","]:
            return True
        return not _relates(right) and right[0].kind == "number"
    if _is_sign(right[0]):
        return gaps.count("&") < 2 or "\\\\" in gaps or not _relates(left)
    if _is_sign(left[-1]) or left[-1].text in OPERATORS or not _relates(left):
        return True
    if right[0].text in OPERATORS:
        return not _relates(right)
    return "\\\\" in gaps and not _relates(right)


def _chain(tokens: list[Token]) -> Chain:
    pieces, cuts = _cut(tokens, _is_relation)
    signs = tuple(Sign(words.RELATIONS[token.text], (token.start, token.end), token.label) for token in cuts)
    ends = [tokens[0].start, *(token.end for token in cuts)]
    return Chain(tuple(_side(piece, end) for piece, end in zip(pieces, ends, strict=True)), signs)


def _side(tokens: list[Token], start: int) -> Side:
    if not tokens:
        return Side((start, start), None, "a side is not in this formula")
    span = (tokens[0].start, tokens[-1].end)
    try:
        return Side(span, parse_tokens(tokens))
    except Unreadable as error:
        return Side(span, None, error.message)


def _with_remarks(clauses: list[_Clause], text: str, remarks: bool) -> list[Chain]:
    chains: list[Chain] = []
    conditions: list[Node] = []
    doubt, role = "", ""
    for clause in clauses:
        said = [token for token in clause.before if token.kind in ("text", "name") or _introduction(token)]
        lead = " ".join(token.label or token.text for token in said)
        introduced = _introduction(said[-1]) if said else ""
        goes_on = introduced == "and" or not said and bool(chains)
        role = role if goes_on else introduced if introduced != "and" else ""
        if said and not introduced and RESTRICTS.search(lead.lower()):
            doubt = lead
        if not clause.tokens:
            doubt = lead if role and said else doubt
            continue
        bracketed = bool(chains) and _is_bracketed(clause.tokens)
        if bracketed and any(token.kind == "text" or token.label for token in clause.tokens[1:2]):
            aside = text[clause.tokens[0].start : clause.tokens[-1].end]
            doubt = aside if RESTRICTS.search(aside.lower()) else doubt
            continue
        chain = _chain(clause.tokens[1:-1] if bracketed and _relates(clause.tokens[1:-1]) else clause.tokens)
        written = text[slice(*chain.span)]
        follows = bool(chains and chains[-1].signs)
        if remarks and (role or follows and (bracketed and chain.signs or _is_range(chain, chains[-1]))):
            try:
                condition = proposition(chain)
                conditions.append(Node("forall", "", (condition,)) if role == "forall" else condition)
            except Unreadable:
                doubt = written
        elif follows and not chain.signs:
            doubt = doubt if bracketed and len(clause.tokens) <= 5 else written
        elif follows and said and not introduced and lead.startswith("("):
            doubt = doubt or (written if RESTRICTS.search(lead.lower()) else "")
        else:
            is_bound = remarks and follows and not said and _is_bound(chain)
            doubt = doubt or (written if is_bound else "")
            chains.append(replace(chain, lead=lead))
    return [replace(chain, conditions=tuple(conditions), doubt=doubt) for chain in chains]


def _is_bracketed(tokens: list[Token]) -> bool:
    inside = [outside for _, outside in _outermost(tokens[1:-1])]
    return len(inside) > 0 and (tokens[0].text, tokens[-1].text) in (("(", ")"), ("[", "]"))


def _is_range(chain: Chain, before: Chain) -> bool:
    """Is it plainly a side condition: a membership, a list of values, or a bound on an index?"""
    signs, last = [sign.name for sign in chain.signs], chain.sides[-1].tree
    if signs == ["in"] and before.signs[0].name != "in" or signs == ["eq"] and last and _is_listing(last):
        return True
    nodes = [node for side in before.sides if side.tree for node in side.tree.walk()]
    indices = {name for node in nodes for name in names(scripts(node)[1])}
    trees = [side.tree for side in chain.sides if side.tree]
    is_indexed = any(tree.kind == "name" and tree.text in indices for tree in trees)
    return is_indexed and bool(signs) and "eq" not in signs


def _is_listing(node: Node) -> bool:
    return len(items(node)) > 1 and any(
        item.kind == "number" or is_mark(item, "\\dots") for item in items(node)
    )


def _is_bound(chain: Chain) -> bool:
    """An inequality on a bare name, such as `x > 0`, may be a statement or a condition on the one before."""
    trees = [side.tree for side in chain.sides if side.tree]
    bare = [tree.children[0] if tree.kind == "group" else tree for tree in trees]
    is_inequality = all(sign.name in ("ne", "lt", "le", "gt", "ge") for sign in chain.signs)
    return is_inequality and any(scripts(item)[0].kind == "name" for tree in bare for item in items(tree))
