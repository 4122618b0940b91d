"""Parse a `Let`, `Define` or `Assume` into clauses: a formula, what is said of it, and for which values."""

import re
from dataclasses import dataclass, field, replace

from chalkproof.documents.model import Math
from chalkproof.formulas.declarations import PLAIN, subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import unsquared
from chalkproof.formulas.laws import Distribution, distribution
from chalkproof.formulas.statements import proposition, split
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    is_group,
    is_mark,
    items,
    joined,
    names,
    parts,
    scripts,
    unquantified,
)
from chalkproof.notes.adjectives import OF_PAIRS, Description, description
from chalkproof.notes.phrase import Phrase, chains_of, index_names
from chalkproof.notes.sentences import FORMULA, PROSE

SEPARATOR = (
    r"(?:[,;: ]|(?:without loss of generality|and|that|also|both|let|assume|define|further|now"
    r"|with|where|(?:be )?such|satisfy(?:ing)?)\b)*"
)
EXTREMUM = rf" ?(?:(?:be|is) (?:an?|the) (?:global )?)?(min|max)im(?:i[sz]es?|i[sz]er of|um of) (?={FORMULA})"
EIGENVECTOR = rf" (?:be|is) an eigenvector of (?={FORMULA},? (?:with|for)(?: the)? eigenvalue {FORMULA})"
CLAUSE_END = rf"$|[,;]? ?(?:{FORMULA}|(?:for|with|where|(?:be )?such|let|that|assume)\b)|,? and |, "
GLOSS = rf" ?(?:be|is|are|denotes?|represents?|the|an?)\b{PROSE}*?(?=(?:,| and) {FORMULA}|$)"
NAMING = rf" ?(?:the|an?) (?:(?!if\b|for\b|not\b)[\w'’-]+:? )+(?={FORMULA})"
TYPINGS = ("in", "colon to")
CONDITIONAL = {"with", "such", "satisfy", "satisfying"}
STANDARD_NORMAL = Distribution("normal", (Node("number", "0"), Node("number", "1")))
MOMENTS = {
    "mean": "\\mathbb{E}",
    "variance": "\\operatorname{Var}",
    "standard deviation": "\\operatorname{Var}",
}
_CONSTANT = re.compile(r"(?<![A-Za-z])(?:[abcwABCW]|theta|beta|mu|alpha|lambda)(?![A-Za-z])")
MOMENT = f"({'|'.join(MOMENTS)})"


@dataclass(slots=True)
class Clause:
    """One relation, list of names or expression.

    `extremum` is "min" or "max" with the function that has it there. The last of the clauses that share a
    description has all their formulas as its `company`. If that goes on with what they are
    "independent of", the first so many are its `subjects`. One after "with" or "such that" `is_condition`.
    A mean or variance in words `introduces` its value, if that is a new name, and a `law` its parameters.
    """

    node: Node
    described: Description | None = None
    remarks: list[Node] = field(default_factory=list)
    extremum: tuple[str, Node] | None = None
    company: list[Node] = field(default_factory=list)
    is_condition: bool = False
    subjects: int | None = None
    introduces: tuple[Node, ...] = ()
    law: Distribution | None = None


def parse_clauses(phrase: Phrase, keyword: str) -> list[Clause]:
    clauses: list[Clause] = []
    first_undescribed = first_unquantified = 0
    phrase.take(SEPARATOR)
    leading = phrase.remarks([])
    is_condition = had_or = False
    while (separator := phrase.take(SEPARATOR)) and (phrase.rest() or not clauses):
        joining = set(re.findall(r"\w+", separator.group()))
        is_condition = bool(joining & CONDITIONAL) or is_condition and joining <= {"and"}
        is_apart = joining & {"let", "with"} or ";" in separator.group()
        first_undescribed = len(clauses) if is_apart else first_undescribed
        stated = _definitions(phrase) if keyword == "Define" else _stated(phrase, keyword)
        has_or = " or " in phrase.words[separator.end() : phrase.at]
        if clauses and stated and joining <= {"and"} and ";" not in separator.group():
            _vet_beside_or([clauses[-1]] * has_or + [stated[0]] * had_or)
        clauses += [replace(clause, is_condition=is_condition) for clause in stated]
        had_or = has_or
        if phrase.take(EIGENVECTOR):
            clauses += _eigenvector(phrase, clauses.pop())
            first_undescribed = len(clauses)
        elif phrase.sees(f" (?:has|have) {MOMENT} {FORMULA}"):
            subject = clauses[-1] if clauses[-1].node.kind == "relation" else clauses.pop()
            clauses += _moments(phrase, [subject.node])
            first_undescribed = len(clauses)
        elif _predicate(phrase, clauses[first_undescribed:], keyword):
            clauses += _moments(phrase, clauses[-1].company[: clauses[-1].subjects])
            first_undescribed = len(clauses)
        if remarks := phrase.remarks([clause.node for clause in clauses[first_unquantified:]]):
            _attach(remarks, clauses[first_unquantified:])
            _predicate(phrase, clauses[first_undescribed:], keyword)
            first_undescribed = first_unquantified = len(clauses)
    _attach(leading, clauses)
    _vet_extrema(clauses)
    return _without_ranges(clauses, keyword)


