"""Which columns and gaps of a display part two formulas, and which only lay out one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from chalkproof.formulas import vocabulary as words
from chalkproof.formulas.parser import SIGNS
from chalkproof.formulas.tokens import LAYOUT, Token, trimmed

OPERATORS = SIGNS | words.INFIX_MARKS
ROW_ENVIRONMENTS = ("align", "split", "gather", "eqnarray", "multline", "equation", "array")
QUANTIFIER = re.compile(r"(for )?(all|any|each|every)")
CONDITION = re.compile(r"for|if|when|whenever|where|with|provided( that)?|such that|given|assuming")
CONSEQUENCE = re.compile(r"thus|hence|therefore|so|then|because|since|or")


def _outermost(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    """Each token, and whether it is outside all brackets."""
    depth = 0
    for token in tokens:
        depth += token.text in words.OPENING
        yield token, depth == 0
        depth = max(0, depth - (token.text in words.CLOSING))


def cut_at(tokens: list[Token], at: Callable[[Token], bool]) -> tuple[list[list[Token]], list[Token]]:
    pieces: list[list[Token]] = [[]]
    cuts = []
    for token, outside in _outermost(tokens):
        if outside and at(token):
            pieces.append([])
            cuts.append(token)
        else:
            pieces[-1].append(token)
    return pieces, cuts


def flattened(tokens: list[Token]) -> list[Token]:
    flat: list[Token] = []
    for token, outside in _outermost(tokens):
        rows = outside and token.kind == "environment" and token.text.startswith(ROW_ENVIRONMENTS)
        flat += flattened(token.arguments[0]) if rows else [token]
    return flat


def is_relation(token: Token) -> bool:
    return token.text in words.RELATIONS


def relates(tokens: list[Token]) -> bool:
    return any(outside and is_relation(token) for token, outside in _outermost(tokens))


def is_sign(token: Token) -> bool:
    return token.text in words.RELATIONS or token.text in words.IMPLICATIONS


def side_by_side(tokens: list[Token]) -> list[list[Token]]:
    """Part two implications that stand in one row with a wide gap between them."""
    pieces, _ = cut_at(tokens, lambda token: token.text in words.IMPLICATIONS)
    starts = [0]
    for piece in pieces[1:-1]:
        clauses = [clause for clause in clauses_of(piece) if clause.tokens]
        if len(clauses) == 2 and all(relates(clause.tokens) for clause in clauses):
            is_remark = any(introduction(token) in ("forall", "if") for token in clauses[1].before)
            if "\\quad" in clauses[1].gaps and "\\\\" not in clauses[1].gaps and not is_remark:
                starts.append(next(k for k, token in enumerate(tokens) if token is clauses[1].before[0]))
    return [tokens[start:stop] for start, stop in pairwise([*starts, len(tokens)])]


def introduction(token: Token) -> str:
    """What a word between formulas does to the formula after it."""
    said = token.text.lower().strip("(),;:. ")
    if token.text == "\\forall" or QUANTIFIER.fullmatch(said):
        return "forall"
    return "if" if CONDITION.fullmatch(said) else "and" if said in ("and", "\\land") else ""


@dataclass(slots=True)
class Clause:
    """Formulas that belong together, and the words or punctuation before them.

    `column` is where its first sign stands, if that is at a column mark.
    """

    tokens: list[Token] = field(default_factory=list)
    before: list[Token] = field(default_factory=list)
    has_relation: bool = False
    column: int | None = None

    @property
    def gaps(self) -> list[str]:
        return [token.text for token in self.before]

    def absorb(self, later: "Clause") -> None:
        commas = [] if "\\\\" in later.gaps else [token for token in later.before if token.text == ","]
        self.tokens += commas + later.tokens
        self.column = self.column if self.has_relation else later.column
        self.has_relation |= later.has_relation


def clauses_of(tokens: list[Token]) -> list[Clause]:
    """A row that starts with a sign or an operator goes on from the `leader` above it, past any remarks."""
    clauses = [Clause()]
    leader = last = clauses[0]
    for clause in _fragments(_without_margin_notes(tokens)):
        clause.has_relation, is_row = relates(clause.tokens), "\\\\" in clause.gaps
        goes_on = any(is_sign(token) or token.text in OPERATORS for token in clause.tokens[:1])
        is_placed = (
            clause.column
            and last.has_relation
            and leader.column != clause.column
            and is_sign(clause.tokens[0])
        )
        if beside := is_placed and [each for each in clauses[-8:] if each.column == clause.column]:
            (last := beside[-1]).absorb(clause)
        elif is_row and goes_on and leader.has_relation:
            (last := leader).absorb(clause)
        elif clause.tokens and last.tokens and _joins(last, clause):
            last.absorb(clause)
        else:
            clauses.append(last := clause)
            starts_anew = is_row and all(gap in LAYOUT for gap in clause.gaps)
            leader = clause if starts_anew or not leader.has_relation else leader
    return [clause for clause in clauses if clause.tokens or clause.before]


def _fragments(tokens: list[Token]) -> list[Clause]:
    fragments, column = [Clause()], 0
    for position, (token, outside) in enumerate(_outermost(tokens)):
        following = tokens[position + 1].text if position + 1 < len(tokens) else ""
        is_aside = token.kind == "name" and token.label and following in ("", "\\\\", ".")
        is_aside = is_aside and not fragments[-1].tokens and len(fragments) > 1
        is_gap = token.text in LAYOUT or token.text in (",", ";", ".", "?", "\\forall", "\\land")
        is_name = position == 0 and following == "="
        is_joining = introduction(token) or CONSEQUENCE.fullmatch(token.text.lower().strip(",: "))
        is_words = token.kind == "text" and (following != "(" and not is_name or is_joining)
        is_gap = is_gap or token.text == ":" and _ends_introduction(fragments[-1])
        if outside and token.text in ("&", "\\\\"):
            column = column + 1 if token.text == "&" else 0
        if not (outside and (is_gap or is_words or is_aside)):
            if is_relation(token) and position and tokens[position - 1].text == "&":
                fragments[-1].column = column
            fragments[-1].tokens.append(token)
        elif fragments[-1].tokens:
            fragments.append(Clause([], [token]))
        else:
            fragments[-1].before.append(token)
    return fragments


def _ends_introduction(clause: Clause) -> bool:
    """Is a colon after this the one of "for all x:" or "subject to:"?"""
    has_only_words = not clause.tokens and any(gap.kind == "text" for gap in clause.before)
    return has_only_words or any(introduction(gap) == "forall" for gap in clause.before)


def _ends_in_operator(tokens: list[Token]) -> bool:
    bare = (token.text for token in reversed(tokens) if token.text not in ("_", "^"))
    return next(bare, "") in words.BIG_OPERATORS


def _without_margin_notes(tokens: list[Token]) -> list[Token]:
    """The one bar of a row, after a gap, starts a note on what is done to get the next row."""
    kept: list[Token] = []
    rows, breaks = cut_at(tokens, lambda token: token.text == "\\\\")
    for row, end in zip(rows, [*breaks, None], strict=True):
        bars = [k for k, (token, outside) in enumerate(_outermost(row)) if outside and token.text == "|"]
        is_note = len(bars) == 1 and relates(row[: bars[0]]) and row[bars[0] - 1].text in LAYOUT
        kept += (row[: bars[0]] if is_note else row) + ([end] if end else [])
    return kept


def _is_box(left: list[Token], right: list[Token]) -> bool:
    """`0 < p, q < 1` bounds both names on both sides."""
    (low, *firsts), before = cut_at(left, is_relation)
    (second, *highs), after = cut_at(right, is_relation)
    signs = {words.RELATIONS[sign.text] for sign in (*before, *after)}
    if len(before) != 1 or len(after) > 1 or not low or not (signs <= {"lt", "le"} or signs <= {"gt", "ge"}):
        return False
    listed = [*firsts[0], *second]
    bases = [token for token in listed if token.text not in ("_", "'", ",")]
    is_listing = len(bases) == 2 + 2 * sum(token.text == "," for token in listed) and all(
        token.kind == "name" for token in bases
    )
    high = highs[0] if highs else []
    is_own = any(token.text == base.text for token in high for base in bases)
    ends = [[token.text for token in trimmed(end)] for end in (low, high)]
    return is_listing and not is_own and ends[0] != ends[1] and all(token.kind != "name" for token in low)


def _joins(left: Clause, right: Clause) -> bool:
    """Do two fragments make one formula, in spite of the gaps between them?"""
    gaps, last, first = right.gaps, left.tokens[-1], right.tokens[0]
    if any(gap not in LAYOUT and gap != "," for gap in gaps):
        return False
    if "," in gaps:
        is_list = "\\dots" in (last.text, first.text) or not left.has_relation and gaps == [","]
        is_list = (
            is_list
            or last.kind == first.kind == "number"
            and first.start == last.end + 1
            and len(first.text) > 2
        )
        return (
            is_list
            or gaps == [","]
            and _is_box(left.tokens, right.tokens)
            or not right.has_relation
            and first.kind == "number"
        )
    if is_sign(first):
        return gaps.count("&") < 2 or "\\\\" in gaps or not left.has_relation
    if is_sign(last) or last.text in OPERATORS or not left.has_relation or _ends_in_operator(left.tokens):
        return True
    if gaps.count("&") > 1 and "\\\\" not in gaps and first.text in words.INFIX_MARKS:
        return False  # It may say in the margin what is done to both sides.
    is_indented_row = "\\\\" in gaps and gaps[-1] == "\\quad"
    return not right.has_relation and (first.text in OPERATORS or is_indented_row)