def is_unrestricted(remark: Node) -> bool:
    """Is it "for all x" or "for x in R^n"?"""
    node = unquantified(remark)
    if node.kind != "relation":
        return True
    space, below, _ = scripts(node.children[-1])
    return node.text == "in" and space.text == "\\mathbb{R}" and below == EMPTY


def _vet_extrema(clauses: list[Clause]) -> None:
    """A condition after "minimises" is a constraint, unless it speaks of the minimiser."""
    for at, clause in enumerate(clauses):
        if not clause.extremum:
            continue
        head, *brackets = parts(clause.extremum[1], "product")
        point = clause.node.children[0] if clause.node.text == "in" else clause.node
        if scripts(point)[0] == head:
            raise Unreadable("it speaks of the optimal value, and only a minimiser is read")
        variables = {scripts(point)[0].text, *(name for bracket in brackets for name in names(bracket))}
        later = (
            each.node
            for each in clauses[at + 1 :]
            if not each.remarks and point not in each.node.walk() and variables & _bare_names(each.node)
        )
        constraints = (node for node in later if node.text not in ("eq", "define") or head not in node.walk())
        if not all(map(is_unrestricted, (*clause.remarks, *constraints))):
            raise Unreadable("a constraint on an optimum is read only as the domain of its function")


def _bare_names(node: Node) -> set[str]:
    """Without the `x` of `x_0`."""
    indexed = {id(base) for base, below, _ in map(scripts, node.walk()) if below != EMPTY}
    return {part.text for part in node.walk() if part.kind == "name" and id(part) not in indexed}


def _stated(phrase: Phrase, keyword: str) -> list[Clause]:
    clauses = _clauses_of(phrase.formula(), keyword)
    while len(clauses) == 1 and not clauses[0].remarks and phrase.take(f" or (?={FORMULA})"):
        other, *more = phrase.nodes()
        _vet_beside_or([Clause(node) for node in more])
        clauses = [Clause(joined("logic", [clauses[0].node, other], "or")), *map(Clause, more)]
    return clauses


def _vet_beside_or(neighbours: list[Clause]) -> None:
    """In "A, B or C" and "A or B and C" nothing shows how far the "or" reaches, unless A or C is a type."""
    if not all(_is_type(clause.node) for clause in neighbours):
        raise Unreadable('it does not show which of its clauses "or" joins')


def _is_type(node: Node) -> bool:
    """An interval or a listed set may be one of the alternatives, but a space such as `R^n` is none."""
    return node.text in TYPINGS and scripts(node.children[-1])[0].kind == "name"


def _clauses_of(math: Math, keyword: str) -> list[Clause]:
    has_remarks = keyword == "Assume" or any(chain.lead for chain in split(math.text, remarks=False))
    clauses = [each for chain in chains_of(math, has_remarks) for each in _without_point(_clause(chain))]
    defined = {parts(each.node.children[0], "product")[0] for each in clauses if each.node.text == "define"}
    return [each for each in clauses if each.node.text != "colon to" or each.node.children[0] not in defined]


def _without_point(clause: Clause) -> list[Clause]:
    r"""A membership of `S \setminus \{a\}` is one of `S`, and a condition."""
    factors = parts(clause.node.children[1], "product") if clause.node.text == "in" else ()
    if len(factors) != 3 or not is_mark(factors[1], "\\setminus") or not is_group(factors[2], "{}"):
        return [clause]
    subject = clause.node.children[0]
    unequal = [Node("relation", "ne", (subject, point)) for point in items(factors[2].children[0])]
    member = replace(clause, node=replace(clause.node, children=(subject, factors[0])))
    return [member, *(Clause(node, remarks=[*clause.remarks]) for node in unequal)]


def _clause(chain: Chain) -> Clause:
    clause = Clause(proposition(chain), remarks=[*chain.conditions])
    if (
        clause.node.text == "eq"
        and core(parts(clause.node.children[0], "product")[0]).text in MOMENTS.values()
    ):
        clause.introduces = (unsquared(clause.node.children[1]),)
    if clause.node.text != "sim" or not (law := distribution(clause.node.children[1])):
        return clause
    clause.node, clause.law, clause.introduces = (
        clause.node.children[0],
        law,
        tuple(map(unsquared, law.parameters)),
    )
    if re.search(r"i\W*i\W*d|ind", chain.signs[0].label):
        clause.described, clause.company = Description(says={"independent"}), [clause.node]
    return clause


def _definitions(phrase: Phrase) -> list[Clause]:
    """A definition may have a name in words before it, and may come after its head and "as" or "by"."""
    phrase.take(NAMING)
    clauses = _clauses_of(phrase.formula(), "Define")
    if not phrase.take(rf" (?:as|to be|by):? (?={FORMULA})"):
        return clauses
    *others, last = clauses
    stated = _clauses_of(phrase.formula(), "Define")
    if stated[0].node.kind != "relation":
        stated[0].node = Node("relation", "eq", (last.node, stated[0].node))
    return [*others, *([last] if last.node.kind == "relation" else []), *stated]


def _predicate(phrase: Phrase, group: list[Clause], keyword: str) -> bool:
    if not group:
        return False
    if match := phrase.take(EXTREMUM):
        function, *constraints = phrase.nodes()
        group[-1].extremum = (match[1], function)
        group[-1].remarks += constraints
        return True
    start = phrase.at
    if phrase.take(
        r" ?(?:be|is|are|has|have)\b|,(?= i\.?i\.?d| independent\b)|(?= (?!and |with |of |both )\w)"
    ) and (found := description(phrase)):
        is_mutual = (
            not found.says.isdisjoint(("independent", *OF_PAIRS))
            or "orthogonal" in found.adjectives.properties
        )
        relative = is_mutual and phrase.take(f" (?:of|with|to) (?={FORMULA})")
        others = phrase.nodes() if relative else []
        found.says.update(["relative"] if others else [])
        if phrase.sees(CLAUSE_END):
            said = phrase.words[start : phrase.at]
            if (
                phrase.sees(",? respectively")
                or re.search(r"\band an? ", said)
                or _is_before_its_noun(phrase, said)
            ):
                raise Unreadable("it does not show which of its names the last words describe")
            _describe(phrase, group, found, said)
            phrase.partial = phrase.partial or bool(others) and len(group[-1].company) > 1
            group[-1].subjects = len(group[-1].company)
            group[-1].company += others
            return True
    phrase.at = start
    gloss = None if keyword == "Assume" or phrase.sees(" be such") else phrase.take(GLOSS)
    is_name = (
        gloss and group[-1].node.text in ("eq", "define") and re.search(r"\b(the|denotes?)\b", gloss.group())
    )
    phrase.partial = phrase.partial or bool(gloss and not is_name)
    return bool(gloss)


def _is_before_its_noun(phrase: Phrase, said: str) -> bool:
    """As the last adjective of "`A` is symmetric and nonzero `x` satisfies" is."""
    return " and " in said and bool(phrase.sees(f" {FORMULA}"))


def _describe(phrase: Phrase, group: list[Clause], found: Description, said: str) -> None:
    """Words are for the last formula and the bare names before it, or for declarations that are all alike."""
    last, is_plural = group[-1].node, not re.search(r"\b(an?|is)\b", said)
    alike = [clause for clause in group if _outline(clause.node) == _outline(last)]
    is_shared = bool(found.adjectives.properties or found.adjectives.random)
    same = [clause for clause in alike if _rank(clause.node) == _rank(last)]
    singles = [subjects(clause.node)[0] for clause in alike[:-1] if len(subjects(clause.node)) == 1]
    if last.text == "in" and len(subjects(last)) > 1 and singles:  # The plural needs no earlier clause.
        are_constants = found.adjectives.random and all(_CONSTANT.search(core(each).text) for each in singles)
        if not are_constants and (found.adjectives != PLAIN or found.says - {"array", "number", ""}):
            raise Unreadable("it does not show which of its names the last words describe")
        alike = [group[-1]]
    elif last.kind == "relation" and not re.search(r"\b(be|are|have)\b|[^s]s$", said):
        phrase.partial = phrase.partial or len(alike) > 1 and is_plural  # With no verb it may be for all.
        alike = [group[-1]]
    elif last.text == "in" and is_plural and not is_shared and len(same) > 1:
        alike = same
    elif last.kind == "relation" and (len(alike) < len(group) or not is_shared or not is_plural):
        phrase.partial = phrase.partial or len(alike) > 1 and bool(found.adjectives.properties)
        alike = [group[-1]]
    for clause in alike:
        clause.described = found
        clause.law = STANDARD_NORMAL if "gaussian" in found.says else clause.law
        if found.within:
            clause.node = Node("relation", "in", (clause.node, found.within), clause.node.span)
    group[-1].company = [clause.node for clause in alike]


def _eigenvector(phrase: Phrase, subject: Clause) -> list[Clause]:
    matrix = phrase.nodes()[0]
    phrase.take(PROSE + "*")
    value, is_declaration = phrase.nodes()[0], subject.node.text == "in"
    vector = subject.node.children[0] if is_declaration else subject.node
    sides = (Node("product", "", (Node("group", "()", (factor,)), vector)) for factor in (matrix, value))
    facts = [Node("relation", "eq", tuple(sides)), Node("relation", "ne", (vector, Node("number", "0")))]
    return [subject] * is_declaration + [
        Clause(fact, is_condition=True, introduces=(value,)) for fact in facts
    ]


def _rank(node: Node) -> tuple[Node, int]:
    """The set of a declaration, whatever its sizes."""
    space, _, sizes = scripts(node.children[-1]) if node.children else (EMPTY,) * 3
    return space, (sizes != EMPTY) + sum(is_mark(part, "\\times") for part in sizes.children)


def _outline(node: Node) -> tuple[str, bool]:
    """The kind of a declaration, and whether it is of a square matrix."""
    if node.kind != "relation":
        return "perpendicular" * any(is_mark(part, "\\perp") for part in node.children), False
    sizes = scripts(node.children[-1])[2].children
    return node.text, node.text == "in" and len(sizes) == 3 and sizes[0] == sizes[2]


def _moments(phrase: Phrase, company: list[Node]) -> list[Clause]:
    """A mean and a variance that are given in words are hypotheses on each variable."""
    clauses = []
    while company and (match := phrase.take(rf",? (?:with|and|has|have) {MOMENT} (?={FORMULA})")):
        value, operator = phrase.nodes()[0], Node("name", MOMENTS[match[1]])
        introduced = (unsquared(value),)
        if match[1] == "standard deviation":
            sign = Node("relation", "ge", (value, Node("number", "0")))
            clauses.append(Clause(sign, is_condition=True, introduces=introduced))
            value = Node("script", "", (Node("group", "()", (value,)), EMPTY, Node("number", "2")))
        for variable, remarks in members_of(company):
            moment = Node("product", "", (operator, Node("group", "[]", (variable,))))
            equation = Node("relation", "eq", (moment, value))
            clauses.append(Clause(equation, remarks=remarks, introduces=introduced))
    return clauses


def members_of(company: list[Node]) -> list[tuple[Node, list[Node]]]:
    """Each variable, or for a list with dots its general member with a quantifier."""
    written = [subject for node in company for subject in subjects(node)]
    if not any(node.kind == "mark" for node in written):
        return [(node, []) for node in written]
    index = Node("name", "i")
    members = [
        replace(node, children=(base, EMPTY, replace(above, children=(index,))))
        if above.kind == "group"
        else replace(node, children=(base, index, EMPTY))
        for node in written
        if node.kind == "script"
        for base, _, above in [node.children]
    ]
    return [(member, [Node("forall", "", (index,))]) for member in dict.fromkeys(members)]


def _attach(remarks: list[Node], clauses: list[Clause]) -> None:
    """A quantifier is for the clauses that mention what it binds, or if none does, for the last."""
    bound = {head.text for remark in remarks for head in subjects(unquantified(remark))}
    mentioning = [clause for clause in clauses if bound.intersection(names(clause.node))]
    for clause in [clause for clause in mentioning if not _declares(clause.node, bound)] or clauses[-1:]:
        clause.remarks += remarks


def _declares(node: Node, letters: set[str]) -> bool:
    return node.text == "in" and any(head.text in letters for head in subjects(node))


def _without_ranges(clauses: list[Clause], keyword: str) -> list[Clause]:
    """A range after a comma, as in "x_i > 0, i = 1, ..., n", is a quantifier for the clauses before it."""
    kept: list[Clause] = []
    for clause in clauses:
        is_listing = clause.node.text == "eq"
        may_range = is_listing or clause.node.kind == "relation" and keyword != "Assume"
        letters = {head.text for head in subjects(clause.node)} if may_range else set()
        indexed = [
            other for other in kept if letters and letters <= index_names(other.node) and not other.remarks
        ]
        for other in indexed:
            other.remarks.append(clause.node)
        if not (indexed and is_listing):
            kept.append(clause)
    return kept
